package io.lanewise.data;

import java.util.Arrays;

/**
 * A table's values in one row-major array of floats, which can later hold the encoded rows too.
 * Each is stored as its distance from the column's origin, so that a timestamp keeps its seconds.
 */
final class Cells {
  /** Below this many values the array simply doubles; above, the final size is estimated. */
  private static final int SMALL = 1 << 20;

  private static final int HEAD_VALUES = 1 << 16;

  final int width;
  float[] values = new float[0];
  int rows;

  /** Each origin is a float, so a zero survives being stored; NaN until a column has a value. */
  final double[] origins;

  /** The first rows at full precision, from which the origins are chosen. */
  private final double[] head;

  private final int headRows;

  Cells(int width) {
    this.width = width;
    origins = new double[width];
    Arrays.fill(origins, Double.NaN);
    headRows = Math.clamp(HEAD_VALUES / Math.max(1, width), 1, 64);
    head = new double[headRows * width];
  }

  void add(double[] row, Source source) throws TableException {
    if ((rows + 1L) * width > values.length) {
      grow(source);
    }
    if (rows < headRows) {
      System.arraycopy(row, 0, head, rows++ * width, width);
      if (rows == headRows) {
        settle();
      }
      return;
    }
    int offset = rows++ * width;
    for (int column = 0; column < width; column++) {
      double distance = row[column] - origins[column];
      if (Double.isNaN(distance) && !Double.isNaN(row[column])) {
        origins[column] = origin(row, column, 1);
        distance = row[column] - origins[column];
      }
      values[offset + column] = (float) distance;
    }
  }

  /** Ends the adding of rows. */
  void finish() {
    if (rows < headRows) {
      settle();
    }
  }

  private void settle() {
    double[] known = new double[rows];
    for (int column = 0; column < width; column++) {
      int count = 0;
      for (int row = 0; row < rows; row++) {
        known[count] = head[row * width + column];
        count += Double.isNaN(known[count]) ? 0 : 1;
      }
      Arrays.sort(known, 0, count);
      origins[column] = count == 0 ? Double.NaN : origin(known, 0, count);
      for (int i = column; i < rows * width; i += width) {
        values[i] = (float) (head[i] - origins[column]);
      }
    }
  }

  /** The median of sorted values if most lie close to it, and zero otherwise. */
  private static double origin(double[] sorted, int from, int count) {
    double median = sorted[from + count / 2];
    double spread = sorted[from + count - 1 - count / 8] - sorted[from + count / 8];
    return spread < Math.abs(median) / 64 && Math.abs(median) < 1e30 ? (float) median : 0;
  }

  private void grow(Source source) throws TableException {
    long capacity = 2L * rows + 1;
    if (values.length >= SMALL) {
      double expected = rows / source.progress();
      capacity =
          Double.isNaN(expected)
              ? rows + rows / 2 + 1
              : (long) Math.min(Math.max(expected * 1.04, rows * 1.125) + 1, 1e12);
      if (!(expected * width > Limits.VALUES)) {
        capacity = Math.max(rows + 1, Math.min(capacity, Limits.VALUES / width));
      }
    }
    float[] larger = Limits.newRows(source.input.name, capacity, width);
    System.arraycopy(values, 0, larger, 0, rows * width);
    values = larger;
  }

  double get(int row, int column) {
    int index = row * width + column;
    return row < headRows ? head[index] : values[index] + origins[column];
  }

  /** Whether the value is too far from its origin for a float to keep its last whole digit. */
  boolean isRounded(int row, int column) {
    return row >= headRows && Math.abs(values[row * width + column]) >= 1 << 24;
  }

  /** Makes a column hold the codes of categories, which need no origin. */
  void recode(int column, double[] codes) {
    origins[column] = 0;
    for (int row = 0; row < rows; row++) {
      values[row * width + column] = (float) codes[row];
      if (row < headRows) {
        head[row * width + column] = codes[row];
      }
    }
  }

  /** Writes a row's values, as precisely as every row has them. */
  void read(int row, double[] into) {
    int offset = row * width;
    for (int column = 0; column < width; column++) {
      into[column] = values[offset + column] + origins[column];
    }
  }
}
