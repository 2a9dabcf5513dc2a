package io.lanewise.train;

import io.lanewise.Activation;
import io.lanewise.engine.Activations;
import io.lanewise.kernel.Kernels;
import org.jspecify.annotations.Nullable;

/** The loss of each row, and the output layer's δ. It owns scratch: one a thread. */
final class OutputError {
  private final float limit;
  private final boolean perceptron;
  private final Activation activation;
  private final int width;
  private final Kernels kernels;
  private final Activations activations;
  private final float[] terms;
  private final float[] rowWeights;

  OutputError(Loss loss, Layer last, Kernels kernels, Activations activations, int capacity) {
    this.kernels = kernels;
    this.activations = activations;
    limit = loss.limit;
    perceptron = loss.equals(Loss.PERCEPTRON);
    activation = last.activation;
    width = last.weights.outputs;
    terms = Kernels.buffer((long) capacity * width);
    rowWeights = new float[capacity];
  }

  /**
   * To be called straight after the activation that made {@code outputs} from {@code sums}.
   *
   * @param ones if each row of the targets is a 1 among zeros, these may tell where
   */
  void compute(
      float[] sums,
      float[] outputs,
      float[] targets,
      int @Nullable [] ones,
      int rows,
      float scale,
      float[] deltas,
      float[] losses) {
    int count = rows * width;
    if (limit > 0) {
      // δ = (y − d) ∘ f′(s)
      kernels.huber(outputs, targets, limit, scale, deltas, terms, count);
      activations.backward(activation, sums, outputs, deltas, rows, width);
    } else if (perceptron) {
      kernels.signError(outputs, targets, scale, deltas, terms, count);
    } else {
      // Cross-entropy cancels f′, which leaves δ = y − d.
      kernels.probabilityError(outputs, targets, scale, deltas, count);
      if (activation.kind() == Activation.Kind.SOFTMAX) {
        softmaxLosses(sums, targets, ones, rows, losses);
        return;
      }
      kernels.binaryCrossEntropy(sums, targets, terms, count);
    }
    kernels.rowSums(terms, rows, width, losses);
  }

  /** −ln y = (largest − s) + ln Σ exp(s − largest), which holds even where y is 0. */
  private void softmaxLosses(
      float[] sums, float[] targets, int @Nullable [] ones, int rows, float[] losses) {
    float[] largest = activations.spreadMaxima();
    float[] totals = activations.softmaxTotals();
    kernels.logarithm(totals, rows);
    if (ones == null) {
      kernels.categoricalCrossEntropy(sums, largest, targets, terms, rows * width);
      kernels.rowSums(terms, rows, width, losses);
    }
    for (int row = 0; row < rows; row++) {
      losses[row] =
          (ones == null ? losses[row] : largest[ones[row]] - sums[ones[row]]) + totals[row];
    }
  }

  /** Multiplies each row's δ and loss by its weight. */
  void weigh(Batch batch, int first, int rows, float[] deltas, float[] losses) {
    for (int row = 0; row < rows; row++) {
      rowWeights[row] = batch.weight(first + row);
      losses[row] *= rowWeights[row];
    }
    kernels.spread(rowWeights, rows, width, terms);
    kernels.multiplyBy(deltas, terms, rows * width);
  }
}
