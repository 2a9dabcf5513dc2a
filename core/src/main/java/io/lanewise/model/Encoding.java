package io.lanewise.model;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How raw columns become a network's inputs, and what its outputs mean. Immutable, and safe to
 * share between threads.
 *
 * <p>A <em>raw row</em> is one double for each feature, in order: the number itself, or a
 * category's {@linkplain Feature.Categorical#code code}, with NaN for a missing value.
 */
public final class Encoding {
  // Empty for the identity, whose width may be large without costing memory.
  private final Feature[] features;

  /** The features again if all are numeric, for a loop with no type checks. */
  private final Feature.Numeric @Nullable [] numbers;

  private final @Nullable SparseRows sparse;
  private final int width;
  private final Target target;
  private final List<String> columns;

  private Encoding(Feature[] features, int width, Target target, List<String> columns) {
    if (width < 1) {
      throw new IllegalArgumentException("an encoding needs at least one input, not " + width);
    }
    this.features = features;
    this.numbers = allNumeric(features);
    this.sparse = numbers == null ? null : new SparseRows(numbers, width);
    this.width = width;
    this.target = Objects.requireNonNull(target, "target");
    this.columns = List.copyOf(columns);
  }

  private static Feature.Numeric @Nullable [] allNumeric(Feature[] features) {
    for (Feature feature : features) {
      if (feature instanceof Feature.Categorical) {
        return null;
      }
    }
    return Arrays.copyOf(features, features.length, Feature.Numeric[].class);
  }

  /**
   * Returns the encoding of these features, whose inputs follow one another in the same order.
   *
   * @throws IllegalArgumentException if they fill no input or two have the same name
   */
  public static Encoding of(List<? extends Feature> features, Target target) {
    Feature[] copy = features.toArray(new Feature[0]);
    Set<String> names = new HashSet<>(2 * copy.length);
    int width = 0;
    for (Feature feature : copy) {
      if (!names.add(feature.name())) {
        throw new IllegalArgumentException(
            "two features are named \"" + feature.name() + "\"; give each its own name");
      }
      width = Math.addExact(width, feature.width());
    }
    return new Encoding(copy, width, target, List.of());
  }

  /** Returns the encoding that changes nothing. Its features are named "1", "2" and so on. */
  public static Encoding identity(int width) {
    return new Encoding(new Feature[0], width, Target.NONE, List.of());
  }

  /** Returns this encoding with another target. */
  public Encoding withTarget(Target target) {
    return new Encoding(features, width, target, columns);
  }

  /**
   * Returns this encoding with other {@link #columns()}.
   *
   * @throws IllegalArgumentException if there are some, and a feature is not among them
   */
  public Encoding withColumns(List<String> columns) {
    if (columns.equals(this.columns)) {
      return this;
    }
    Set<String> names = new HashSet<>(columns);
    for (Feature feature : columns.isEmpty() ? List.<Feature>of() : features()) {
      if (!names.contains(feature.name())) {
        throw new IllegalArgumentException(
            "the feature \"" + feature.name() + "\" is not among the columns; list it too");
      }
    }
    return new Encoding(features, width, target, columns);
  }

  /** Whether this was made by {@link #identity}, so that columns match by position alone. */
  public boolean isIdentity() {
    return features.length == 0;
  }

  /** The features, in the order of a raw row. */
  public List<Feature> features() {
    return new AbstractList<>() {
      @Override
      public Feature get(int index) {
        Objects.checkIndex(index, size());
        return isIdentity()
            ? Feature.Numeric.unscaled(Integer.toString(index + 1))
            : features[index];
      }

      @Override
      public int size() {
        return rawWidth();
      }
    };
  }

  /** The number of features. */
  public int rawWidth() {
    return isIdentity() ? width : features.length;
  }

  /** The number of network inputs. */
  public int width() {
    return width;
  }

  /** The meaning of the outputs. */
  public Target target() {
    return target;
  }

  /**
   * The names of all the training table's columns in order, used or not, by which a table without a
   * header can be matched; empty if they are not known.
   */
  public List<String> columns() {
    return columns;
  }

  /**
   * Returns the raw row for values given by name. Names match as {@link Spelling#nameKey} has it,
   * and extra ones are ignored. A value is a {@link Number}, a boolean, its text, or null if it is
   * missing.
   *
   * @throws IllegalArgumentException if a feature is absent, or a numeric one is given a word
   */
  public double[] raw(Map<String, ? extends @Nullable Object> row) {
    return NamedRow.toRaw(this, row);
  }

  /**
   * Encodes raw rows as rows of {@link #width()} inputs, both row-major. Allocates nothing.
   *
   * @throws IllegalArgumentException if an array is too short or a category's code is not valid
   */
  public void encode(double[] raw, int rawOffset, float[] inputs, int inputOffset, int rows) {
    checkRoom("raw", raw.length, rawOffset, rows, rawWidth());
    checkRoom("input", inputs.length, inputOffset, rows, width);
    if (isIdentity()) {
      for (int i = 0; i < rows * width; i++) {
        inputs[inputOffset + i] = (float) raw[rawOffset + i];
      }
      return;
    }
    for (int row = 0; row < rows; row++) {
      encodeRow(raw, rawOffset + row * features.length, inputs, inputOffset + row * width);
    }
  }

  /**
   * Encodes one raw row that is zero except at the given indices, in the form that {@link
   * io.lanewise.Predictor#predictSparse} takes. Allocates nothing.
   *
   * @param indices the positions of features, ascending
   * @param raw the value for each index
   * @param inputIndices receives positions of inputs; {@code width() / 8} places are enough
   * @param inputs receives their values
   * @return how many inputs were written; or -1, with none written, if there are categories or over
   *     an eighth of the inputs might not be zero: {@link #encode} such rows, which is quicker
   * @throws IllegalArgumentException if an array is too short, or an index is out of range or order
   */
  public int encodeSparse(
      int[] indices, double[] raw, int count, int[] inputIndices, float[] inputs) {
    return sparse == null ? -1 : sparse.encode(indices, raw, count, inputIndices, inputs);
  }

  private void encodeRow(double[] raw, int from, float[] inputs, int offset) {
    if (numbers != null) {
      for (int i = 0; i < numbers.length; i++) {
        inputs[offset + i] = numbers[i].encode(raw[from + i]);
      }
      return;
    }
    for (int i = 0, to = offset; i < features.length; i++) {
      if (features[i] instanceof Feature.Numeric numeric) {
        inputs[to++] = numeric.encode(raw[from + i]);
      } else {
        to = oneHot((Feature.Categorical) features[i], raw[from + i], inputs, to);
      }
    }
  }

  private static int oneHot(Feature.Categorical feature, double code, float[] inputs, int offset) {
    int width = feature.width();
    double filled = Double.isNaN(code) ? feature.fill() : code;
    int index = (int) filled;
    if (index != filled || index < Feature.Categorical.UNSEEN || index >= width) {
      throw new IllegalArgumentException(
          "column "
              + feature.name()
              + " has "
              + width
              + " categories, but the code "
              + code
              + " was given; take it from Feature.Categorical.code");
    }
    Arrays.fill(inputs, offset, offset + width, 0f);
    if (index >= 0) {
      inputs[offset + index] = 1;
    }
    return offset + width;
  }

  static void checkRoom(String array, int length, int offset, int rows, int width) {
    if (rows < 0 || offset < 0 || offset + (long) rows * width > length) {
      throw new IllegalArgumentException(
          "the "
              + array
              + " array has "
              + length
              + " values, but "
              + rows
              + " rows of "
              + width
              + " from offset "
              + offset
              + " were asked for");
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Encoding that
        && width == that.width
        && Arrays.equals(features, that.features)
        && target.equals(that.target)
        && columns.equals(that.columns);
  }

  @Override
  public int hashCode() {
    return Objects.hash(width, Arrays.hashCode(features), target, columns);
  }

  @Override
  public String toString() {
    return "Encoding" + (isIdentity() ? "[identity " + width + "]" : features()) + " -> " + target;
  }
}
