package io.lanewise;

import java.util.List;
import java.util.Random;

/** Seeded networks and rows, and their outputs in double precision, straight from the equations. */
public final class Samples {
  /** The back ends that this JVM can run. */
  public static final List<Backend> BACKENDS =
      Backend.active() == Backend.VECTOR ? List.of(Backend.values()) : List.of(Backend.SCALAR);

  public static final List<Activation> ACTIVATIONS =
      List.of(
          Activation.IDENTITY,
          Activation.SIGMOID,
          Activation.TANH,
          Activation.RELU,
          Activation.leakyRelu(0.1f),
          Activation.ELU,
          Activation.elu(0.5f),
          Activation.SELU,
          Activation.SILU,
          Activation.GELU,
          Activation.GELU_TANH,
          Activation.SOFTPLUS,
          Activation.SOFTMAX);

  private Samples() {}

  /** Normal values, of which about the given share is zero. */
  public static float[] normal(Random random, int count, double zeros) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = random.nextDouble() < zeros ? 0 : (float) random.nextGaussian();
    }
    return values;
  }

  /** A network with random weights and biases. */
  public static Network network(Random random, Activation activation, int... widths) {
    Network.Builder builder = Network.builder(widths[0]);
    for (int i = 1; i < widths.length; i++) {
      float[] weights = normal(random, widths[i - 1] * widths[i], 0);
      for (int j = 0; j < weights.length; j++) {
        weights[j] /= (float) Math.sqrt(widths[i - 1]);
      }
      builder.dense(weights, normal(random, widths[i], 0), activation);
    }
    return builder.build();
  }

  public static float[] predict(Network network, Backend backend, float[] x) {
    int rows = x.length / network.inputs();
    float[] y = new float[rows * network.outputs()];
    network.predictor(backend).predict(x, 0, y, 0, rows);
    return y;
  }

  /** The exact outputs of one row. */
  static double[] exact(Network network, float[] x, int row) {
    double[] values = new double[network.inputs()];
    for (int j = 0; j < values.length; j++) {
      values[j] = x[row * values.length + j];
    }
    for (int layer = 0; layer < network.layers(); layer++) {
      float[] weights = network.weights(layer);
      float[] bias = network.bias(layer);
      double[] next = new double[bias.length];
      double total = 0;
      for (int i = 0; i < next.length; i++) {
        double sum = bias[i];
        for (int j = 0; j < values.length; j++) {
          sum += weights[i * values.length + j] * values[j];
        }
        next[i] = exact(network.activation(layer), sum);
        total += next[i];
      }
      for (int i = 0;
          i < next.length && network.activation(layer).equals(Activation.SOFTMAX);
          i++) {
        next[i] /= total;
      }
      values = next;
    }
    return values;
  }

  /** f(s); for softmax, before the division. */
  static double exact(Activation f, double s) {
    return switch (f.kind()) {
      case IDENTITY -> s;
      case SIGMOID -> 1 / (1 + Math.exp(-s));
      case TANH -> Math.tanh(s);
      case RELU -> Math.max(0, s);
      case LEAKY_RELU -> s > 0 ? s : f.parameter() * s;
      case ELU -> s > 0 ? s : f.parameter() * Math.expm1(s);
      case SELU -> 1.0507009873554805 * (s > 0 ? s : 1.6732632423543772 * Math.expm1(s));
      case SILU -> s / (1 + Math.exp(-s));
      case GELU -> s * (s < 0 ? normalTail(-s) : 1 - normalTail(s));
      case GELU_TANH ->
          s / (1 + Math.exp(-2 * Math.sqrt(2 / Math.PI) * (s + 0.044715 * s * s * s)));
      case SOFTPLUS -> Math.max(s, 0) + Math.log1p(Math.exp(-Math.abs(s)));
      case SOFTMAX -> Math.exp(s);
      case SIGN -> s >= 0 ? 1 : -1;
      case STEP -> s >= 0 ? 1 : 0;
    };
  }

  /** P(Z > x), by its series near zero and Laplace's continued fraction beyond. */
  private static double normalTail(double x) {
    double density = Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
    double sum = x;
    if (x < 3) {
      double term = x;
      for (int n = 3; n < 100; n += 2) {
        term *= x * x / n;
        sum += term;
      }
      return 0.5 - density * sum;
    }
    for (int n = 60; n > 0; n--) {
      sum = x + n / sum;
    }
    return density / sum;
  }
}
