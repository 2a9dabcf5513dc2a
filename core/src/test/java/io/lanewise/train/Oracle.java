package io.lanewise.train;

import io.lanewise.Network;
import java.util.Arrays;

/**
 * A multilayer perceptron in double precision, straight from the textbook. It takes shapes and
 * names from a network and shares no arithmetic with the library.
 */
final class Oracle {
  /** Layer by layer: the weights, then the bias. */
  final double[] parameters;

  private final int[] widths;
  private final int[] starts;
  private final String[] activations;
  private final String loss;

  Oracle(Network network, Loss loss) {
    int layers = network.layers();
    this.loss = loss.toString();
    parameters = Fixtures.doubles(Fixtures.parameters(network));
    widths = new int[layers + 1];
    starts = new int[layers + 1];
    activations = new String[layers];
    widths[0] = network.inputs();
    for (int layer = 0; layer < layers; layer++) {
      widths[layer + 1] = network.width(layer);
      starts[layer + 1] = starts[layer] + (widths[layer] + 1) * widths[layer + 1];
      activations[layer] = network.activation(layer).toString();
    }
  }

  /** The mean loss of rows {@code from} to {@code to}. */
  double loss(float[] inputs, float[] targets, int from, int to) {
    double total = 0;
    for (int row = from; row < to; row++) {
      double[] values = row(inputs, row, widths[0]);
      for (int layer = 0; layer < activations.length; layer++) {
        values = activate(activations[layer], sums(layer, values));
      }
      total += rowLoss(values, row(targets, row, values.length));
    }
    return total / (to - from);
  }

  /** The gradient of the mean loss by central differences, which knows of no derivative. */
  double[] differences(float[] inputs, float[] targets, int rows) {
    double h = 1e-6;
    double[] gradient = new double[parameters.length];
    for (int i = 0; i < parameters.length; i++) {
      double kept = parameters[i];
      parameters[i] = kept + h;
      double above = loss(inputs, targets, 0, rows);
      parameters[i] = kept - h;
      gradient[i] = (above - loss(inputs, targets, 0, rows)) / (2 * h);
      parameters[i] = kept;
    }
    return gradient;
  }

  /** The mean gradient of rows {@code from} to {@code to}, by backpropagation. */
  double[] gradient(float[] inputs, float[] targets, int from, int to) {
    int layers = activations.length;
    double[] gradient = new double[parameters.length];
    for (int row = from; row < to; row++) {
      double[][] values = new double[layers + 1][];
      double[][] sums = new double[layers][];
      values[0] = row(inputs, row, widths[0]);
      for (int layer = 0; layer < layers; layer++) {
        sums[layer] = sums(layer, values[layer]);
        values[layer + 1] = activate(activations[layer], sums[layer]);
      }
      double[] delta = row(targets, row, widths[layers]);
      for (int i = 0; i < delta.length; i++) {
        delta[i] = values[layers][i] - delta[i];
      }
      for (int layer = layers - 1; layer >= 0; layer--) {
        int n = widths[layer];
        double[] back = new double[n];
        for (int i = 0; i < delta.length; i++) {
          // Cross-entropy's y - d is already the derivative by the last sums.
          if (layer < layers - 1 || !loss.equals("cross-entropy")) {
            delta[i] *= slope(activations[layer], sums[layer][i]);
          }
          for (int j = 0; j < n; j++) {
            gradient[starts[layer] + i * n + j] += delta[i] * values[layer][j] / (to - from);
            back[j] += delta[i] * parameters[starts[layer] + i * n + j];
          }
          gradient[starts[layer] + delta.length * n + i] += delta[i] / (to - from);
        }
        delta = back;
      }
    }
    return gradient;
  }

  void descend(double[] gradient, double rate) {
    Arrays.setAll(parameters, i -> parameters[i] - rate * gradient[i]);
  }

  private static double[] row(float[] values, int row, int width) {
    return Fixtures.doubles(Arrays.copyOfRange(values, row * width, (row + 1) * width));
  }

  private double[] sums(int layer, double[] in) {
    double[] sums = new double[widths[layer + 1]];
    for (int i = 0; i < sums.length; i++) {
      sums[i] = parameters[starts[layer] + sums.length * in.length + i];
      for (int j = 0; j < in.length; j++) {
        sums[i] += parameters[starts[layer] + i * in.length + j] * in[j];
      }
    }
    return sums;
  }

  private double rowLoss(double[] outputs, double[] targets) {
    boolean softmax = activations[activations.length - 1].equals("softmax");
    double sum = 0;
    for (int i = 0; i < outputs.length; i++) {
      double y = outputs[i];
      double d = targets[i];
      double error = Math.abs(y - d);
      if (loss.equals("cross-entropy")) {
        sum -= d * Math.log(y) + (softmax ? 0 : (1 - d) * Math.log(1 - y));
      } else if (loss.startsWith("huber") && error > argument(loss)) {
        sum += argument(loss) * (error - argument(loss) / 2);
      } else {
        sum += error * error / 2;
      }
    }
    return sum;
  }

  private static double[] activate(String name, double[] sums) {
    if (name.equals("softmax")) {
      double total = Arrays.stream(sums).map(Math::exp).sum();
      return Arrays.stream(sums).map(s -> Math.exp(s) / total).toArray();
    }
    double[] outputs = new double[sums.length];
    Arrays.setAll(outputs, i -> activate(name, sums[i]));
    return outputs;
  }

  private static double activate(String name, double s) {
    int bracket = name.indexOf('(');
    return switch (bracket < 0 ? name : name.substring(0, bracket)) {
      case "identity" -> s;
      case "sigmoid" -> 1 / (1 + Math.exp(-s));
      case "tanh" -> Math.tanh(s);
      case "relu" -> Math.max(s, 0);
      case "leaky-relu" -> s > 0 ? s : argument(name) * s;
      case "elu" -> s > 0 ? s : (bracket < 0 ? 1 : argument(name)) * Math.expm1(s);
      case "selu" -> 1.0507009873554805 * (s > 0 ? s : 1.6732632423543772 * Math.expm1(s));
      case "silu" -> s / (1 + Math.exp(-s));
      case "gelu" -> s * normalProbability(s);
      case "gelu-tanh" ->
          s * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (s + 0.044715 * s * s * s))) / 2;
      case "softplus" -> Math.log1p(Math.exp(s));
      default -> throw new AssertionError(name);
    };
  }

  private static double slope(String name, double s) {
    return (activate(name, s + 1e-7) - activate(name, s - 1e-7)) / 2e-7;
  }

  /** The series Φ(s) = ½ + φ(s)·(s + s³/3 + s⁵/15 + …). */
  private static double normalProbability(double s) {
    double sum = 0;
    double term = s;
    for (int n = 3; sum + term != sum; n += 2) {
      sum += term;
      term *= s * s / n;
    }
    return 0.5 + sum * Math.exp(-s * s / 2) / Math.sqrt(2 * Math.PI);
  }

  private static double argument(String name) {
    return Double.parseDouble(name.substring(name.indexOf('(') + 1, name.length() - 1));
  }
}
