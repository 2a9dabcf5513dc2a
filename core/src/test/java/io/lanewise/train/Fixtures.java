package io.lanewise.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** Seeded networks and rows, and the comparisons that the training tests share. */
final class Fixtures {
  private Fixtures() {}

  /** The scalar back end, and the vector one where this JVM has it. */
  static List<Backend> backends() {
    return Backend.active() == Backend.VECTOR
        ? List.of(Backend.SCALAR, Backend.VECTOR)
        : List.of(Backend.SCALAR);
  }

  /** Random weights and, unlike a fresh network's, random biases. */
  static Network network(Activation hidden, Activation last, int... widths) {
    Random random = new Random(widths[0]);
    Network.Builder builder = Network.builder(widths[0]);
    for (int i = 1; i < widths.length; i++) {
      builder.dense(
          normal(random, widths[i] * widths[i - 1], 1 / Math.sqrt(widths[i - 1])),
          normal(random, widths[i], 0.3),
          i == widths.length - 1 ? last : hidden);
    }
    return builder.build();
  }

  static Network classifier(int... widths) {
    return network(Activation.TANH, Activation.SOFTMAX, widths);
  }

  static Network regressor(int... widths) {
    return network(Activation.TANH, Activation.IDENTITY, widths);
  }

  static float[] normal(long seed, int count) {
    return normal(new Random(seed), count, 1);
  }

  private static float[] normal(Random random, int count, double deviation) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) (random.nextGaussian() * deviation);
    }
    return values;
  }

  /** A random class a row; a single column is 0 or 1. */
  static float[] oneHot(long seed, int rows, int width) {
    Random random = new Random(seed);
    float[] targets = new float[rows * width];
    for (int row = 0; row < rows; row++) {
      targets[row * width + random.nextInt(width)] = width > 1 ? 1 : random.nextInt(2);
    }
    return targets;
  }

  /** Random rows with random classes, which a network can only memorise. */
  static Dataset noise(Network network, int rows, long seed) {
    return Dataset.of(
        normal(seed, rows * network.inputs()), oneHot(seed + 1, rows, network.outputs()), rows);
  }

  /** Plain gradient descent on the rows in their order. */
  static TrainerBuilder plain(Network network, float rate) {
    return Trainer.builder(network).optimizer(Optimizer.sgd(rate)).shuffle(false);
  }

  static Network fit(TrainerBuilder builder, Dataset data, int epochs) {
    Trainer trainer = builder.build();
    trainer.fit(data, epochs);
    return trainer.network();
  }

  static float[] parameters(Network network) {
    FloatBuffer all = FloatBuffer.allocate((int) network.parameters());
    for (int layer = 0; layer < network.layers(); layer++) {
      all.put(network.weights(layer)).put(network.bias(layer));
    }
    return all.array();
  }

  static double[] doubles(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }

  static void assertSameBits(Network expected, Network actual) {
    assertArrayEquals(parameters(expected), parameters(actual));
  }

  static void assertWeights(double[] expected, Network actual, double tolerance, String what) {
    assertArrayEquals(expected, doubles(parameters(actual)), tolerance, what);
  }

  static void assertRefused(Executable call, String... fragments) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    for (String fragment : fragments) {
      assertTrue(message.contains(fragment), "'" + fragment + "' is not in: " + message);
    }
  }
}
