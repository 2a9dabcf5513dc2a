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
   * @param origin if training held x as the float {@code x - origin}, scoring rounds it in the same
   *     way, so that both give the network the same bits; NaN to round nothing
   */
  record Numeric(String name, double center, double scale, double fill, double origin)
      implements Feature {
    /**
     * @throws IllegalArgumentException if a number is infinite, or the centre or scale is NaN
     */
    public Numeric {
      Objects.requireNonNull(name, "name");
      if (!Double.isFinite(center)
          || !Double.isFinite(scale)
          || Double.isInfinite(fill)
          || Double.isInfinite(origin)) {
        throw new IllegalArgumentException(
            "column %s has centre %s, scale %s, fill %s and origin %s; they must be finite"
                .formatted(name, center, scale, fill, origin));
      }
    }

    /** A column with no origin. */
    public Numeric(String name, double center, double scale, double fill) {
      this(name, center, scale, fill, Double.NaN);
    }

    /** Returns a column that reaches the network as it is. */
    public static Numeric unscaled(String name) {
      return new Numeric(name, 0, 1, Double.NaN);
    }

    /**
     * Returns the usual scaling for a column: to a mean of 0 and a variance of 1, or to 0 if it is
     * constant. In a column of mostly zeros, they stay zeros and the rest get a mean square of 1.
     *
     * @param filled the share of values that are not zero; 1 to standardise whatever the zeros
     */
    public static Numeric fitted(
        String name, double mean, double variance, double filled, double fill) {
      if (!(variance > 0)) {
        return new Numeric(name, mean, 0, fill);
      }
      return filled >= 0.5
          ? new Numeric(name, mean, 1 / Math.sqrt(variance), fill)
          : new Numeric(name, 0, 1 / Math.sqrt((variance + mean * mean) / filled), fill);
    }

    /** Returns this column with another {@link #origin()}. */
    public Numeric withOrigin(double origin) {
      return new Numeric(name, center, scale, fill, origin);
    }

    @Override
    public int width() {
      return 1;
    }

    /** Returns the network's value for a raw one. */
    public float encode(double raw) {
      double seen = Double.isNaN(origin) ? raw : (float) (raw - origin) + origin;
      return (float) (((Double.isNaN(raw) ? fill : seen) - center) * scale);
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
