package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertRefused;
import static io.lanewise.train.Fixtures.classifier;
import static io.lanewise.train.Fixtures.noise;
import static io.lanewise.train.Fixtures.oneHot;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.lanewise.Network;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MetricsTest {
  @Test
  void severalClasses() {
    float[] outputs = {0.5f, 0.25f, 0.25f, 0.125f, 0.125f, 0.75f, 0, 0.5f, 0.5f, 0.25f, 0, 0.75f};
    float[] targets = {1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1};
    Metrics metrics = Metrics.of(outputs, targets, 4);
    assertEquals(0.75, metrics.accuracy());
    assertArrayEquals(new int[][] {{1, 0, 0}, {0, 1, 1}, {0, 0, 1}}, metrics.confusion());
    assertEquals(-Math.log(0.5 * 0.125 * 0.5 * 0.75) / 4, metrics.logLoss(), 1e-12);
    assertEquals((1 + 0.75 + 2.5 / 3) / 3, metrics.rocAuc(), 1e-12);
  }

  @Test
  void oneOutputForTwoClasses() {
    Metrics metrics =
        Metrics.of(new float[] {0.125f, 0.5f, 0.25f, 0.75f}, new float[] {0, 0, 1, 1}, 4);
    assertArrayEquals(new int[][] {{2, 0}, {1, 1}}, metrics.confusion());
    assertEquals(-Math.log(0.875 * 0.5 * 0.25 * 0.75) / 4, metrics.logLoss(), 1e-12);
    assertEquals(0.75, metrics.rocAuc());
    Metrics signs = Metrics.of(new float[] {-0.1f, 0, 0.2f}, new float[] {-1, 1, 1}, 3);
    assertEquals(1, signs.accuracy());
    assertRefused(signs::logLoss, "-0.1", "probabilities");
  }

  @Test
  void theAreaIsTheShareOfRightlyOrderedPairs() {
    Random random = new Random(1);
    for (int trial = 0; trial < 50; trial++) {
      int rows = 2 + random.nextInt(60);
      float[] targets = oneHot(trial, rows, 1);
      float[] scores = new float[rows];
      double won = 0;
      int pairs = 0;
      for (int i = 0; i < rows; i++) {
        scores[i] = random.nextInt(6) + targets[i];
        for (int j = 0; j < i; j++) {
          if (targets[i] != targets[j]) {
            won += (1 + Math.signum((scores[i] - scores[j]) * (targets[i] - targets[j]))) / 2;
            pairs++;
          }
        }
      }
      assertEquals(won / pairs, Metrics.of(scores, targets, rows).rocAuc(), 1e-12);
    }
  }

  @Test
  void edgeCasesHaveTheirStatedValues() {
    Metrics sure = Metrics.of(new float[] {0, 0}, new float[] {1, 1}, 2);
    assertEquals(23 * Math.log(2), sure.logLoss(), 1e-12);
    assertEquals(Double.NaN, sure.rocAuc());
    assertEquals(0, sure.r2());
    assertEquals(1, Metrics.of(new float[] {3, 3}, new float[] {3, 3}, 2).r2());
    assertRefused(() -> Metrics.of(new float[] {Float.NaN}, new float[1], 1), "NaN", "row 0");
    assertRefused(() -> Metrics.of(new float[4], new float[6], 2), "4", "6");
  }

  @Test
  void numbersFarFromZero() {
    float[] targets = {1e6f, 1, 1e6f + 2, 2, 1e6f + 4, 3};
    float[] outputs = {1e6f + 1, 1, 1e6f + 2, 2, 1e6f + 3, 4};
    Metrics metrics = Metrics.of(outputs, targets, 3);
    assertEquals(Math.sqrt(0.5), metrics.rmse(), 1e-12);
    assertEquals((0.75 + 0.5) / 2, metrics.r2(), 1e-12);
    assertRefused(metrics::accuracy, "row 0", "rmse");
  }

  @Test
  void severalLabelsAreScoredByColumn() {
    Metrics metrics = Metrics.of(new float[] {0.9f, 0.8f, 0.1f, 0.7f}, new float[] {1, 1, 0, 0}, 2);
    assertRefused(metrics::accuracy, "column");
    assertEquals(1, metrics.column(0).accuracy());
    assertEquals(0.5, metrics.column(1).accuracy());
    assertRefused(() -> metrics.column(2), "2");
  }

  @Test
  void aNetworkIsScoredOnTheRowsOfASelection() {
    Network network = classifier(2, 3);
    Dataset data = noise(network, 600, 1);
    Metrics whole = Metrics.of(network.predict(data.inputs), data.targets, 600);
    Dataset.Split split = data.split(0.5, 1);
    double first = Metrics.of(network, split.training()).logLoss();
    double second = Metrics.of(network, split.heldOut()).logLoss();
    assertEquals(whole.logLoss(), (first + second) / 2, 1e-6);
  }
}
