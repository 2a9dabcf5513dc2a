package io.lanewise.train;

import io.lanewise.Activation;
import io.lanewise.Network;

/**
 * The formal neuron: s = Σ w_j·x_j + b and y = f(s). Immutable. With {@link Activation#STEP} or
 * {@link Activation#SIGN} it is a threshold unit that fires from s = 0 up.
 */
public final class Neuron {
  private final Network sum;
  private final Network output;

  private Neuron(float[] weights, float[] bias, Activation activation) {
    sum = Network.builder(weights.length).dense(weights, bias, Activation.IDENTITY).build();
    output = Network.builder(weights.length).dense(weights, bias, activation).build();
  }

  /**
   * A neuron with a copy of these weights.
   *
   * @throws IllegalArgumentException if there is no weight, or a value is not finite
   */
  public static Neuron of(float[] weights, float bias, Activation activation) {
    return new Neuron(weights, new float[] {bias}, activation);
  }

  /**
   * The weighted sum s of one row.
   *
   * @throws IllegalArgumentException unless there is one input for each weight
   */
  public float sum(float... inputs) {
    return predictOne(sum, inputs)[0];
  }

  /**
   * The output y = f(s) for one row.
   *
   * @throws IllegalArgumentException unless there is one input for each weight
   */
  public float output(float... inputs) {
    return predictOne(output, inputs)[0];
  }

  /** This neuron as a network of one layer, to score many rows at once. */
  public Network network() {
    return output;
  }

  static float[] predictOne(Network network, float[] inputs) {
    if (inputs.length != network.inputs()) {
      throw Require.wrongLength("inputs", inputs, 1, network.inputs());
    }
    return network.predict(inputs);
  }
}
