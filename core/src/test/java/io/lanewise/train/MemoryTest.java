package io.lanewise.train;

import static io.lanewise.Garbage.assertSettlesAt;
import static io.lanewise.train.Fixtures.assertWeights;
import static io.lanewise.train.Fixtures.backends;
import static io.lanewise.train.Fixtures.network;
import static io.lanewise.train.Fixtures.noise;
import static io.lanewise.train.Fixtures.normal;
import static io.lanewise.train.Fixtures.plain;
import static io.lanewise.train.Fixtures.regressor;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryTest {
  @Tag("kernels")
  @ParameterizedTest
  @CsvSource({"1, false", "1, true", "13, false", "13, true"})
  void aWarmStepAllocatesNothing(int rows, boolean extras) {
    Network network = network(Activation.RELU, Activation.SOFTMAX, 9, 20, 3);
    Dataset data = noise(network, rows, 1);
    for (Backend backend : backends()) {
      TrainerBuilder builder = plain(network, 1e-4f).backend(backend);
      if (extras) {
        builder.optimizer(Optimizer.adamW(1e-4f, 0.01f)).classWeights(1, 2, 3);
        builder.dropout(0.1f).clipNorm(0.5f).l2(1e-4f);
      }
      Trainer trainer = builder.build();
      assertSettlesAt(
          0,
          () -> {
            for (int i = 0; i < 200; i++) {
              trainer.step(data.inputs, data.targets, rows);
            }
          });
    }
  }

  @Test
  void offlineModeIsAccurateAndSmallOverMillionsOfRows() {
    int distinct = 1000;
    int rows = 3_000_000;
    float[] inputs = Arrays.copyOf(normal(1, 2 * distinct), 2 * rows);
    float[] targets = new float[rows];
    for (int i = 2 * distinct; i < inputs.length; i++) {
      inputs[i] = inputs[i - 2 * distinct];
    }
    // Errors of one sign are what makes a plain float sum drift.
    Arrays.fill(targets, 3.3f);
    Dataset data = Dataset.of(inputs, targets, rows);
    Network network = regressor(2, 3, 1);
    Oracle oracle = new Oracle(network, Loss.SQUARED_ERROR);
    double loss = oracle.loss(inputs, targets, 0, distinct);
    oracle.descend(oracle.gradient(inputs, targets, 0, distinct), 0.25);
    for (Backend backend : backends()) {
      TrainerBuilder builder =
          Trainer.builder(network)
              .optimizer(Optimizer.sgd(0.25f))
              .mode(Mode.OFFLINE)
              .backend(backend);
      assertSettlesAt(
          1 << 20,
          () -> {
            Trainer trainer = builder.build();
            assertEquals(loss, trainer.fit(data, 1).epochs().get(0).loss(), 1e-6 * loss);
            assertWeights(oracle.parameters, trainer.network(), 2e-6, backend.toString());
          });
    }
  }

  @Test
  @SuppressWarnings("UnusedVariable") // The assignment drops the test's own reference.
  void aTrainerDoesNotKeepTheDataOfAFinishedFit() {
    Trainer trainer =
        Trainer.builder(Network.builder(2).dense(1, Activation.IDENTITY).build()).build();
    float[] inputs = {0, 1, 2, 3};
    WeakReference<float[]> watched = new WeakReference<>(inputs);
    trainer.fit(Dataset.of(inputs, new float[] {1, 2}, 2), 1);
    inputs = null;
    System.gc();
    assertNull(watched.get());
    assertEquals(1, trainer.epochs());
  }
}
