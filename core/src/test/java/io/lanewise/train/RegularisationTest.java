package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertWeights;
import static io.lanewise.train.Fixtures.backends;
import static io.lanewise.train.Fixtures.classifier;
import static io.lanewise.train.Fixtures.doubles;
import static io.lanewise.train.Fixtures.fit;
import static io.lanewise.train.Fixtures.network;
import static io.lanewise.train.Fixtures.noise;
import static io.lanewise.train.Fixtures.normal;
import static io.lanewise.train.Fixtures.parameters;
import static io.lanewise.train.Fixtures.plain;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Decay, clipping, dropout and the weights of rows and classes. */
@Tag("kernels")
class RegularisationTest {
  private final Network network = classifier(5, 9, 3);

  @ParameterizedTest
  @ValueSource(ints = {1, 11})
  void decayIsAddedAfterClipping(int rows) {
    Dataset data = noise(network, rows, 1);
    for (float limit : new float[] {0, 0.125f, 1000}) {
      Oracle oracle = new Oracle(network, Loss.CROSS_ENTROPY);
      double[] gradient = oracle.gradient(data.inputs, data.targets, 0, rows);
      double norm = Math.sqrt(Arrays.stream(gradient).map(g -> g * g).sum());
      double scale = limit == 0 ? 1 : Math.min(1, limit / norm);
      Arrays.setAll(gradient, i -> gradient[i] * scale + 0.25 * oracle.parameters[i]);
      oracle.descend(gradient, 0.5);
      for (Backend backend : backends()) {
        TrainerBuilder builder = plain(network, 0.5f).l2(0.25f).clipNorm(limit).backend(backend);
        assertWeights(oracle.parameters, fit(builder, data, 1), 2e-6, backend + " at " + limit);
      }
    }
  }

  @Test
  void sampleWeightsGiveTheGradientOfRepeatedRows() {
    Dataset data = noise(network, 6, 2);
    float[] weights = {3, 0, 1, 2, 5, 1};
    double[] expected = stepOnRepeatedRows(network, data, weights);
    for (Backend backend : backends()) {
      TrainerBuilder builder = plain(network, 1).backend(backend);
      assertWeights(expected, fit(builder, data.withWeights(weights), 1), 2e-6, "fit");
      Trainer trainer = builder.build();
      trainer.step(data.inputs, data.targets, weights, 6);
      assertWeights(expected, trainer.network(), 2e-6, "step");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void classWeightsAt99To1GiveTheGradientOfRepeatedRows(int outputs) {
    Network binary =
        network(
            Activation.TANH, outputs == 1 ? Activation.SIGMOID : Activation.SOFTMAX, 3, 5, outputs);
    int rare = 40;
    float[] targets = new float[100 * outputs];
    float[] repeats = new float[100];
    for (int row = 0; row < 100; row++) {
      targets[row * outputs] = row == rare ? 0 : 1;
      targets[row * outputs + outputs - 1] = row == rare ? 1 : 0;
      repeats[row] = row == rare ? 99 : 1;
    }
    Dataset data = Dataset.of(normal(3, 300), targets, 100);
    TrainerBuilder builder =
        plain(binary, 1).loss(Loss.CROSS_ENTROPY).mode(Mode.OFFLINE).classWeights(1, 99);
    double[] expected = stepOnRepeatedRows(binary, data, repeats);
    for (Backend backend : backends()) {
      assertWeights(expected, fit(builder.backend(backend), data, 1), 2e-6, backend.toString());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"online", "2", "offline"})
  void weightsPullTheFitToTheWeightedMeanInEveryMode(String mode) {
    Network constant = Network.builder(1).dense(1, Activation.IDENTITY).build();
    Dataset data =
        Dataset.of(new float[4], new float[] {0, 0, 1, 1}, 4).withWeights(new float[] {1, 0, 4, 5});
    TrainerBuilder builder =
        plain(constant, 0.05f).mode(Mode.parse(mode)).schedule(Schedule.cosine(300));
    assertEquals(0.9, fit(builder, data, 300).bias(0)[0], 2e-3);
  }

  @Test
  void theWeightOfASingleRowScalesItsStep() {
    Dataset row = noise(network, 1, 4);
    Trainer weighted = plain(network, 0.125f).build();
    weighted.step(row.inputs, row.targets, new float[] {4}, 1);
    double[] expected = doubles(parameters(fit(plain(network, 0.5f), row, 1)));
    assertWeights(expected, weighted.network(), 1e-6, "four times the rate");
  }

  /** With these weights a step shows, unit by unit, what dropout let through in both directions. */
  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void dropoutDropsItsShareAndScalesTheRest(int rows) {
    int units = 501;
    float[] ones = new float[units];
    Arrays.fill(ones, 1);
    float[] halves = new float[2 * units];
    Arrays.fill(halves, 0, units, 0.5f);
    Arrays.fill(halves, units, 2 * units, 0);
    Network wide =
        Network.builder(1)
            .dense(new float[units], ones, Activation.RELU)
            .dense(halves, new float[2], Activation.IDENTITY)
            .build();
    float[] targets = new float[2 * rows];
    Arrays.fill(targets, -1);
    for (Backend backend : backends()) {
      // Huber's loss makes every output's error exactly 1.
      Trainer trainer = plain(wide, 1).loss(Loss.huber(1)).dropout(0.2f).backend(backend).build();
      trainer.step(new float[rows], targets, rows);
      float[] outer = trainer.network().weights(1);
      float[] bias = trainer.network().bias(0);
      Set<Long> counts = new HashSet<>();
      double kept = 0;
      for (int unit = 0; unit < units; unit++) {
        double passed = -outer[units + unit];
        double times = passed * 0.8 * rows;
        assertEquals(Math.rint(times), times, 1e-4, "a kept value is scaled by 1 / 0.8");
        assertEquals(1 - 0.5 * passed, bias[unit], 1e-5, "the same mask holds backwards");
        counts.add(Math.round(times));
        kept += times / rows / units;
      }
      assertEquals(0.8, kept, 4 * Math.sqrt(0.16 / units / rows));
      assertTrue(counts.size() >= Math.min(rows + 1, 4), "each row has its own mask");
    }
  }

  @Test
  void dropoutChangesWithEachStepAndSeedButLeavesScoringAlone() {
    Dataset data = noise(network, 8, 5);
    TrainerBuilder builder = plain(network, 1e-20f).dropout(0.5f);
    Trainer trainer = builder.build();
    assertEquals(plain(network, 1).build().loss(data), trainer.loss(data));
    double first = trainer.step(data.inputs, data.targets, 8);
    assertNotEquals(first, trainer.step(data.inputs, data.targets, 8));
    assertEquals(first, builder.build().step(data.inputs, data.targets, 8));
    assertNotEquals(first, builder.seed(1).build().step(data.inputs, data.targets, 8));
  }

  private static double[] stepOnRepeatedRows(Network start, Dataset data, float[] repeats) {
    FloatBuffer inputs = FloatBuffer.allocate(1000);
    FloatBuffer targets = FloatBuffer.allocate(1000);
    for (int row = 0; row < repeats.length; row++) {
      for (int i = 0; i < repeats[row]; i++) {
        inputs.put(data.inputs, row * start.inputs(), start.inputs());
        targets.put(data.targets, row * start.outputs(), start.outputs());
      }
    }
    Oracle oracle = new Oracle(start, Loss.CROSS_ENTROPY);
    int rows = inputs.position() / start.inputs();
    oracle.descend(oracle.gradient(inputs.array(), targets.array(), 0, rows), 1);
    return oracle.parameters;
  }
}
