package io.lanewise.benchmarks;

import static java.util.stream.Collectors.joining;

import io.lanewise.Activation;
import io.lanewise.Network;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A perceptron's shape, from the input width to the output width. */
record Workload(List<Integer> widths, Activation hidden) {
  private static final Map<String, String> NAMED =
      Map.of(
          "tiny", "16-32-32-1:tanh",
          "sigmoid", "64-32-10:sigmoid",
          "ranker", "136-128-64-1",
          "image", "784-128-10",
          "policy", "48-512-256-128-12:elu",
          "wide", "1024-1024-1024-10");

  /** Reads a name such as {@code tiny}, or {@code 16-32-1:tanh}; ReLU is the default. */
  static Workload parse(String text) {
    String[] parts = NAMED.getOrDefault(text, text).split(":", 2);
    return new Workload(
        Arrays.stream(parts[0].split("-")).map(Integer::valueOf).toList(),
        parts.length == 1 ? Activation.RELU : Activation.parse(parts[1]));
  }

  int inputs() {
    return widths.get(0);
  }

  int outputs() {
    return widths.getLast();
  }

  /** The multiplications and additions of one row's forward pass, zeros included. */
  double flops() {
    double flops = 0;
    for (int layer = 1; layer < widths.size(); layer++) {
      flops += 2.0 * widths.get(layer - 1) * widths.get(layer);
    }
    return flops;
  }

  /** The same for a training step: three products a layer, less the first input gradient. */
  double trainingFlops() {
    return 3 * flops() - 2.0 * inputs() * widths.get(1);
  }

  /** Seeded weights, with biases that are not zero so that no engine can leave them out. */
  Network network(Activation output) {
    Random random = new Random(42);
    var builder = Network.builder(inputs());
    for (int layer = 1; layer < widths.size(); layer++) {
      int inputs = widths.get(layer - 1);
      int outputs = widths.get(layer);
      builder =
          builder.dense(
              Rows.uniform(random, inputs * outputs, Math.sqrt(6.0 / (inputs + outputs))),
              Rows.uniform(random, outputs, 0.05),
              layer == widths.size() - 1 ? output : hidden);
    }
    return builder.build();
  }

  @Override
  public String toString() {
    String shape = widths.stream().map(String::valueOf).collect(joining("-"));
    return hidden.equals(Activation.RELU) ? shape : shape + ":" + hidden;
  }
}
