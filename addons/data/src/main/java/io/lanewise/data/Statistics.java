package io.lanewise.data;

import io.lanewise.model.Feature;
import java.util.Arrays;

/** Sums over the training rows of each numeric column, and the scaling that follows from them. */
final class Statistics {
  /** So many columns of counts that reach the same maximum are the pixels of an image. */
  private static final int FEWEST_PIXELS = 32;

  // Sums are taken from each column's origin, which keeps the variance of a large mean accurate.
  private final double[] origins;
  private final double[] sums;
  private final double[] squares;
  private final double[] least;
  private final double[] greatest;
  private final int[] missing;
  private final int[] zeros;
  private final boolean[] fractional;
  private int rows;

  Statistics(double[] origins) {
    int width = origins.length;
    this.origins = origins;
    sums = new double[width];
    squares = new double[width];
    least = new double[width];
    greatest = new double[width];
    missing = new int[width];
    zeros = new int[width];
    fractional = new boolean[width];
    Arrays.fill(least, Double.POSITIVE_INFINITY);
    Arrays.fill(greatest, Double.NEGATIVE_INFINITY);
  }

  void add(double[] row) {
    rows++;
    for (int i = 0; i < row.length; i++) {
      double value = row[i];
      if (Double.isNaN(value)) {
        missing[i]++;
        continue;
      }
      double distance = value - origins[i];
      sums[i] += distance;
      squares[i] += distance * distance;
      if (value < least[i]) {
        least[i] = value;
      }
      if (value > greatest[i]) {
        greatest[i] = value;
      }
      // No branch: whether a pixel is zero cannot be predicted.
      long bits = Double.doubleToRawLongBits(value) << 1;
      zeros[i] += (int) (~(bits | -bits) >>> 63);
      if (value != Math.rint(value)) {
        fractional[i] = true;
      }
    }
  }

  /** The brightest value if these columns are an image's pixels, and otherwise NaN. */
  double pixelRange(int[] columns, boolean knownImage) {
    double darkest = 0;
    double brightest = 0;
    boolean whole = true;
    long zeroCells = 0;
    for (int i : columns) {
      darkest = Math.min(darkest, least[i]);
      brightest = Math.max(brightest, greatest[i]);
      whole &= !fractional[i];
      zeroCells += zeros[i];
    }
    int saturated = 0;
    for (int i : columns) {
      saturated += greatest[i] >= 0.95 * brightest ? 1 : 0;
    }
    boolean alike =
        columns.length >= FEWEST_PIXELS
            && (whole || brightest == 1)
            && 2 * saturated >= columns.length
            && 4 * zeroCells >= (long) rows * columns.length;
    return darkest == 0 && brightest > 0 && (alike || (knownImage && whole))
        ? brightest
        : Double.NaN;
  }

  /**
   * Standardises a column, unless that would fill in its zeros, which the kernels skip: a binary
   * column stays as it is, and pixels and other sparse columns are only scaled.
   */
  Feature.Numeric feature(String name, int i, double pixelRange) {
    if (!(least[i] < greatest[i])) {
      return standardised(name, i);
    }
    if (!Double.isNaN(pixelRange)) {
      return new Feature.Numeric(name, 0, 1 / pixelRange, mean(i));
    }
    if (!fractional[i] && least[i] == 0 && greatest[i] == 1) {
      return new Feature.Numeric(name, 0, 1, mean(i));
    }
    double filled = 1 - (double) zeros[i] / (rows - missing[i]);
    return Feature.Numeric.fitted(name, mean(i), variance(i), filled, mean(i));
  }

  /** Mean 0 and variance 1; a constant column, which has taught nothing, is always 0. */
  Feature.Numeric standardised(String name, int i) {
    if (least[i] < greatest[i]) {
      return Feature.Numeric.fitted(name, mean(i), variance(i), 1, mean(i));
    }
    double constant = missing[i] == rows ? 0 : least[i];
    return Feature.Numeric.fitted(name, constant, 0, 1, constant);
  }

  private double mean(int i) {
    return origins[i] + sums[i] / (rows - missing[i]);
  }

  private double variance(int i) {
    int count = rows - missing[i];
    double mean = sums[i] / count;
    double range = greatest[i] - least[i];
    // The two extremes alone give this much, whatever rounding has done to the difference.
    return Math.max(squares[i] / count - mean * mean, range * range / (2.0 * count));
  }
}
