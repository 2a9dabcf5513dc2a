package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertRefused;
import static io.lanewise.train.Fixtures.assertSameBits;
import static io.lanewise.train.Fixtures.assertWeights;
import static io.lanewise.train.Fixtures.backends;
import static io.lanewise.train.Fixtures.classifier;
import static io.lanewise.train.Fixtures.doubles;
import static io.lanewise.train.Fixtures.fit;
import static io.lanewise.train.Fixtures.network;
import static io.lanewise.train.Fixtures.noise;
import static io.lanewise.train.Fixtures.normal;
import static io.lanewise.train.Fixtures.oneHot;
import static io.lanewise.train.Fixtures.parameters;
import static io.lanewise.train.Fixtures.plain;
import static io.lanewise.train.Fixtures.regressor;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Non-finite, huge and subnormal values. */
@Tag("kernels")
class ExtremeValuesTest {
  private static final float[] NOT_FINITE = {
    Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY
  };

  /** Saturating activations and Huber's loss could each turn an infinity into a finite number. */
  @ParameterizedTest
  @CsvSource({
    "sgd(0.1), tanh, 1",
    "sgd(0.1), relu, 1",
    "adam(0.1), sigmoid, 1",
    "sgd(0.1), sigmoid, 5",
    "adam(0.1), relu, 5",
    "adam(0.1), tanh, 1500"
  })
  void aBatchWithANonFiniteValueChangesNothing(String optimizer, String hidden, int rows) {
    Network network = network(Activation.parse(hidden), Activation.IDENTITY, 3, 2, 2);
    float[] inputs = normal(1, rows * 3);
    float[] targets = normal(2, rows * 2);
    for (Backend backend : backends()) {
      TrainerBuilder builder =
          Trainer.builder(network)
              .optimizer(Optimizer.parse(optimizer))
              .loss(Loss.huber(1))
              .backend(backend);
      Trainer clean = builder.build();
      Trainer tried = builder.build();
      for (float bad : NOT_FINITE) {
        for (float[] values : List.of(inputs, targets)) {
          for (int at : new int[] {0, values.length / 2, values.length - 1}) {
            float kept = values[at];
            values[at] = bad;
            assertRefused(() -> tried.step(inputs, targets, rows), Float.toString(bad));
            values[at] = kept;
          }
        }
        assertEquals(clean.step(inputs, targets, rows), tried.step(inputs, targets, rows));
      }
      assertSameBits(clean.network(), tried.network());
      assertEquals(3, tried.steps());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "sgd(1e3), identity, online",
    "sgd(1e3), identity, 8",
    "sgd(1e3), identity, offline",
    "sgd(1e3), softmax, 8",
    "adam(1e3), identity, 8",
    "adam(1e3), softmax, 8"
  })
  void inputsNearAThousandAtARateOfAThousandDiverge(String optimizer, String last, String mode) {
    Network network = network(Activation.RELU, Activation.parse(last), 4, 9, 2);
    float[] inputs = normal(3, 4 * 32);
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] += 1e3f;
    }
    Dataset data = Dataset.of(inputs, oneHot(4, 32, 2), 32);
    for (Backend backend : backends()) {
      Trainer trainer =
          Trainer.builder(network)
              .optimizer(Optimizer.parse(optimizer))
              .mode(Mode.parse(mode))
              .publishEvery(1)
              .backend(backend)
              .build();
      String message =
          assertThrows(DivergenceException.class, () -> trainer.fit(data, 50)).getMessage();
      assertTrue(message.contains("diverge"), message);
      assertFinite(parameters(trainer.network()));
      assertSameBits(trainer.published(), trainer.network());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sgd(0.1)",
        "sgd(1e30)",
        "momentum(1e9, 0.9)",
        "adam(0.1)",
        "adam(1e37)",
        "rmsprop(0.1)"
      })
  void hugeValuesGiveAFiniteUpdateOrAnErrorThatChangesNothing(String optimizer) {
    Network network = network(Activation.RELU, Activation.IDENTITY, 3, 5, 2);
    for (Backend backend : backends()) {
      for (float scale : new float[] {1, 1e5f, 1e10f, 1e15f, 1e19f, 1e25f, 5e37f}) {
        for (int rows : new int[] {1, 4}) {
          float[] inputs = scaled(normal(5, rows * 3), scale);
          Trainer trainer =
              Trainer.builder(network)
                  .optimizer(Optimizer.parse(optimizer))
                  .backend(backend)
                  .build();
          for (int step = 0; step < 4; step++) {
            TrainingState before = trainer.state();
            try {
              assertTrue(Double.isFinite(trainer.step(inputs, new float[rows * 2], rows)));
            } catch (DivergenceException e) {
              assertSameBits(before.latest(), trainer.network());
              assertArrayEquals(before.moments(), trainer.state().moments());
            }
            assertFinite(parameters(trainer.network()));
            Arrays.stream(trainer.state().moments()).forEach(ExtremeValuesTest::assertFinite);
          }
        }
      }
    }
  }

  @Test
  void clippingTamesAHugeGradientAndRefusesOneWhoseSquareOverflows() {
    Network line =
        Network.builder(2).dense(new float[2], new float[1], Activation.IDENTITY).build();
    for (Backend backend : backends()) {
      Trainer trainer = plain(line, 1).clipNorm(1).backend(backend).build();
      assertThrows(
          DivergenceException.class,
          () -> trainer.step(new float[] {3e24f, 4e24f}, new float[] {1}, 1));
      trainer.step(new float[] {3e17f, 4e17f}, new float[] {1}, 1);
      assertWeights(new double[] {0.6, 0.8, 0}, trainer.network(), 1e-6, backend.toString());
    }
  }

  @Test
  void subnormalInputsCountInBothDirections() {
    Network steep =
        Network.builder(1).dense(new float[] {0x1p127f}, new float[1], Activation.RELU).build();
    Network flat =
        Network.builder(1).dense(new float[1], new float[1], Activation.IDENTITY).build();
    for (Backend backend : backends()) {
      for (int rows : new int[] {1, 16}) {
        float[] inputs = new float[rows];
        float[] values = new float[rows];
        Arrays.fill(inputs, 0x1p-140f);
        steep.predictor(backend).predict(inputs, 0, values, 0, rows);
        assertEquals(0x1p-13f, values[rows - 1]);
        Arrays.fill(values, 0x1p40f);
        Trainer trainer = plain(flat, 1).backend(backend).build();
        trainer.step(inputs, values, rows);
        assertEquals(0x1p-100f, trainer.network().weights(0)[0]);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(floats = {1e-42f, 1e-20f, 1e20f, 1e38f})
  void onlyTheRatiosOfSampleWeightsMatter(float scale) {
    Network network = classifier(3, 4, 2);
    Dataset data = noise(network, 4, 6);
    float[] weights = {1, 2, 2, 1};
    Dataset extreme = data.withWeights(scaled(weights.clone(), scale));
    for (Mode mode : List.of(Mode.ONLINE, Mode.OFFLINE)) {
      TrainerBuilder builder = plain(network, 0.5f).mode(mode);
      double[] expected = doubles(parameters(fit(builder, data.withWeights(weights), 1)));
      assertWeights(expected, fit(builder, extreme, 1), 1e-6, mode.toString());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"momentum(0.1, 0.5)", "adam(0.1, 0.5, 0.5, 1e-8)", "rmsprop(0.1, 0.5, 1e-8)"})
  void idleMomentsNeverBecomeSubnormal(String optimizer) {
    Trainer trainer =
        Trainer.builder(regressor(2, 1)).optimizer(Optimizer.parse(optimizer)).build();
    trainer.step(new float[] {1, 1}, new float[] {3}, 1);
    for (int step = 0; step < 160; step++) {
      trainer.step(new float[] {1, 0}, new float[] {step % 2}, 1);
      for (float[] moment : trainer.state().moments()) {
        assertTrue(moment[1] == 0 || Math.abs(moment[1]) >= Float.MIN_NORMAL, "step " + step);
      }
    }
  }

  private static float[] scaled(float[] values, float scale) {
    for (int i = 0; i < values.length; i++) {
      values[i] *= scale;
    }
    return values;
  }

  private static void assertFinite(float[] values) {
    assertTrue(Arrays.stream(doubles(values)).allMatch(Double::isFinite), Arrays.toString(values));
  }
}
