package io.lanewise.train;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows of inputs with their targets, in flat row-major arrays.
 *
 * <p>A data set <em>reads the caller's arrays in place</em>, and so do its splits and selections.
 * Nothing here writes to them; while nobody else does, any number of threads may share it.
 */
public final class Dataset {
  final float[] inputs;
  final float[] targets;

  /** Where each row of the targets has its 1, if {@link #ofClasses} made them. */
  final int @Nullable [] labels;

  /** Indexed like the rows of the arrays, not like the rows of a selection. */
  final float @Nullable [] weights;

  /** The rows of the arrays that belong to this set; null for the first {@code rows}. */
  final int @Nullable [] selection;

  private final int inputWidth;
  private final int targetWidth;
  private final int rows;

  /** Spares repeated fits a pass over the targets. A race costs only that pass. */
  private @Nullable TargetRule checked;

  private Dataset(
      float[] inputs,
      int inputWidth,
      float[] targets,
      int targetWidth,
      int @Nullable [] labels,
      float @Nullable [] weights,
      int @Nullable [] selection,
      int rows) {
    this.inputs = inputs;
    this.inputWidth = inputWidth;
    this.targets = targets;
    this.targetWidth = targetWidth;
    this.labels = labels;
    this.weights = weights;
    this.selection = selection;
    this.rows = rows;
  }

  /**
   * A data set over arrays that hold exactly {@code rows} rows.
   *
   * @param inputs rows × the network's inputs
   * @param targets rows × the network's outputs
   * @throws IllegalArgumentException if there is no row, a length is no multiple of {@code rows},
   *     or a value is not finite
   */
  public static Dataset of(float[] inputs, float[] targets, int rows) {
    int inputWidth = Require.rowWidth("inputs", inputs, rows);
    return of(inputs, inputWidth, targets, Require.rowWidth("targets", targets, rows), rows);
  }

  /**
   * A data set over the first {@code rows} rows of arrays that may have room to spare.
   *
   * @throws IllegalArgumentException if there is no row, an array is too short, or a value is not
   *     finite
   */
  public static Dataset of(
      float[] inputs, int inputWidth, float[] targets, int targetWidth, int rows) {
    Require.atLeastOne("the number of rows", rows);
    Require.holds("inputs", inputs, rows, Require.atLeastOne("the input width", inputWidth));
    Require.holds("targets", targets, rows, Require.atLeastOne("the target width", targetWidth));
    Require.finite("inputs", inputs, rows, inputWidth);
    Require.finite("targets", targets, rows, targetWidth);
    return new Dataset(inputs, inputWidth, targets, targetWidth, null, null, null, rows);
  }

  /**
   * A data set with one target column for each class: 1 in the row's class and 0 elsewhere.
   *
   * @param labels each row's class, from 0 to {@code classes - 1}
   * @throws IllegalArgumentException if a label is out of range, and as {@link #of(float[],
   *     float[], int)}
   */
  public static Dataset ofClasses(float[] inputs, int[] labels, int classes) {
    int rows = labels.length;
    int inputWidth = Require.rowWidth("inputs", inputs, rows);
    if (classes < 2) {
      throw new IllegalArgumentException("there are " + classes + " classes; give at least 2");
    }
    float[] targets = Require.newRows("targets", rows, classes);
    for (int row = 0; row < rows; row++) {
      if (labels[row] < 0 || labels[row] >= classes) {
        throw new IllegalArgumentException(
            "row " + row + " has label " + labels[row] + "; give 0 to " + (classes - 1));
      }
      targets[row * classes + labels[row]] = 1;
    }
    Require.finite("inputs", inputs, rows, inputWidth);
    return new Dataset(inputs, inputWidth, targets, classes, labels.clone(), null, null, rows);
  }

  /** The number of rows. */
  public int rows() {
    return rows;
  }

  /** The number of inputs in a row. */
  public int inputWidth() {
    return inputWidth;
  }

  /** The number of targets in a row. */
  public int targetWidth() {
    return targetWidth;
  }

  /** Which rows of the arrays this set consists of, in order: after a split, who went where. */
  public int[] arrayRows() {
    int[] numbers = new int[rows];
    for (int row = 0; row < rows; row++) {
      numbers[row] = arrayRow(row);
    }
    return numbers;
  }

  /**
   * The same rows with a weight each, which is copied. A row of weight 3 counts as three such rows.
   *
   * @throws IllegalArgumentException unless there is one finite weight a row, none is negative and
   *     some are positive
   */
  public Dataset withWeights(float[] rowWeights) {
    if (rowWeights.length != rows) {
      throw Require.wrongLength("sample weights", rowWeights, rows, 1);
    }
    Require.weights("sample weight", rowWeights, rows);
    float most = 0;
    for (float weight : rowWeights) {
      most = Math.max(most, weight);
    }
    if (most == 0) {
      throw new IllegalArgumentException(
          "all " + rows + " sample weights are 0; give some row a positive weight");
    }
    // Only their ratios matter, and near 1 their products neither overflow nor vanish.
    float[] placed = new float[targets.length / targetWidth];
    for (int row = 0; row < rows; row++) {
      placed[arrayRow(row)] = rowWeights[row] / most;
    }
    return new Dataset(inputs, inputWidth, targets, targetWidth, labels, placed, selection, rows);
  }

  /**
   * The given rows of this set, in the given order, as for a fold of a cross-validation.
   *
   * @throws IllegalArgumentException if there is no row, or one is out of range or given twice
   */
  public Dataset select(int... rowNumbers) {
    int[] chosen = new int[Require.atLeastOne("the number of rows", rowNumbers.length)];
    boolean[] taken = new boolean[rows];
    for (int i = 0; i < chosen.length; i++) {
      int row = rowNumbers[i];
      if (row < 0 || row >= rows || taken[row]) {
        throw new IllegalArgumentException(
            "row " + row + " cannot be selected; give rows 0 to " + (rows - 1) + ", each once");
      }
      taken[row] = true;
      chosen[i] = arrayRow(row);
    }
    return new Dataset(
        inputs, inputWidth, targets, targetWidth, labels, weights, chosen, chosen.length);
  }

  /**
   * Holds out a random {@code fraction} of the rows. If every row marks one class (with 1, against
   * 0 or -1), each class is held out in proportion and keeps at least one row for training.
   *
   * @throws IllegalArgumentException unless {@code 0 < fraction < 1} and both parts get a row
   */
  public Split split(double fraction, long seed) {
    Require.fraction("the fraction to hold out", fraction);
    Split split = splitIfEnough(fraction, seed, 1);
    if (split == null) {
      throw new IllegalArgumentException(
          "holding out " + fraction + " of " + rows + " rows leaves none; hold out more");
    }
    return split;
  }

  /**
   * The two parts of a data set. Each keeps its rows in their first order.
   *
   * @param training the rows to learn from
   * @param heldOut the rest
   */
  public record Split(Dataset training, Dataset heldOut) {}

  /** Null if fewer than {@code fewest} rows would be held out. */
  @Nullable Split splitIfEnough(double fraction, long seed, int fewest) {
    int[] strata = classes();
    if (strata == null) {
      strata = new int[rows];
    }
    int[] quota = quotas(strata, fraction);
    int[] order = new int[rows];
    for (int row = 0; row < rows; row++) {
      order[row] = row;
    }
    Shuffle.shuffle(order, seed, Shuffle.SPLIT);
    boolean[] isHeld = new boolean[rows];
    for (int row : order) {
      isHeld[row] = quota[strata[row]]-- > 0;
    }
    int[] held = new int[rows];
    int heldRows = 0;
    for (int row = 0; row < rows; row++) {
      if (isHeld[row]) {
        held[heldRows++] = row;
      } else {
        order[row - heldRows] = row;
      }
    }
    if (heldRows < fewest) {
      return null;
    }
    return new Split(
        select(Arrays.copyOf(order, rows - heldRows)), select(Arrays.copyOf(held, heldRows)));
  }

  /** Rounds the running total, so that many small classes still add up to the fraction. */
  private int[] quotas(int[] strata, double fraction) {
    int[] quota = new int[Targets.classes(targetWidth)];
    for (int stratum : strata) {
      quota[stratum]++;
    }
    int seen = 0;
    long given = 0;
    for (int stratum = 0; stratum < quota.length; stratum++) {
      int size = quota[stratum];
      seen += size;
      long owed = Math.min(Math.round(seen * fraction) - given, (long) Math.ceil(size * fraction));
      quota[stratum] = (int) Math.max(0, Math.min(owed, size - 1));
      given += quota[stratum];
    }
    return quota;
  }

  /** Each row's class, or null if some row does not mark exactly one. */
  private int @Nullable [] classes() {
    int[] classes = new int[rows];
    for (int row = 0; row < rows; row++) {
      classes[row] = Targets.classOf(targets, arrayRow(row), targetWidth);
      if (classes[row] < 0) {
        return null;
      }
    }
    return classes;
  }

  /** Tells one set of rows from another, by their number and a sample of them. */
  long fingerprint() {
    long hash = rows;
    int samples = Math.min(rows, 64);
    for (long i = 0; i < samples; i++) {
      int row = arrayRow((int) (i * rows / samples));
      hash = 31 * hash + hashOfRow(inputs, row, inputWidth);
      hash = 31 * hash + hashOfRow(targets, row, targetWidth);
    }
    return hash;
  }

  private static int hashOfRow(float[] values, int row, int width) {
    return Arrays.hashCode(Arrays.copyOfRange(values, row * width, (row + 1) * width));
  }

  /** Where a row of this set lies in the arrays. */
  int arrayRow(int row) {
    return selection == null ? row : selection[row];
  }

  /** The same rows with other targets of the same layout. */
  Dataset withTargets(float[] other) {
    return new Dataset(inputs, inputWidth, other, targetWidth, null, weights, selection, rows);
  }

  void requireTargets(TargetRule rule) {
    if (!rule.isSameAs(checked) && !rule.allowsAnything()) {
      for (int row = 0; row < rows; row++) {
        rule.check(targets, arrayRow(row), targetWidth);
      }
      checked = rule;
    }
  }

  void requireWidths(int networkInputs, int networkOutputs) {
    if (inputWidth != networkInputs) {
      throw new IllegalArgumentException(
          "the network has "
              + networkInputs
              + " inputs, but the data has "
              + inputWidth
              + " a row");
    }
    if (targetWidth != networkOutputs) {
      throw new IllegalArgumentException(
          "the network has "
              + networkOutputs
              + " outputs, but the data has "
              + targetWidth
              + " targets a row"
              + (targetWidth == 1 ? "; for class numbers, use Dataset.ofClasses" : ""));
    }
  }
}
