package io.lanewise.train;

import io.lanewise.kernel.Kernels;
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
      float @Nullable [] weights,
      int @Nullable [] order,
      int from,
      int count) {
    // Storing a reference costs a barrier of the collector, which shows in online mode.
    if (this.inputs != inputs
        || this.targets != targets
        || this.weights != weights
        || this.order != order) {
      this.inputs = inputs;
      this.targets = targets;
      this.weights = weights;
      this.order = order;
    }
    this.from = from;
    this.count = count;
  }

  /** Lets go of the caller's arrays. */
  void clear() {
    set(NONE, NONE, null, null, 0, 0);
  }

  /** Where the batch's row {@code index} is in the caller's arrays. */
  int row(int index) {
    return order == null ? from + index : order[from + index];
  }

  /** Copies rows of the batch, from {@code first}, to the start of two buffers. */
  void gather(Kernels kernels, int first, int rows, float[] toInputs, float[] toTargets) {
    if (order == null) {
      int row = row(first);
      System.arraycopy(inputs, row * inputWidth, toInputs, 0, rows * inputWidth);
      System.arraycopy(targets, row * targetWidth, toTargets, 0, rows * targetWidth);
    } else {
      kernels.gather(inputs, order, from + first, rows, inputWidth, toInputs);
      kernels.gather(targets, order, from + first, rows, targetWidth, toTargets);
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
