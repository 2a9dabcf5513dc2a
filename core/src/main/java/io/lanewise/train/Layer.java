package io.lanewise.train;

import io.lanewise.Activation;
import io.lanewise.kernel.Band;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Weights;
import org.jspecify.annotations.Nullable;

/** A layer in training: its weights, and the arrays that mirror them. */
final class Layer {
  final Weights weights;
  final Activation activation;
  final Band[] bands;

  /** The optimiser's state. */
  final Weights[] moments;

  // Made on first use: most runs need only some of them.
  private @Nullable Weights transposed;
  private @Nullable Weights gradient;
  private @Nullable Weights roundingErrors;

  Layer(Weights weights, Activation activation, int momentCount, Kernels kernels) {
    this.weights = weights;
    this.activation = activation;
    bands = Band.of(weights, kernels).toArray(new Band[0]);
    moments = new Weights[momentCount];
    for (int i = 0; i < momentCount; i++) {
      moments[i] = weights.blank();
    }
  }

  /** Room for Wᵀ. */
  Weights transposed() {
    if (transposed == null) {
      transposed = weights.blankTransposed();
    }
    return transposed;
  }

  /** Room for the whole gradient. */
  Weights gradient() {
    if (gradient == null) {
      gradient = weights.blank();
    }
    return gradient;
  }

  /** Room for what rounding has lost from {@link #gradient}. */
  Weights roundingErrors() {
    if (roundingErrors == null) {
      roundingErrors = weights.blank();
    }
    return roundingErrors;
  }
}
