package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertSameBits;
import static io.lanewise.train.Fixtures.classifier;
import static io.lanewise.train.Fixtures.fit;
import static io.lanewise.train.Fixtures.network;
import static io.lanewise.train.Fixtures.noise;
import static io.lanewise.train.Fixtures.parameters;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same seed gives the same model. */
@Tag("kernels")
class SameBitsTest {
  private static TrainerBuilder everything(Network network) {
    return Trainer.builder(network)
        .optimizer(Optimizer.adamW(0.01f, 0.1f))
        .dropout(0.1f)
        .clipNorm(0.5f)
        .seed(7);
  }

  @ParameterizedTest
  @CsvSource({
    "sgd(0.05), online, sigmoid",
    "adam(0.01), online, relu",
    "sgd(0.05), 7, relu",
    "'nesterov(0.01, 0.9)', 16, gelu",
    "rmsprop(0.01), 5, elu",
    "adam(0.01), 33, tanh",
    "irprop(0.01), offline, silu"
  })
  void onBothBackEnds(String optimizer, String mode, String hidden) {
    assumeTrue(Backend.active() == Backend.VECTOR && Backend.hasFma());
    Network network = network(Activation.parse(hidden), Activation.SOFTMAX, 19, 35, 9, 5);
    Dataset data = noise(network, 50, 1);
    for (TrainerBuilder builder : List.of(Trainer.builder(network), everything(network))) {
      builder.optimizer(Optimizer.parse(optimizer)).mode(Mode.parse(mode));
      Trainer scalar = builder.backend(Backend.SCALAR).build();
      Trainer vector = builder.backend(Backend.VECTOR).build();
      assertEquals(
          scalar.fit(data, 2).epochs().get(1).loss(), vector.fit(data, 2).epochs().get(1).loss());
      assertSameBits(scalar.network(), vector.network());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {70, 256, 550})
  void whetherOrNotZerosAreSkipped(int batch) {
    assumeTrue(Backend.active() == Backend.VECTOR && Backend.hasFma());
    Network network = network(Activation.RELU, Activation.SOFTMAX, 260, 200, 70, 4);
    Dataset data = noise(network, Math.max(300, batch), 4);
    for (int i = 0; i < data.inputs.length; i++) {
      data.inputs[i] = data.inputs[i] > 0.5f ? data.inputs[i] : 0;
    }
    TrainerBuilder builder = Trainer.builder(network).dropout(0.5f).mode(Mode.miniBatch(batch));
    Network scalar = fit(builder.backend(Backend.SCALAR), data, 1);
    assertSameBits(scalar, fit(builder.backend(Backend.VECTOR), data, 1));
    assertSameBits(scalar, fit(builder.threads(2), data, 1));
    assertArrayEquals(
        Samples.predict(scalar, Backend.SCALAR, data.inputs), scalar.predict(data.inputs));
  }

  @ParameterizedTest
  @ValueSource(strings = {"250", "offline"})
  void atAnyThreadCount(String mode) {
    Network network = network(Activation.RELU, Activation.SOFTMAX, 150, 270, 70, 10);
    Dataset data = noise(network, 700, 2);
    ExecutorService pool = Executors.newFixedThreadPool(2);
    AtomicInteger tasks = new AtomicInteger();
    try {
      for (TrainerBuilder builder : List.of(Trainer.builder(network), everything(network))) {
        Network serial = fit(builder.mode(Mode.parse(mode)), data, 1);
        assertSameBits(serial, fit(builder.threads(2), data, 1));
        builder.executor(task -> {
          tasks.incrementAndGet();
          pool.execute(task);
        });
        assertSameBits(serial, fit(builder.threads(5), data, 1));
      }
    } finally {
      pool.shutdown();
    }
    assertTrue(tasks.get() > 0, "the work was large enough to be shared");
  }

  @ParameterizedTest
  @CsvSource({"softmax, 33", "softmax, online", "softmax, offline", "sigmoid, 250"})
  void fromLabelsOrFromTheirTargets(String output, String mode) {
    Network network = network(Activation.RELU, Activation.parse(output), 20, 300, 70, 18);
    int rows = 700;
    float[] inputs = noise(network, rows, 5).inputs;
    int[] labels = new Random(5).ints(rows, 0, 18).toArray();
    float[] targets = new float[rows * 18];
    float[] weights = new float[rows];
    for (int row = 0; row < rows; row++) {
      targets[row * 18 + labels[row]] = 1;
      weights[row] = 1 + row % 3;
    }
    Dataset labelled = Dataset.ofClasses(inputs, labels, 18).withWeights(weights);
    Arrays.fill(labels, 0); // The data set has its own.
    TrainerBuilder builder =
        Trainer.builder(network).mode(Mode.parse(mode)).validation(0.1).threads(2);
    Trainer first = builder.build();
    Trainer second = builder.build();
    Epoch expected =
        first.fit(Dataset.of(inputs, targets, rows).withWeights(weights), 1).epochs().get(0);
    Epoch actual = second.fit(labelled, 1).epochs().get(0);
    assertEquals(expected.loss(), actual.loss());
    assertEquals(expected.validationLoss(), actual.validationLoss());
    assertSameBits(first.network(), second.network());
  }

  /** An online trainer keeps transposed weights from step to step; a fresh one has none. */
  @ParameterizedTest
  @CsvSource({"sigmoid, 32, 10", "relu, 70, 35", "tanh, 7, 3", "relu, 16, 600"})
  void onlineAsFromAFreshTrainerForEachStep(String hidden, int first, int second) {
    Network expected = network(Activation.parse(hidden), Activation.SOFTMAX, 9, first, second, 5);
    Optimizer plain = Optimizer.sgd(0.05f);
    Trainer trainer = Trainer.builder(expected).optimizer(plain).build();
    for (int step = 0; step < 12; step++) {
      int rows = step % 5 == 3 ? 4 : 1;
      Dataset data = noise(expected, rows, step);
      Trainer fresh = Trainer.builder(expected).optimizer(plain).build();
      assertEquals(
          fresh.step(data.inputs, data.targets, rows),
          trainer.step(data.inputs, data.targets, rows));
      expected = fresh.network();
      assertSameBits(expected, trainer.network());
    }
  }

  @Test
  void afterAWarmUpButNotForAnotherSeed() {
    Network network = classifier(4, 6, 3);
    Dataset data = noise(network, 70, 3);
    Network cold = fit(everything(network), data, 2);
    Trainer warm = everything(network).build();
    warm.warmUp();
    assertEquals(0, warm.steps());
    warm.fit(data, 2);
    assertSameBits(cold, warm.network());
    assertFalse(
        Arrays.equals(
            parameters(fit(Trainer.builder(network).seed(1), data, 1)),
            parameters(fit(Trainer.builder(network).seed(2), data, 1))));
  }
}
