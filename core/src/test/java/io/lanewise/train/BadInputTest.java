package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertRefused;
import static io.lanewise.train.Fixtures.assertSameBits;
import static io.lanewise.train.Fixtures.classifier;
import static io.lanewise.train.Fixtures.doubles;
import static io.lanewise.train.Fixtures.fit;
import static io.lanewise.train.Fixtures.network;
import static io.lanewise.train.Fixtures.noise;
import static io.lanewise.train.Fixtures.normal;
import static io.lanewise.train.Fixtures.regressor;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Network;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Nothing here may give a silent wrong answer. */
class BadInputTest {
  private final Network network = classifier(3, 5, 4);
  private final Dataset data = noise(network, 8, 1);

  private TrainerBuilder builder() {
    return Trainer.builder(network);
  }

  @Test
  void wrongSizesAreNamed() {
    Trainer trainer = builder().build();
    assertRefused(() -> trainer.step(new float[5], new float[8], 2), "inputs", "5", "6");
    assertRefused(() -> trainer.step(new float[8], new float[8], 2), "inputs", "8", "6");
    assertRefused(() -> trainer.step(new float[6], new float[2], 2), "targets", "2", "8");
    assertRefused(() -> trainer.step(new float[6], new float[12], 2), "targets", "12", "8");
    assertRefused(() -> trainer.step(new float[0], new float[0], 0), "rows", "0");
    assertRefused(() -> trainer.step(data.inputs, data.targets, new float[7], 8), "7", "8");
    assertRefused(() -> trainer.fit(Dataset.of(new float[4], new float[4], 1), 1), "3", "4");
    assertRefused(() -> trainer.fit(Dataset.of(new float[3], new float[1], 1), 1), "ofClasses");
    assertRefused(() -> trainer.fit(data, -1), "-1");
  }

  @Test
  void settingsOutOfRangeAreNamed() {
    assertRefused(() -> builder().dropout(1).build(), "dropout", "1.0");
    assertRefused(() -> builder().l2(Float.NaN).build(), "L2", "NaN");
    assertRefused(() -> builder().clipNorm(-1).build(), "clipping", "-1");
    assertRefused(() -> builder().validation(20).build(), "validation", "20");
    assertRefused(() -> builder().classWeights(1, 2).build(), "2 class weights", "4 classes");
    assertRefused(() -> builder().classWeights(0, 0, 0, 0).build().fit(data, 1), "weight 0");
    assertRefused(
        () -> builder().optimizer(Optimizer.irprop()).mode(Mode.ONLINE).build(), "offline");
    assertRefused(() -> Mode.miniBatch(0), "batch", "0");
    assertRefused(() -> Mode.parse("all"), "'all'", "offline");
    assertRefused(() -> Schedule.step(3, 0), "factor", "0");
    assertRefused(() -> Schedule.parse("linear(3, 1)"), "linear", "cosine");
  }

  @Test
  void targetsThatDoNotSuitTheLossAreRefused() {
    Trainer trainer = builder().build();
    assertRefused(
        () -> trainer.step(new float[3], new float[] {1, -1, -1, -1}, 1), "-1.0", "0 to 1");
    Dataset twoLabels = Dataset.of(new float[3], new float[] {1, 1, 0, 0}, 1);
    assertRefused(() -> trainer.fit(twoLabels, 1), "sum to 2", "sigmoid");
    assertRefused(() -> builder().validation(twoLabels).build(), "sum to 2");
    Network labeller = network(Activation.TANH, Activation.SIGMOID, 3, 4);
    Trainer weighted = Trainer.builder(labeller).classWeights(1, 2, 3, 4).build();
    assertRefused(() -> weighted.fit(twoLabels, 1), "class weights", "sample weights");
  }

  @Test
  void sizesWhoseProductsOverflowAreRefused() {
    // 2^30 rows of 4 values wrap to 0, and one more row wraps to exactly 4.
    int rows = (1 << 30) + 1;
    Network square = regressor(4, 4);
    float[] four = new float[4];
    assertRefused(() -> Trainer.builder(square).build().step(four, four, rows), "4294967300");
    assertRefused(() -> Dataset.of(four, 4, four, 4, rows), "4294967300");
    assertRefused(() -> Dataset.ofClasses(four, new int[4], rows), "4294967300");
    assertRefused(() -> square.predictor().predict(four, 0, new float[4], 0, rows), "1073741825");
    assertRefused(() -> square.predictor().predict(four, Integer.MAX_VALUE, new float[4], 0, 1));
    assertRefused(() -> Network.builder(65536).dense(65536, Activation.RELU).build(), "65536");
    assertRefused(() -> Adaline.builder(65536).units(65536).build(), "4294967296");
    assertRefused(() -> regressor(1, 65536).predict(new float[65536]), "65536");
  }

  @Test
  void overlappingArraysGiveTheRightOutputsOrAnError() {
    for (Network shape : List.of(regressor(4, 4), regressor(2, 9, 7), regressor(7, 9, 2))) {
      for (int rows : new int[] {1, 3, 700}) {
        for (int shift : new int[] {-3, 0, 1, 5}) {
          float[] shared = normal(2, 8 * rows + 16);
          float[] expected =
              shape.predict(Arrays.copyOfRange(shared, 3, 3 + rows * shape.inputs()));
          try {
            shape.predictor().predict(shared, 3, shared, 3 + shift, rows);
          } catch (IllegalArgumentException e) {
            assertTrue(e.getMessage().contains("overlap"), e.getMessage());
            continue;
          }
          assertArrayEquals(
              expected, Arrays.copyOfRange(shared, 3 + shift, 3 + shift + expected.length));
        }
      }
    }
  }

  @Test
  void anAutoencoderMayUseOneArrayForInputsAndTargets() {
    float[] rows = normal(3, 40);
    TrainerBuilder builder = Trainer.builder(regressor(4, 2, 4));
    assertSameBits(
        fit(builder, Dataset.of(normal(3, 40), normal(3, 40), 10), 2),
        fit(builder, Dataset.of(rows, rows, 10), 2));
    assertArrayEquals(normal(3, 40), rows);
  }

  @Test
  void anUpdateWithOneClassOnlyKeepsFourFiniteOutputs() {
    Trainer trainer = builder().build();
    trainer.fit(data, 3);
    trainer.step(normal(4, 6), new float[] {0, 1, 0, 0, 0, 1, 0, 0}, 2);
    float[] outputs = trainer.network().predict(normal(5, 3));
    assertEquals(4, outputs.length);
    assertEquals(1, Arrays.stream(doubles(outputs)).sum(), 1e-6);
  }
}
