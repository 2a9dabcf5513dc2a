package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertRefused;
import static io.lanewise.train.Fixtures.assertSameBits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.lanewise.Activation;
import io.lanewise.Network;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DescentTest {
  private static final Network LINE =
      Network.builder(2).dense(new float[] {1, 2}, new float[] {3}, Activation.IDENTITY).build();

  @Test
  void theGradientIsTheWeightedMeanWithoutDecay() {
    Descent descent = new Descent(LINE, Loss.SQUARED_ERROR, Optimizer.sgd(0.5f), 0.25f);
    float[] gradient = new float[3];
    // The errors are 4 and -4, and count as 3 to 1.
    double loss =
        descent.gradient(
            new float[] {1, 0, 0, 2}, new float[] {0, 11}, new float[] {3, 1}, 2, gradient);
    assertEquals(8, loss);
    assertArrayEquals(new float[] {3, -2, 2}, gradient);
    assertSameBits(LINE, descent.network());

    descent.apply(gradient);
    assertArrayEquals(new float[] {-0.625f, 2.75f, 1.625f}, Fixtures.parameters(descent.network()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sgd(0.1)", "adam(0.01)", "irprop(0.01)"})
  void bothHalvesMakeATrainersOfflineStep(String rule) {
    Network start = Fixtures.classifier(7, 19, 3);
    int rows = 700;
    float[] inputs = Fixtures.normal(1, rows * 7);
    float[] targets = Fixtures.oneHot(2, rows, 3);
    Optimizer optimizer = Optimizer.parse(rule);
    Descent descent = new Descent(start, Loss.CROSS_ENTROPY, optimizer, 0.01f);
    float[] gradient = new float[(int) start.parameters()];
    for (int step = 0; step < 4; step++) {
      descent.gradient(inputs, targets, null, rows, gradient);
      descent.apply(gradient);
    }
    TrainerBuilder whole = Trainer.builder(start).optimizer(optimizer).l2(0.01f).mode(Mode.OFFLINE);
    assertSameBits(Fixtures.fit(whole, Dataset.of(inputs, targets, rows), 4), descent.network());
  }

  @Test
  void badInputChangesNothing() {
    Descent descent = new Descent(LINE, Loss.SQUARED_ERROR, Optimizer.sgd(0.5f), 0);
    float[] one = {1};
    float[] gradient = new float[3];
    assertRefused(() -> descent.gradient(one, one, null, 1, gradient), "inputs", "need 2");
    assertRefused(
        () -> descent.gradient(new float[] {1, Float.NaN}, one, null, 1, gradient), "NaN");
    assertRefused(
        () -> descent.gradient(new float[2], one, new float[] {-1}, 1, gradient), "weight");
    assertRefused(() -> descent.apply(new float[4]), "3 parameters");
    assertThrows(DivergenceException.class, () -> descent.apply(new float[] {0, Float.NaN, 0}));
    assertSameBits(LINE, descent.network());
  }
}
