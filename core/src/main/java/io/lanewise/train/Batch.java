package io.lanewise.train;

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

  /** Where the batch's row {@code index} is in the caller's arrays. */
  int row(int index) {
    return order == null ? from + index : order[from + index];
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
    int at = row * targetWidth;
    if (targetWidth == 1) {
      return targets[at] > 0.5f ? 1 : 0;
    }
    int best = 0;
    for (int i = 1; i < targetWidth; i++) {
      if (targets[at + i] > targets[at + best]) {
        best = i;
      }
    }
    return best;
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
