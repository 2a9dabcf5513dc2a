package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertRefused;
import static io.lanewise.train.Fixtures.assertSameBits;
import static io.lanewise.train.Fixtures.assertWeights;
import static io.lanewise.train.Fixtures.normal;
import static io.lanewise.train.Fixtures.parameters;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.train.History.Stop;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NeuronsTest {
  private static final float[] CORNERS = {0, 0, 0, 1, 1, 0, 1, 1};
  private static final float[] AND = {-1, -1, -1, 1};
  private static final float[] OR = {-1, 1, 1, 1};
  private static final float[] NAND = {1, 1, 1, -1};
  private static final float[] XOR = {-1, 1, 1, -1};

  private static List<ThresholdUnits.Builder<?>> bothKinds(int inputs) {
    return List.of(Adaline.builder(inputs), Perceptron.builder(inputs));
  }

  @Test
  void theFormalNeuronFiresFromZeroUp() {
    Neuron and = Neuron.of(new float[] {1, 1}, -2, Activation.STEP);
    assertEquals(-1, and.sum(0, 1));
    assertEquals(1, and.output(1, 1));
    assertArrayEquals(new float[] {0, 0, 0, 1}, and.network().predict(CORNERS));
    assertEquals(-1, Neuron.of(new float[] {1, 1}, -2, Activation.SIGN).output(0, 1));
    assertRefused(() -> and.output(1, 1, 1, 1), "4", "2");
  }

  @Test
  void adalinesFirstStepsFollowTheDeltaRule() {
    Adaline adaline =
        Adaline.builder(2).weights(new float[] {0.5f, -0.25f}, 0.25f).rate(0.25f).build();
    // s = 0.5 - 0.5 + 0.25 = 0.25 has the right sign, yet e = 0.75 moves the weights.
    assertArrayEquals(new float[] {0.25f}, adaline.sum(1, 2));
    assertArrayEquals(new float[] {1}, adaline.output(1, 2));
    adaline.step(new float[] {1, 2}, 1);
    assertArrayEquals(new float[] {0.6875f, 0.125f, 0.4375f}, parameters(adaline.network()));
    // s = -0.6875 + 0.125 + 0.4375 = -0.125, so e = -0.875 and η·e = -0.21875.
    adaline.step(new float[] {-1, 1}, -1);
    assertArrayEquals(new float[] {0.90625f, -0.09375f, 0.21875f}, parameters(adaline.network()));
  }

  @Test
  void thePerceptronMovesOnlyOnMistakes() {
    Perceptron perceptron =
        Perceptron.builder(2).weights(new float[] {0.5f, -0.25f}, 0.25f).rate(0.25f).build();
    perceptron.step(new float[] {1, 2}, 1);
    assertArrayEquals(new float[] {0.5f, -0.25f, 0.25f}, parameters(perceptron.network()));
    // y = 1 against d = -1, so e = -2 and η·e = -0.5.
    perceptron.step(new float[] {1, 2}, -1);
    assertArrayEquals(new float[] {0, -1.25f, -0.25f}, parameters(perceptron.network()));
  }

  @Test
  void adalineApproachesTheLeastSquaresSolution() {
    // The normal equations of AND give s = x1 + x2 - 1.5, which misses each target by 0.5.
    Adaline adaline = Adaline.builder(2).rate(0.005f).targetError(0).build();
    History history = adaline.fit(Dataset.of(CORNERS, AND, 4), 3000);
    assertFalse(history.converged());
    assertWeights(new double[] {1, 1, -1.5}, adaline.network(), 0.01, "least squares");
    assertEquals(0.125, history.epochs().get(2999).loss(), 0.003);

    Adaline content = Adaline.builder(2).targetError(0.13).build();
    assertEquals(Stop.TARGET_ERROR, content.fit(Dataset.of(CORNERS, AND, 4), 3000).stop());
  }

  @Test
  void bothLearnAndOrAndNand() {
    for (ThresholdUnits.Builder<?> builder : bothKinds(2)) {
      for (float[] gate : List.of(AND, OR, NAND)) {
        for (int seed = 0; seed < 10; seed++) {
          ThresholdUnits unit = builder.seed(seed).build();
          assertEquals(Stop.ALL_CORRECT, unit.fit(Dataset.of(CORNERS, gate, 4), 100).stop());
          assertArrayEquals(gate, unit.output(CORNERS));
        }
      }
    }
  }

  @Test
  void neitherConvergesOnXor() {
    for (ThresholdUnits.Builder<?> builder : bothKinds(2)) {
      History history = builder.build().fit(Dataset.of(CORNERS, XOR, 4), 200);
      assertFalse(history.converged());
      assertEquals(200, history.epochs().size());
    }
  }

  @ParameterizedTest
  @CsvSource({"online, 1", "offline, 4"})
  void aHiddenSigmoidLayerLearnsXor(String mode, float rate) {
    Network network =
        Network.builder(2)
            .dense(4, Activation.SIGMOID)
            .dense(1, Activation.SIGMOID)
            .seed(1)
            .build();
    float[] xor = {0, 1, 1, 0};
    Trainer trainer =
        Trainer.builder(network)
            .loss(Loss.SQUARED_ERROR)
            .optimizer(Optimizer.sgd(rate))
            .mode(Mode.parse(mode))
            .targetError(0.002)
            .build();
    assertTrue(trainer.fit(Dataset.of(CORNERS, xor, 4), 10_000).converged());
    assertArrayEquals(xor, trainer.network().predict(CORNERS), 0.13f);
  }

  @Test
  void severalClassesTakeOneUnitEachAtAnyScale() {
    for (float scale : new float[] {1, 1000}) {
      float[] inputs = normal(1, 90 * 3);
      int[] labels = IntStream.range(0, 90).map(row -> row % 3).toArray();
      for (int i = 0; i < inputs.length; i++) {
        inputs[i] = scale * (inputs[i] + (i % 3 == labels[i / 3] ? 8 : 0));
      }
      for (ThresholdUnits.Builder<?> builder : bothKinds(3)) {
        ThresholdUnits units = builder.units(3).build();
        assertTrue(units.fit(Dataset.ofClasses(inputs, labels, 3), 100).converged());
        for (int row = 0; row < 90; row++) {
          assertEquals(
              labels[row], units.classify(Arrays.copyOfRange(inputs, row * 3, row * 3 + 3)));
        }
      }
    }
  }

  @Test
  void unitsMayLearnUnrelatedGates() {
    float[] andOr = {-1, -1, -1, 1, -1, 1, 1, 1};
    Perceptron gates = Perceptron.builder(2).units(2).build();
    assertTrue(gates.fit(Dataset.of(CORNERS, andOr, 4), 100).converged());
    assertArrayEquals(andOr, gates.output(CORNERS));
  }

  @Test
  void aCheckpointGoesOnWithTheSameBits() {
    Dataset xor = Dataset.of(CORNERS, XOR, 4);
    Adaline whole = Adaline.builder(2).seed(3).build();
    whole.fit(xor, 5);
    TrainingState state = whole.state();
    Adaline resumed = Adaline.builder(2).resume(state).build();
    whole.fit(xor, 5);
    resumed.fit(xor, 5);
    assertSameBits(whole.network(), resumed.network());
    assertRefused(() -> Perceptron.builder(2).resume(state).build(), "squared-error");
  }

  @Test
  void otherTargetsAndTooHighARateAreErrors() {
    assertRefused(() -> Adaline.builder(2).build().step(new float[2], 2), "2.0", "-1");
    assertRefused(() -> Adaline.builder(2).build().step(new float[3], 1), "2", "3");
    Adaline hasty = Adaline.builder(2).rate(50).build();
    assertThrows(DivergenceException.class, () -> hasty.fit(Dataset.of(CORNERS, XOR, 4), 100));
  }
}
