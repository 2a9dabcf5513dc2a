package io.lanewise.train;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.Predictor;
import java.util.Arrays;

/**
 * Scores of outputs against targets. Every row counts once, whatever its sample weight.
 *
 * <p>For the class scores, each row of targets marks one class with 1 against 0 or -1, and the
 * predicted class is the greatest output. A single output stands for classes 0 and 1: it predicts
 * class 1 above 0.5 or, for targets of ±1, from 0 up. For several labels a row, score each {@link
 * #column} by itself. Class scores throw {@link IllegalArgumentException} for other targets.
 *
 * <p>It reads the arrays in place; while nobody changes them, threads may share it.
 */
public final class Metrics {
  private static final int BLOCK_ROWS = 256;

  /** Keeps the log loss of a confident mistake finite: the spacing of floats just above 1. */
  private static final double LEAST_PROBABILITY = 0x1p-23;

  private final float[] outputs;
  private final float[] targets;
  private final int rows;
  private final int width;

  /** Whether the classes are ±1 and not 0 and 1. */
  private final boolean signed;

  private Metrics(float[] outputs, float[] targets, int rows, boolean signed) {
    this.outputs = outputs;
    this.targets = targets;
    this.rows = rows;
    this.width = targets.length / rows;
    this.signed = signed;
    Require.finite("outputs", outputs, rows, width);
  }

  /**
   * Scores outputs that are already computed. Both arrays are rows × outputs, row-major.
   *
   * @throws IllegalArgumentException if there is no row, the sizes differ or a value is not finite
   */
  public static Metrics of(float[] outputs, float[] targets, int rows) {
    int width = Require.rowWidth("targets", targets, rows);
    if (outputs.length != targets.length) {
      throw Require.wrongLength("outputs", outputs, rows, width);
    }
    Require.finite("targets", targets, rows, width);
    return new Metrics(outputs, targets, rows, contains(targets, -1));
  }

  /**
   * Runs the network on the data and scores it.
   *
   * @throws IllegalArgumentException if the widths differ or an output is not finite
   */
  public static Metrics of(Network network, Dataset data) {
    return of(network, data, Backend.active());
  }

  /** As {@link #of(Network, Dataset)}, on the given back end. */
  public static Metrics of(Network network, Dataset data, Backend backend) {
    data.requireWidths(network.inputs(), network.outputs());
    int rows = data.rows();
    int inputWidth = data.inputWidth();
    int width = data.targetWidth();
    float[] outputs = new float[rows * width];
    float[] targets = new float[rows * width];
    float[] block = new float[Math.min(rows, BLOCK_ROWS) * inputWidth];
    Predictor predictor = network.predictor(backend);
    for (int from = 0; from < rows; ) {
      int count = Math.min(BLOCK_ROWS, rows - from);
      for (int i = 0; i < count; i++) {
        int row = data.arrayRow(from + i);
        System.arraycopy(data.inputs, row * inputWidth, block, i * inputWidth, inputWidth);
        System.arraycopy(data.targets, row * width, targets, (from + i) * width, width);
      }
      predictor.predict(block, 0, outputs, from * width, count);
      from += count;
    }
    // Targets that are all 1 fit both conventions, so the output's own range decides.
    boolean probability =
        !network.isChain() || network.activation(network.layers() - 1).equals(Activation.SIGMOID);
    boolean signed = contains(targets, -1) || !(probability || contains(targets, 0));
    return new Metrics(outputs, targets, rows, signed);
  }

  /** Whether every row has its class or, where rows have several labels, all of its labels. */
  static boolean allCorrect(Network network, Dataset data, Backend backend) {
    Metrics metrics = of(network, data, backend);
    boolean oneClassARow = true;
    for (int row = 0; oneClassARow && row < metrics.rows; row++) {
      oneClassARow = Targets.classOf(metrics.targets, row, metrics.width) >= 0;
    }
    if (oneClassARow) {
      return metrics.accuracy() == 1;
    }
    boolean correct = true;
    for (int column = 0; correct && column < metrics.width; column++) {
      correct = metrics.column(column).accuracy() == 1;
    }
    return correct;
  }

  private static boolean contains(float[] values, float wanted) {
    for (float value : values) {
      if (value == wanted) {
        return true;
      }
    }
    return false;
  }

  /**
   * The scores of one output alone.
   *
   * @throws IllegalArgumentException if there is no such output
   */
  public Metrics column(int column) {
    if (column < 0 || column >= width) {
      throw new IllegalArgumentException(
          "there is no output " + column + "; give 0 to " + (width - 1));
    }
    float[] columnOutputs = new float[rows];
    float[] columnTargets = new float[rows];
    for (int row = 0; row < rows; row++) {
      columnOutputs[row] = outputs[row * width + column];
      columnTargets[row] = targets[row * width + column];
    }
    return new Metrics(columnOutputs, columnTargets, rows, signed);
  }

  /** The share of rows whose class is predicted. */
  public double accuracy() {
    int correct = 0;
    for (int row = 0; row < rows; row++) {
      correct += predicted(row) == actual(row) ? 1 : 0;
    }
    return (double) correct / rows;
  }

  /** The number of rows for each {@code [actual class][predicted class]}. */
  public int[][] confusion() {
    int classes = Targets.classes(width);
    int[][] counts = new int[classes][classes];
    for (int row = 0; row < rows; row++) {
      counts[actual(row)][predicted(row)]++;
    }
    return counts;
  }

  /**
   * The mean of -ln p, where p is the probability given to the row's class, but at least 2^-23.
   *
   * @throws IllegalArgumentException if an output is outside 0 to 1
   */
  public double logLoss() {
    for (int i = 0; i < outputs.length; i++) {
      if (outputs[i] < 0 || outputs[i] > 1) {
        throw new IllegalArgumentException(
            Require.cell("outputs", outputs, i, width)
                + ", but the log loss needs probabilities; end the network in softmax or sigmoid");
      }
    }
    double sum = 0;
    for (int row = 0; row < rows; row++) {
      int actual = actual(row);
      double given = outputs[width == 1 ? row : row * width + actual];
      sum -= Math.log(Math.max(width == 1 && actual == 0 ? 1 - given : given, LEAST_PROBABILITY));
    }
    return sum / rows;
  }

  /**
   * The area under the ROC curve: the chance that a row of a class scores above a row outside it,
   * with ties counting half. For several outputs it is the mean over the classes that occur, each
   * against the rest. NaN if only one class occurs.
   */
  public double rocAuc() {
    int[] classes = new int[rows];
    for (int row = 0; row < rows; row++) {
      classes[row] = actual(row);
    }
    float[] scores = new float[rows];
    double sum = 0;
    int scored = 0;
    for (int column = 0; column < width; column++) {
      int members = 0;
      for (int row = 0; row < rows; row++) {
        boolean member = classes[row] == (width == 1 ? 1 : column);
        scores[member ? members++ : rows - 1 - (row - members)] = outputs[row * width + column];
      }
      if (members > 0 && members < rows) {
        sum += shareOfPairsWon(scores, members);
        scored++;
      }
    }
    return sum / scored;
  }

  /** Compares each of the first {@code members} scores with each of the rest, by merging. */
  private static double shareOfPairsWon(float[] scores, int members) {
    Arrays.sort(scores, 0, members);
    Arrays.sort(scores, members, scores.length);
    int below = members;
    int notAbove = members;
    long halfWins = 0;
    for (int i = 0; i < members; i++) {
      while (below < scores.length && scores[below] < scores[i]) {
        below++;
      }
      while (notAbove < scores.length && scores[notAbove] <= scores[i]) {
        notAbove++;
      }
      halfWins += (long) (below - members) + (notAbove - members);
    }
    return (double) halfWins / (2.0 * members * (scores.length - members));
  }

  /** The root of the mean squared error over all rows and outputs. */
  public double rmse() {
    double sum = 0;
    for (int column = 0; column < width; column++) {
      sum += squaredError(column);
    }
    return Math.sqrt(sum / targets.length);
  }

  /**
   * The share of the targets' variance that the outputs explain, as a mean over the outputs. A
   * constant target scores 1 if it is met exactly and 0 if not.
   */
  public double r2() {
    double sum = 0;
    for (int column = 0; column < width; column++) {
      double mean = 0;
      for (int row = 0; row < rows; row++) {
        mean += targets[row * width + column];
      }
      mean /= rows;
      double spread = 0;
      for (int row = 0; row < rows; row++) {
        double deviation = targets[row * width + column] - mean;
        spread += deviation * deviation;
      }
      double error = squaredError(column);
      if (spread > 0) {
        sum += 1 - error / spread;
      } else if (error == 0) {
        sum += 1;
      }
    }
    return sum / width;
  }

  private double squaredError(int column) {
    double sum = 0;
    for (int row = 0; row < rows; row++) {
      double error = (double) outputs[row * width + column] - targets[row * width + column];
      sum += error * error;
    }
    return sum;
  }

  private int predicted(int row) {
    if (width > 1) {
      return Targets.greatest(outputs, row, width);
    }
    return (signed ? outputs[row] >= 0 : outputs[row] > 0.5f) ? 1 : 0;
  }

  private int actual(int row) {
    int actual = Targets.classOf(targets, row, width);
    if (actual < 0) {
      throw new IllegalArgumentException(
          "the targets of row "
              + row
              + " do not mark one class with 1 against 0 or -1; score numbers with rmse or r2,"
              + " and several labels a row with column");
    }
    return actual;
  }
}
