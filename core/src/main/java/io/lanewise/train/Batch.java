package io.lanewise.train;

import io.lanewise.kernel.Kernels;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows of one step, in the caller's arrays. It is reused, so that a step allocates nothing. */
final class Batch {
  private static final float[] NONE = {};

  final int inputWidth;
  final int targetWidth;
  private final float @Nullable [] classWeights;

  float[] inputs = NONE;
  float[] targets = NONE;
  int count;
  private int @Nullable [] labels;
  private float @Nullable [] weights;
  private int @Nullable [] order;
  private int from;

  Batch(int inputWidth, int targetWidth, float @Nullable [] classWeights) {
    this.inputWidth = inputWidth;
    this.targetWidth = targetWidth;
    this.classWeights = classWeights;
  }

  @SuppressWarnings("ReferenceEquality")
  void set(
      float[] inputs,
      float[] targets,
      int @Nullable [] labels,
      float @Nullable [] weights,
      int @Nullable [] order,
      int from,
      int count) {
    // Storing a reference costs a barrier of the collector, which shows in online mode.
    if (this.inputs != inputs
        || this.targets != targets
        || this.labels != labels
        || this.weights != weights
        || this.order != order) {
      this.inputs = inputs;
      this.targets = targets;
      this.labels = labels;
      this.weights = weights;
      this.order = order;
    }
    this.from = from;
    this.count = count;
  }

  /** Lets go of the caller's arrays. */
  void clear() {
    set(NONE, NONE, null, null, null, 0, 0);
  }

  /** Where the batch's row {@code index} is in the caller's arrays. */
  int row(int index) {
    return order == null ? from + index : order[from + index];
  }

  /** Copies the inputs of some rows, from {@code first}, to the start of a buffer. */
  void gatherInputs(Kernels kernels, int first, int rows, float[] to) {
    gather(kernels, inputs, inputWidth, first, rows, to);
  }

  /**
   * The same for the targets. Labels are fewer to fetch from memory, so any that there are stand in
   * for them; it then returns true, and {@code ones} tells where in the buffer each row has its 1.
   */
  boolean gatherTargets(Kernels kernels, int first, int rows, float[] to, int[] ones) {
    if (labels == null) {
      gather(kernels, targets, targetWidth, first, rows, to);
      return false;
    }
    Arrays.fill(to, 0, rows * targetWidth, 0f);
    for (int i = 0; i < rows; i++) {
      ones[i] = i * targetWidth + labels[row(first + i)];
      to[ones[i]] = 1;
    }
    return true;
  }

  private void gather(Kernels kernels, float[] values, int width, int first, int rows, float[] to) {
    if (order == null) {
      System.arraycopy(values, row(first) * width, to, 0, rows * width);
    } else {
      kernels.gather(values, order, from + first, rows, width, to);
    }
  }

  boolean isWeighted() {
    return weights != null || classWeights != null;
  }

  /** The row's own weight times that of its class. */
  float weight(int index) {
    int row = row(index);
    float weight = weights == null ? 1 : weights[row];
    return classWeights == null ? weight : weight * classWeights[classOf(row)];
  }

  double totalWeight() {
    if (!isWeighted()) {
      return count;
    }
    double total = 0;
    for (int i = 0; i < count; i++) {
      total += weight(i);
    }
    return total;
  }

  /** Throws if an input or target is not finite. It is slow: call it once a pass has gone wrong. */
  void requireFinite() {
    for (int i = 0; i < count; i++) {
      requireFinite("input", inputs, row(i), inputWidth);
      requireFinite("target", targets, row(i), targetWidth);
    }
  }

  private int classOf(int row) {
    if (targetWidth == 1) {
      return targets[row] > 0.5f ? 1 : 0;
    }
    return Targets.greatest(targets, row, targetWidth);
  }

  private static void requireFinite(String kind, float[] values, int row, int width) {
    for (int i = 0; i < width; i++) {
      float value = values[row * width + i];
      if (!Float.isFinite(value)) {
        throw new IllegalArgumentException(
            kind
                + " "
                + i
                + " of row "
                + row
                + " is "
                + value
                + "; training needs finite values, so the weights were left as they were");
      }
    }
  }
}
