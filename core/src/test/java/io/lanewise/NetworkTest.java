package io.lanewise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.spi.Step;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class NetworkTest {
  private static void assertRefused(Executable call, String... named) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    for (String part : named) {
      assertTrue(message.contains(part), message);
    }
  }

  @Test
  void weightsComeBackInTheLayoutTheyWereGivenIn() {
    float[] weights = Samples.normal(new Random(1), 7 * 300, 0);
    float[] bias = Samples.normal(new Random(2), 300, 0);
    float[] given = weights.clone();
    Network network = Network.builder(7).dense(given, bias, Activation.TANH).build();
    given[0] = 99;
    network.weights(0)[1] = 99;
    assertArrayEquals(weights, network.weights(0));
    assertArrayEquals(bias, network.bias(0));
    assertEquals(8 * 300, network.parameters());
  }

  @Test
  void initialWeightsFollowTheSeedAndSuitTheActivation() {
    Network.Builder builder =
        Network.builder(200).dense(100, Activation.RELU).dense(300, Activation.TANH);
    Network network = builder.seed(7).build();
    assertArrayEquals(network.weights(1), builder.seed(7).build().weights(1));
    assertFalse(Arrays.equals(network.weights(1), builder.seed(8).build().weights(1)));
    double[] variances = {2.0 / 200, 2.0 / (100 + 300)};
    for (int layer = 0; layer < 2; layer++) {
      double squares = 0;
      for (float weight : network.weights(layer)) {
        squares += weight * weight;
      }
      assertEquals(1, squares / network.weights(layer).length / variances[layer], 0.03);
    }
  }

  @Test
  void branchesKeepTheirOwnValues() {
    Step twice = Step.Dense.of(0, new float[] {2}, new float[1], Activation.IDENTITY);
    Step thrice = Step.Dense.of(1, new float[] {3}, new float[1], Activation.IDENTITY);
    Network network =
        Network.of(1, List.of(twice, thrice, new Step.Activate(1, 1, Activation.RELU)));
    assertArrayEquals(new float[] {2, 0}, network.predict(new float[] {1, -1}));
    assertFalse(network.isChain());
  }

  @Test
  void anyRunOfOutputsGivesItsOwnWeights() {
    Random random = new Random(5);
    int inputs = 7;
    int outputs = 75;
    float[] weights = new float[inputs * outputs];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = i;
    }
    Step.Dense layer = Step.Dense.of(0, weights, new float[outputs], Activation.RELU);
    for (int trial = 0; trial < 200; trial++) {
      int first = random.nextInt(outputs + 1);
      int count = random.nextInt(outputs - first + 1);
      float[] part = new float[count * inputs];
      layer.copyWeights(first, count, part);
      assertArrayEquals(
          Arrays.copyOfRange(weights, first * inputs, (first + count) * inputs), part);
    }
    assertThrows(IndexOutOfBoundsException.class, () -> layer.copyWeights(70, 6, weights));
    assertThrows(IndexOutOfBoundsException.class, () -> layer.copyWeights(0, 2, new float[13]));
  }

  @Test
  void badNetworksAreRefusedWithTheirNumbers() {
    assertRefused(
        () -> Network.builder(64).dense(new float[120], new float[2], Activation.RELU),
        "64",
        "120",
        "128");
    assertRefused(
        () -> Network.builder(1).dense(new float[] {Float.NaN}, new float[1], Activation.RELU),
        "NaN",
        "layer 0");
    assertRefused(
        () -> Network.builder(1).dense(new float[1], new float[] {1 / 0f}, Activation.RELU),
        "bias",
        "Infinity");
    assertRefused(() -> Network.builder(-3), "-3");
    assertRefused(() -> Network.builder(2).dense(0, Activation.RELU), "0");
    assertRefused(() -> Network.builder(2).build(), "no layers");
    assertRefused(() -> Network.builder(65_536).dense(65_536, Activation.RELU), "65536");
    assertRefused(
        () -> Network.of(2, List.of(new Step.Activate(1, 2, Activation.RELU))), "value 1");
    assertRefused(() -> Network.of(2, List.of(new Step.Activate(0, 3, Activation.RELU))), "3", "2");
  }

  @Test
  void badCallsAreRefusedWithTheirNumbers() {
    Network network = Network.builder(4).dense(2, Activation.RELU).build();
    Predictor predictor = network.predictor();
    float[] ten = new float[10];
    assertEquals(0, network.predict(new float[0]).length);
    assertRefused(() -> network.predict(ten), "10", "4");
    assertRefused(() -> predictor.predict(ten, 3, new float[4], 0, 2), "input", "10", "offset 3");
    assertRefused(() -> predictor.predict(ten, 0, new float[3], 0, 2), "output", "3");
    assertRefused(() -> predictor.predict(ten, 0, new float[4], 0, -1), "-1");
    assertRefused(() -> predictor.predict(ten, 0, new float[4], 0, 1 << 30), "4294967296");
    assertRefused(() -> predictor.predict(ten, 0, ten, 3, 1), "overlaps");
    assertRefused(
        () -> predictor.predictSparse(new int[] {1, 1}, ten, 0, 2, new float[2], 0), "ascend");
    assertRefused(() -> predictor.predictSparse(new int[] {4}, ten, 0, 1, new float[2], 0), "is 4");
    assertRefused(() -> network.predictor(Backend.SCALAR, 0), "threads");
  }
}
