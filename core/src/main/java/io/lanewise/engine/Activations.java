package io.lanewise.engine;

import io.lanewise.Activation;
import io.lanewise.kernel.Drill;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Products;

/** Applies activations and their derivatives to blocks of rows. It owns scratch: one a thread. */
public final class Activations {
  private static final float SELU_GAIN = 1.050701f;
  private static final float SELU_ALPHA = 1.7580993f;

  private final Kernels kernels;
  private float[] spreadMaxima = {};
  private float[] totals = {};
  private float[] spread = {};

  /** Call {@link #reserve} before use. */
  public Activations(Kernels kernels) {
    this.kernels = kernels;
  }

  /** Makes the scratch that {@code activation} needs for blocks of up to rows × width. */
  public void reserve(Activation activation, int rows, int width) {
    if (activation.kind() == Activation.Kind.SOFTMAX
        && spread.length < (long) rows * width + Kernels.SLACK) {
      spreadMaxima = Kernels.buffer((long) rows * width);
      totals = Kernels.buffer(rows);
      spread = Kernels.buffer((long) rows * width);
    }
  }

  /** Adds an activation's kernel to a drill. */
  static void drill(Drill drill, Kernels kernels, Activation f) {
    // Softmax's kernels depend on the width.
    if (!isFused(f) && f.kind() != Activation.Kind.SOFTMAX) {
      Activations activations = new Activations(kernels);
      drill.add(f.kind(), (in, out) -> activations.forward(f, in, out, 24, kernels.lanes()));
    }
  }

  /** The floor that makes the forward product apply ReLU by itself. */
  public static float floor(Activation activation) {
    return activation.kind() == Activation.Kind.RELU ? 0 : Products.NO_FLOOR;
  }

  /** Whether the forward product, given its {@link #floor}, leaves nothing to do. */
  public static boolean isFused(Activation activation) {
    return activation.kind() == Activation.Kind.RELU
        || activation.kind() == Activation.Kind.IDENTITY;
  }

  /** Whether no output is outside −1 to 1. */
  public static boolean isBounded(Activation activation) {
    return switch (activation.kind()) {
      case SIGMOID, TANH, SOFTMAX -> true;
      default -> false;
    };
  }

  /** out = f(sums); they may be one array. */
  public void forward(Activation f, float[] sums, float[] out, int rows, int width) {
    int count = rows * width;
    switch (f.kind()) {
      case IDENTITY -> System.arraycopy(sums, 0, out, 0, count);
      case SIGMOID -> kernels.sigmoid(sums, out, count);
      case TANH -> kernels.tanh(sums, out, count);
      case RELU -> kernels.relu(sums, out, count);
      case LEAKY_RELU -> kernels.leakyRelu(sums, f.parameter(), out, count);
      case ELU -> kernels.elu(sums, f.parameter(), 1, out, count);
      case SELU -> kernels.elu(sums, SELU_ALPHA, SELU_GAIN, out, count);
      case SILU -> kernels.silu(sums, out, count);
      case GELU -> kernels.gelu(sums, out, count);
      case GELU_TANH -> kernels.geluTanh(sums, out, count);
      case SOFTPLUS -> kernels.softplus(sums, out, count);
      case SIGN -> kernels.threshold(sums, -1, out, count);
      case STEP -> kernels.threshold(sums, 0, out, count);
      case SOFTMAX -> softmax(sums, out, rows, width);
    }
  }

  /** deltas ← deltas ∘ f′(sums), where out = f(sums). */
  public void backward(
      Activation f, float[] sums, float[] out, float[] deltas, int rows, int width) {
    int count = rows * width;
    switch (f.kind()) {
      case IDENTITY -> {}
      case SIGMOID -> kernels.sigmoidBack(out, deltas, count);
      case TANH -> kernels.tanhBack(out, deltas, count);
      case RELU -> kernels.reluBack(out, deltas, count);
      case LEAKY_RELU -> kernels.leakyReluBack(sums, f.parameter(), deltas, count);
      case ELU -> kernels.eluBack(sums, f.parameter(), 1, deltas, count);
      case SELU -> kernels.eluBack(sums, SELU_ALPHA, SELU_GAIN, deltas, count);
      case SILU -> kernels.siluBack(sums, deltas, count);
      case GELU -> kernels.geluBack(sums, deltas, count);
      case GELU_TANH -> kernels.geluTanhBack(sums, deltas, count);
      case SOFTPLUS -> kernels.softplusBack(sums, deltas, count);
      case SIGN, STEP -> throw new IllegalArgumentException(f + " has no derivative");
      case SOFTMAX -> {
        kernels.multiplyBy(deltas, out, count);
        kernels.rowSums(deltas, rows, width, totals);
        kernels.spread(totals, rows, width, spread);
        kernels.softmaxBack(out, spread, deltas, count);
      }
    }
  }

  /** The largest sum of each row in the last softmax, spread across that row. */
  public float[] spreadMaxima() {
    return spreadMaxima;
  }

  /** Σ exp(sum − largest) for each row in the last softmax. */
  public float[] softmaxTotals() {
    return totals;
  }

  private void softmax(float[] sums, float[] out, int rows, int width) {
    kernels.rowMaxima(sums, rows, width, totals);
    kernels.spread(totals, rows, width, spreadMaxima);
    kernels.expBelow(sums, spreadMaxima, out, rows * width);
    kernels.rowSums(out, rows, width, totals);
    kernels.spread(totals, rows, width, spread);
    kernels.divideBy(out, spread, rows * width);
  }
}
