package io.lanewise.spark;

import io.lanewise.Activation;
import io.lanewise.Network;
import java.io.Serializable;
import java.nio.FloatBuffer;

/** A network without its weights, which travel apart from it as one flat array. */
final class Shape implements Serializable {
  private static final long serialVersionUID = 1;

  private final int inputs;
  private final int[] widths;
  private final String[] activations;

  Shape(Network network) {
    inputs = network.inputs();
    widths = new int[network.layers()];
    activations = new String[widths.length];
    for (int i = 0; i < widths.length; i++) {
      widths[i] = network.width(i);
      activations[i] = network.activation(i).toString();
    }
  }

  static float[] flatten(Network network) {
    FloatBuffer flat = FloatBuffer.allocate(Math.toIntExact(network.parameters()));
    for (int i = 0; i < network.layers(); i++) {
      flat.put(network.weights(i)).put(network.bias(i));
    }
    return flat.array();
  }

  Network network(float[] parameters) {
    FloatBuffer flat = FloatBuffer.wrap(parameters);
    Network.Builder builder = Network.builder(inputs);
    for (int i = 0; i < widths.length; i++) {
      float[] weights = new float[(i == 0 ? inputs : widths[i - 1]) * widths[i]];
      float[] bias = new float[widths[i]];
      flat.get(weights).get(bias);
      builder.dense(weights, bias, Activation.parse(activations[i]));
    }
    return builder.build();
  }
}
