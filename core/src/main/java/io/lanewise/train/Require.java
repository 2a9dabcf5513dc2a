package io.lanewise.train;

/** Range checks on arguments, with messages that name the thing and the value. */
final class Require {
  private Require() {}

  static int atLeastOne(String name, int value) {
    if (value < 1) {
      throw new IllegalArgumentException(name + " is " + value + ", but must be at least 1");
    }
    return value;
  }

  static void notNegative(String name, double value) {
    if (!(value >= 0 && value < Double.POSITIVE_INFINITY)) {
      throw new IllegalArgumentException(
          name + " is " + value + ", but must be finite and not negative");
    }
  }

  static void fraction(String name, double value) {
    if (!(value >= 0 && value < 1)) {
      throw new IllegalArgumentException(
          name + " is " + value + ", but must be at least 0 and less than 1");
    }
  }

  /** The width of a row of an array that holds exactly {@code rows} rows. */
  static int rowWidth(String name, float[] values, int rows) {
    atLeastOne("the number of rows", rows);
    if (values.length == 0 || values.length % rows != 0) {
      throw new IllegalArgumentException(
          "the "
              + name
              + " have "
              + values.length
              + " values, which do not make "
              + rows
              + " rows of one width; give rows x width values, row after row");
    }
    return values.length / rows;
  }

  static void holds(String name, float[] values, int rows, int width) {
    if (values.length < (long) rows * width) {
      throw wrongLength(name, values, rows, width);
    }
  }

  static IllegalArgumentException wrongLength(String name, float[] values, int rows, int width) {
    return new IllegalArgumentException(
        "the "
            + name
            + " have "
            + values.length
            + " values, but "
            + rows
            + " rows of "
            + width
            + " need "
            + (long) rows * width);
  }

  static float[] newRows(String name, int rows, int width) {
    long length = (long) rows * width;
    if (length > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          "the " + name + " need " + length + " values, more than an array holds; use fewer rows");
    }
    return new float[(int) length];
  }

  static void finite(String name, float[] values, int rows, int width) {
    int count = rows * width;
    for (int i = 0; i < count; i++) {
      if (!Float.isFinite(values[i])) {
        throw new IllegalArgumentException(
            cell(name, values, i, width) + "; replace it with a finite value or drop the row");
      }
    }
  }

  static void weights(String name, float[] weights, int count) {
    for (int i = 0; i < count; i++) {
      if (!(weights[i] >= 0 && weights[i] <= Float.MAX_VALUE)) {
        notNegative(name + " " + i, weights[i]);
      }
    }
  }

  /** Names one value of a row-major array, for a message. */
  static String cell(String name, float[] values, int index, int width) {
    return "the "
        + name
        + " have "
        + values[index]
        + " in row "
        + index / width
        + ", column "
        + index % width;
  }
}
