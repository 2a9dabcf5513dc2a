package io.lanewise.data;

/**
 * Tells whether the last row so far holds the sums of the rows above it, as spreadsheets often do.
 */
final class Totals {
  private final double[] last;
  private final double[] sums;
  private final double[] largest;
  private long rows;

  Totals(int width) {
    last = new double[width];
    sums = new double[width];
    largest = new double[width];
  }

  void add(double[] row) {
    rows++;
    for (int i = 0; i < last.length; i++) {
      double size = Math.abs(last[i]);
      if (size > largest[i]) {
        largest[i] = size;
      }
      sums[i] += Double.isNaN(size) ? 0 : last[i];
      last[i] = row[i];
    }
  }

  /** Whether most of the last row's numbers, in the columns marked as numeric, are sums. */
  boolean inLastRow(boolean[] numeric) {
    int numbers = 0;
    int matches = 0;
    for (int i = 0; i < last.length; i++) {
      double size = Math.abs(last[i]);
      if (numeric[i] && size > 0) {
        numbers++;
        // A total dwarfs its terms, which a series that doubles does not.
        boolean dwarfs = largest[i] <= 0.45 * size;
        matches += dwarfs && Math.abs(sums[i] - last[i]) <= 1e-4 * size ? 1 : 0;
      }
    }
    return 2 * matches > numbers && (matches > 1 || rows > 10);
  }
}
