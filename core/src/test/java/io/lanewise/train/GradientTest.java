package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertWeights;
import static io.lanewise.train.Fixtures.backends;
import static io.lanewise.train.Fixtures.classifier;
import static io.lanewise.train.Fixtures.network;
import static io.lanewise.train.Fixtures.noise;
import static io.lanewise.train.Fixtures.normal;
import static io.lanewise.train.Fixtures.oneHot;
import static io.lanewise.train.Fixtures.plain;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One step of plain descent at rate 1 lays the gradient bare. */
@Tag("kernels")
class GradientTest {
  private static final int[] ROWS = {1, 2, 7, 19};

  @ParameterizedTest
  @ValueSource(
      strings = {
        "identity",
        "sigmoid",
        "tanh",
        "relu",
        "leaky-relu(0.1)",
        "elu",
        "elu(0.5)",
        "selu",
        "silu",
        "gelu",
        "gelu-tanh",
        "softplus",
        "softmax"
      })
  void eachActivationMatchesFiniteDifferences(String name) {
    Activation activation = Activation.parse(name);
    Network network = network(activation, activation, 3, 17, 5, 3);
    for (int rows : ROWS) {
      assertGradient(network, Loss.SQUARED_ERROR, normal(2, rows * 3), rows);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "squared-error, identity, 1",
    "squared-error, identity, 19",
    "huber(0.5), identity, 1",
    "huber(0.5), tanh, 19",
    "cross-entropy, sigmoid, 1",
    "cross-entropy, sigmoid, 19",
    "cross-entropy, softmax, 2",
    "cross-entropy, softmax, 19"
  })
  void eachLossMatchesFiniteDifferences(String loss, String last, int outputs) {
    Network network = network(Activation.TANH, Activation.parse(last), 5, 7, outputs);
    for (int rows : ROWS) {
      assertGradient(network, Loss.parse(loss), oneHot(3, rows, outputs), rows);
    }
  }

  @Test
  void crossEntropyTakesSoftTargetsAndSeveralLabels() {
    float[] shares = {0.25f, 0.5f, 0.25f, 0, 0.875f, 0.125f};
    assertGradient(classifier(4, 5, 3), Loss.CROSS_ENTROPY, shares, 2);
    Network labeller = network(Activation.TANH, Activation.SIGMOID, 4, 5, 3);
    assertGradient(labeller, Loss.CROSS_ENTROPY, new float[] {1, 1, 0, 0, 0, 0.5f}, 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sigmoid", "softmax"})
  void crossEntropyIsExactAtLargeLogits(String last) {
    Network network =
        Network.builder(1)
            .dense(new float[] {1000, -1000}, new float[2], Activation.parse(last))
            .build();
    for (Backend backend : backends()) {
      Trainer trainer = plain(network, 1).loss(Loss.CROSS_ENTROPY).backend(backend).build();
      assertEquals(2000, trainer.step(new float[] {1}, new float[] {0, 1}, 1), 1e-3);
      assertWeights(new double[] {999, -999, -1, 1}, trainer.network(), 1e-6, last);
    }
  }

  @Test
  void randomShapesMatchBackpropagationInDoubles() {
    Random random = new Random(4);
    for (int trial = 0; trial < 24; trial++) {
      int[] widths = random.ints(2 + random.nextInt(3), 1, 72).toArray();
      assertRandomStep(random, widths, trial % 4 == 0 ? 1 : 1 + random.nextInt(40));
    }
  }

  @ParameterizedTest
  @CsvSource({"531, 1", "531, 9", "21, 257", "21, 511", "21, 513", "21, 1027"})
  void longRowsAndLongBatchesMatchToo(int width, int rows) {
    assertRandomStep(new Random(rows), new int[] {width, 67, width, 3}, rows);
  }

  private static void assertRandomStep(Random random, int[] widths, int rows) {
    Activation hidden = random.nextBoolean() ? Activation.RELU : Activation.TANH;
    Network network = network(hidden, Activation.IDENTITY, widths);
    float[] inputs = normal(random.nextLong(), rows * network.inputs());
    // Rows that are mostly zeros may take a path of their own.
    int zeros = random.nextInt(5);
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] *= random.nextInt(5) < zeros ? 0 : 1;
    }
    float[] targets = normal(random.nextLong(), rows * network.outputs());
    Oracle oracle = new Oracle(network, Loss.SQUARED_ERROR);
    oracle.descend(oracle.gradient(inputs, targets, 0, rows), 0.125);
    for (Backend backend : backends()) {
      Trainer trainer = plain(network, 0.125f).backend(backend).build();
      trainer.step(inputs, targets, rows);
      String what = backend + " " + network + ", " + rows + " rows";
      assertWeights(oracle.parameters, trainer.network(), 5e-6, what);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"online", "8", "offline"})
  void eachModeFollowsTheOracleOverEpochs(String name) {
    int rows = 21;
    Mode mode = Mode.parse(name);
    Network network = classifier(6, 9, 4);
    Dataset data = noise(network, rows, 5);
    for (Backend backend : backends()) {
      Trainer trainer = plain(network, 0.125f).mode(mode).backend(backend).build();
      Oracle oracle = new Oracle(network, Loss.CROSS_ENTROPY);
      for (Epoch epoch : trainer.fit(data, 3).epochs()) {
        double loss = 0;
        for (int from = 0; from < rows; from += mode.batchRows()) {
          int to = from + Math.min(mode.batchRows(), rows - from);
          loss += oracle.loss(data.inputs, data.targets, from, to) * (to - from) / rows;
          oracle.descend(oracle.gradient(data.inputs, data.targets, from, to), 0.125);
        }
        assertEquals(loss, epoch.loss(), 1e-5);
      }
      assertWeights(oracle.parameters, trainer.network(), 1e-5, backend.toString());
      assertEquals(oracle.loss(data.inputs, data.targets, 0, rows), trainer.loss(data), 1e-5);
    }
  }

  private static void assertGradient(Network network, Loss loss, float[] targets, int rows) {
    float[] inputs = normal(1, rows * network.inputs());
    Oracle oracle = new Oracle(network, loss);
    double before = oracle.loss(inputs, targets, 0, rows);
    oracle.descend(oracle.differences(inputs, targets, rows), 1);
    for (Backend backend : backends()) {
      String what = backend + ", " + rows + " rows";
      Trainer trainer = plain(network, 1).loss(loss).backend(backend).build();
      assertEquals(before, trainer.step(inputs, targets, rows), 1e-5 * (1 + before), what);
      assertWeights(oracle.parameters, trainer.network(), 1e-5, what);
    }
  }
}
