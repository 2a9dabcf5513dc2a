package io.lanewise.spark;

import io.lanewise.model.Feature;
import java.io.Serializable;
import org.apache.spark.ml.linalg.SparseVector;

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

  /** Takes a row in the time of its listed values. Its zeros count only after {@link #addZeros}. */
  void add(SparseVector row, double rowWeight) {
    weight += rowWeight;
    int[] indices = row.indices();
    double[] values = row.values();
    for (int at = 0; at < indices.length; at++) {
      if (values[at] != 0) {
        int i = indices[at];
        double distance = values[at] - means[i];
        filled[i] += rowWeight;
        means[i] += distance * (rowWeight / filled[i]);
        squares[i] += distance * (values[at] - means[i]) * rowWeight;
      }
    }
  }

  /** Ends the adding of sparse rows, which must be the only ones so far. */
  void addZeros() {
    for (int i = 0; i < means.length; i++) {
      double share = filled[i] / weight;
      squares[i] += means[i] * means[i] * filled[i] * (1 - share);
      means[i] *= share;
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
    return Feature.Numeric.fitted(name, means[column], squares[column] / weight, 1, Double.NaN);
  }

  /** As {@link #standardized}, but a column that is mostly zeros keeps them. */
  Feature.Numeric scaled(String name, int column) {
    return Feature.Numeric.fitted(
        name, means[column], squares[column] / weight, filled[column] / weight, Double.NaN);
  }
}
