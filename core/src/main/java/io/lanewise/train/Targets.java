package io.lanewise.train;

/** Reads classes from rows of targets or outputs. */
final class Targets {
  private Targets() {}

  /** Whether the value is one that marks a class: 1 for a member, 0 or -1 for the rest. */
  static boolean isMark(float value) {
    return value == 0 || Math.abs(value) == 1;
  }

  /** One column tells two classes apart; otherwise each class has a column. */
  static int classes(int width) {
    return Math.max(2, width);
  }

  /** The class that a row marks, or -1 if it does not mark exactly one. */
  static int classOf(float[] targets, int row, int width) {
    int marked = width == 1 ? 0 : -1;
    for (int column = 0; column < width; column++) {
      float value = targets[row * width + column];
      if (value == 1 && (width == 1 || marked < 0)) {
        marked = width == 1 ? 1 : column;
      } else if (value != 0 && value != -1) {
        return -1;
      }
    }
    return marked;
  }

  /** The column of a row's greatest value; the first, if several are equal. */
  static int greatest(float[] values, int row, int width) {
    int start = row * width;
    int best = 0;
    for (int column = 1; column < width; column++) {
      if (values[start + column] > values[start + best]) {
        best = column;
      }
    }
    return best;
  }
}
