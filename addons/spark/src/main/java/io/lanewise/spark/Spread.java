package io.lanewise.spark;

import io.lanewise.model.Feature;
import java.io.Serializable;

/** The weighted mean and variance of some columns, by the updates of Welford and of Chan. */
final class Spread implements Serializable {
  private static final long serialVersionUID = 1;

  private final double[] means;

  /** The weighted sums of squared distances from the means. */
  private final double[] squares;

  /** The weight of the rows that are not zero. */
  private final double[] filled;

  private double weight;

  Spread(int width) {
    means = new double[width];
    squares = new double[width];
    filled = new double[width];
  }

  int width() {
    return means.length;
  }

  void add(double[] row, double rowWeight) {
    weight += rowWeight;
    double share = rowWeight / weight;
    double gain = rowWeight * (1 - share);
    for (int i = 0; i < means.length; i++) {
      double distance = row[i] - means[i];
      means[i] += distance * share;
      squares[i] += distance * distance * gain;
      // 1 unless the value is zero; a comparison would be mispredicted half of the time.
      double size = Math.abs(row[i]);
      filled[i] += rowWeight * (size / (size + Double.MIN_NORMAL));
    }
  }

  void add(Spread other) {
    double share = other.weight / (weight + other.weight);
    for (int i = 0; i < means.length; i++) {
      double distance = other.means[i] - means[i];
      means[i] += distance * share;
      squares[i] += other.squares[i] + distance * distance * weight * share;
      filled[i] += other.filled[i];
    }
    weight += other.weight;
  }

  boolean isFinite(int column) {
    return Double.isFinite(means[column]) && Double.isFinite(squares[column]);
  }

  /** Gives the column mean 0 and variance 1; a constant one is always 0. */
  Feature.Numeric standardized(String name, int column) {
    double variance = squares[column] / weight;
    return new Feature.Numeric(name, means[column], inverseRoot(variance), Double.NaN);
  }

  /**
   * As {@link #standardized}, but a column that is mostly zeros keeps them and has its other values
   * brought near 1. Its small variance would make a rare value huge.
   */
  Feature.Numeric scaled(String name, int column) {
    if (2 * filled[column] >= weight || squares[column] == 0) {
      return standardized(name, column);
    }
    double sum = squares[column] + weight * means[column] * means[column];
    return new Feature.Numeric(name, 0, inverseRoot(sum / filled[column]), Double.NaN);
  }

  private static double inverseRoot(double square) {
    return square == 0 ? 0 : 1 / Math.sqrt(square);
  }
}
