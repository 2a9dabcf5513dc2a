package io.lanewise.model;

import java.util.List;
import java.util.Objects;

/** One raw column and the way it becomes inputs of a network. Immutable. */
public sealed interface Feature {
  /** The column's name. */
  String name();

  /** The number of network inputs that the column fills. */
  int width();

  /**
   * A number x, encoded as {@code (x - center) * scale}. The arithmetic is in double precision, so
   * a column with a large mean, such as a timestamp, keeps its detail.
   *
   * @param fill the raw value that stands in for a missing one (NaN); NaN to impute nothing
   */
  record Numeric(String name, double center, double scale, double fill) implements Feature {
    /**
     * @throws IllegalArgumentException if the centre or scale is not finite, or the fill infinite
     */
    public Numeric {
      Objects.requireNonNull(name, "name");
      if (!Double.isFinite(center) || !Double.isFinite(scale) || Double.isInfinite(fill)) {
        throw new IllegalArgumentException(
            "column "
                + name
                + " has centre "
                + center
                + ", scale "
                + scale
                + " and fill "
                + fill
                + "; they must be finite");
      }
    }

    /** Returns a column that reaches the network as it is. */
    public static Numeric unscaled(String name) {
      return new Numeric(name, 0, 1, Double.NaN);
    }

    @Override
    public int width() {
      return 1;
    }

    /** Returns the network's value for a raw one. */
    public float encode(double raw) {
      return (float) (((Double.isNaN(raw) ? fill : raw) - center) * scale);
    }

    /** Returns the raw value for one of the network's; the centre if the scale is zero. */
    public double decode(float encoded) {
      return scale == 0 ? center : encoded / scale + center;
    }
  }

  /**
   * A category, encoded one-hot. As a number it is its {@link #code}.
   *
   * @param fill the position of the category that stands in for a missing one, or {@link #UNSEEN}
   */
  record Categorical(String name, List<String> categories, int fill) implements Feature {
    /** The code of a value that is none of the categories; it is encoded as all zeros. */
    public static final int UNSEEN = -1;

    /**
     * @throws IllegalArgumentException if a category is repeated or the fill is none of them
     */
    public Categorical {
      Objects.requireNonNull(name, "name");
      categories = new Vocabulary("column " + name, categories);
      if (fill < UNSEEN || fill >= categories.size()) {
        throw new IllegalArgumentException(
            "column "
                + name
                + " has "
                + categories.size()
                + " categories, but its fill is "
                + fill);
      }
    }

    @Override
    public int width() {
      return categories.size();
    }

    /**
     * Returns the position of a value among the categories, NaN if it is missing, or {@link
     * #UNSEEN}. An exact match comes first; failing that, {@link Spelling#valueKey} decides.
     */
    public double code(String value) {
      int index = ((Vocabulary) categories).find(value);
      if (index >= 0 && categories.get(index).equals(value)) {
        return index;
      }
      return Spelling.isMissing(Spelling.clean(value)) ? Double.NaN : index;
    }
  }
}
