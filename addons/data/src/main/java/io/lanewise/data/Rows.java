package io.lanewise.data;

import io.lanewise.Predictor;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Target;
import io.lanewise.train.Dataset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Encoded rows in flat row-major arrays. The arrays are not copies, and may have room to spare
 * after {@link #count()} rows. Those for targets are empty if the target was not read.
 */
public final class Rows {
  /** The class of a row whose target is missing. */
  public static final int MISSING = -1;

  /** The class of a row whose label the model does not know. */
  public static final int UNSEEN = -2;

  private final String file;
  private final Encoding encoding;
  private final boolean withTarget;
  private float[] inputs;
  private float[] targets = new float[0];
  private int[] classes = new int[0];
  private double[] values = new double[0];
  private int count;

  /** Rows that are not written to {@link #inputs} until someone asks for that. */
  private @Nullable SparseInputs sparse;

  Rows(String file, Encoding encoding, float[] inputs, int count, boolean withTarget) {
    this.file = file;
    this.encoding = encoding;
    this.inputs = inputs;
    this.withTarget = withTarget;
    resizeTargets(count);
    this.count = count;
  }

  /** The number of rows. */
  public int count() {
    return count;
  }

  /** The network's inputs: {@link Encoding#width()} a row. */
  public synchronized float[] inputs() {
    if (sparse != null) {
      sparse.moveTo(inputs);
    }
    return inputs;
  }

  /**
   * Scores rows as {@link Predictor#predict} does on {@link #inputs()}. LIBSVM rows from a stream
   * cost only what their listed values do, as long as nobody has asked for that array.
   *
   * @param outputs receives the network's outputs for {@code rows} rows, from its start
   * @param outputWidth the number of the network's outputs
   * @throws IndexOutOfBoundsException unless the rows are among these
   * @throws IllegalArgumentException if the network has another number of outputs
   */
  public synchronized void predict(
      Predictor predictor, int first, int rows, float[] outputs, int outputWidth) {
    Objects.checkFromIndexSize(first, rows, count);
    if (outputWidth != predictor.outputs()) {
      throw new IllegalArgumentException(
          "the output width is given as "
              + outputWidth
              + ", but the network has "
              + predictor.outputs()
              + " outputs; pass network.outputs()");
    }
    for (int row = first, next; row < first + rows; row = next) {
      int at = (row - first) * outputWidth;
      next = row + 1;
      if (sparse != null && sparse.lists(row)) {
        sparse.predict(row, predictor, outputs, at);
        continue;
      }
      while (next < first + rows && (sparse == null || !sparse.lists(next))) {
        next++;
      }
      predictor.predict(inputs, row * encoding.width(), outputs, at, next - row);
    }
  }

  /** The share of the inputs that {@link #predict} reads, from 0 to 1. */
  public synchronized double density() {
    return sparse == null || count == 0
        ? 1
        : 1 - (double) sparse.skipped() / count / encoding.width();
  }

  /**
   * What the network should output: 1 for the row's class and 0 for the others, or scaled values.
   */
  public float[] targets() {
    return targets;
  }

  /**
   * Each row's position among the labels, {@link #MISSING} or {@link #UNSEEN}; for classes only.
   */
  public int[] classes() {
    return classes;
  }

  /** Each row's target in its own units, NaN if it is missing; for a regression only. */
  public double[] values() {
    return values;
  }

  /**
   * These rows for a trainer, sharing the arrays.
   *
   * @throws IllegalArgumentException if there is no row, or no targets were read
   */
  public Dataset dataset() {
    return Dataset.of(inputs(), encoding.width(), targets, targetWidth(), count);
  }

  private int targetWidth() {
    return encoding.target() instanceof Target.Classes target ? target.labels().size() : 1;
  }

  void clear() {
    count = 0;
    if (sparse != null) {
      sparse.clear();
    }
  }

  void setInputs(int row, double[] raw) {
    encoding.encode(raw, 0, inputs, row * encoding.width(), 1);
  }

  /** Sets a row that is zero but for the given features, in order; false if they are too many. */
  boolean setInputs(int row, int[] features, double[] raw, int given) {
    if (sparse == null) {
      sparse = new SparseInputs(encoding);
    }
    return sparse.add(row, features, raw, given);
  }

  /** Sets the number of rows, and makes room for them. */
  void resize(int rows) throws TableException {
    if ((long) rows * encoding.width() > inputs.length) {
      float[] larger = Limits.newRows(file, rows + rows / 2L, encoding.width());
      System.arraycopy(inputs, 0, larger, 0, count * encoding.width());
      inputs = larger;
      resizeTargets(larger.length / encoding.width());
    }
    count = rows;
  }

  private void resizeTargets(int rows) {
    if (withTarget && encoding.target() instanceof Target.Classes) {
      classes = Arrays.copyOf(classes, rows);
    } else if (withTarget) {
      values = Arrays.copyOf(values, rows);
    }
  }

  /** Sets a row's class or value. */
  void setTarget(int row, double target) {
    if (encoding.target() instanceof Target.Classes) {
      classes[row] = (int) target;
    } else {
      values[row] = target;
    }
  }

  /** Fills {@link #targets()} from the classes or the values. */
  void encodeTargets() throws TableException {
    if (!withTarget) {
      return;
    }
    int width = targetWidth();
    if (targets.length < (long) count * width) {
      targets = Limits.newRows(file, count, width);
    }
    if (encoding.target() instanceof Target.Values target) {
      List<Feature.Numeric> columns = target.columns();
      for (int row = 0; row < count; row++) {
        boolean scaled = !columns.isEmpty() && !Double.isNaN(values[row]);
        targets[row] = scaled ? columns.get(0).encode(values[row]) : (float) values[row];
      }
      return;
    }
    Arrays.fill(targets, 0);
    for (int row = 0; row < count; row++) {
      if (classes[row] >= 0) {
        targets[row * width + classes[row]] = 1;
      }
    }
  }
}
