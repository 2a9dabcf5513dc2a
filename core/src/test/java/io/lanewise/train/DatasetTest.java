package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertRefused;
import static io.lanewise.train.Fixtures.assertSameBits;
import static io.lanewise.train.Fixtures.fit;
import static io.lanewise.train.Fixtures.normal;
import static io.lanewise.train.Fixtures.regressor;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DatasetTest {
  @Test
  void wrongSizesAndValuesAreNamed() {
    assertRefused(() -> Dataset.of(new float[0], new float[0], 0), "rows", "0");
    assertRefused(() -> Dataset.of(new float[7], new float[2], 2), "inputs", "7", "2 rows");
    assertRefused(() -> Dataset.of(new float[6], 3, new float[3], 2, 2), "targets", "3", "4");
    float[] holed = {1, 2, 3, 4, Float.NaN, 6};
    assertRefused(() -> Dataset.of(holed, new float[2], 2), "inputs", "NaN", "row 1, column 1");
    assertRefused(() -> Dataset.of(new float[3], holed, 3), "targets", "row 2, column 0");
    assertRefused(() -> Dataset.ofClasses(new float[2], new int[] {0, 3}, 3), "row 1", "label 3");
    Dataset data = Dataset.of(holed, 2, holed, 1, 2);
    assertRefused(() -> data.withWeights(new float[3]), "3", "2 rows");
    assertRefused(() -> data.withWeights(new float[] {1, -2}), "weight 1", "-2");
    assertRefused(() -> data.withWeights(new float[2]), "all 2");
    assertRefused(() -> data.select(0, 2), "row 2");
    assertRefused(() -> data.select(1, 1), "row 1");
    assertRefused(() -> data.split(0.1, 0), "0.1", "2 rows");
    assertRefused(() -> data.split(1, 0), "1.0");
  }

  @Test
  void splitsAreStratifiedPartitionsThatKeepEachClassInTraining() {
    Random random = new Random(1);
    for (int trial = 0; trial < 200; trial++) {
      int classes = 2 + random.nextInt(12);
      int rows = 40 + random.nextInt(200);
      double fraction = 0.1 + 0.4 * random.nextDouble();
      int[] labels = random.doubles(rows).mapToInt(u -> (int) (u * u * u * classes)).toArray();
      Dataset.Split split =
          Dataset.ofClasses(new float[rows], labels, classes).split(fraction, trial);
      int[] training = split.training().arrayRows();
      int[] held = split.heldOut().arrayRows();
      assertArrayEquals(
          IntStream.range(0, rows).toArray(),
          IntStream.concat(Arrays.stream(training), Arrays.stream(held)).sorted().toArray());
      assertEquals(rows * fraction, held.length, 2.5);
      for (int label = 0; label < classes; label++) {
        int wanted = label;
        long size = Arrays.stream(labels).filter(l -> l == wanted).count();
        long out = Arrays.stream(held).filter(row -> labels[row] == wanted).count();
        assertEquals(size * fraction, (double) out, 1);
        assertTrue(size == 0 || out < size);
      }
    }
  }

  @Test
  void oneColumnOfTwoClassesIsStratifiedToo() {
    float[] targets = new float[100];
    Arrays.fill(targets, 10, 100, -1);
    Arrays.fill(targets, 0, 10, 1);
    for (int seed = 0; seed < 20; seed++) {
      int[] held = Dataset.of(targets, targets, 100).split(0.2, seed).heldOut().arrayRows();
      assertEquals(2, Arrays.stream(held).filter(row -> row < 10).count());
    }
  }

  @Test
  void numbersAreSplitAtRandomByTheSeed() {
    Dataset data = Dataset.of(normal(1, 50), normal(2, 50), 50);
    int[] held = data.split(0.2, 1).heldOut().arrayRows();
    assertEquals(10, held.length);
    assertArrayEquals(held, data.split(0.2, 1).heldOut().arrayRows());
    assertFalse(Arrays.equals(held, data.split(0.2, 2).heldOut().arrayRows()));
  }

  @Test
  void aSelectionOfASelectionTrainsAsACopyOfItsRowsDoes() {
    Dataset all = Dataset.of(new float[] {1, 2, 3, 4, 5}, new float[] {6, 7, 8, 9, 10}, 5);
    Dataset view = all.select(4, 0, 2, 3).withWeights(new float[] {1, 2, 3, 4}).select(3, 0, 1);
    Dataset copy =
        Dataset.of(new float[] {4, 5, 1}, new float[] {9, 10, 6}, 3)
            .withWeights(new float[] {4, 1, 2});
    for (Mode mode : List.of(Mode.ONLINE, Mode.miniBatch(2), Mode.OFFLINE)) {
      TrainerBuilder builder = Trainer.builder(regressor(1, 3, 1)).mode(mode);
      assertSameBits(fit(builder, copy, 3), fit(builder, view, 3));
    }
  }

  @Test
  void everyOrderOfTheRowsIsEquallyLikely() {
    Map<String, Integer> counts = new HashMap<>();
    for (int epoch = 0; epoch < 24_000; epoch++) {
      int[] order = {0, 1, 2, 3};
      Shuffle.shuffle(order, 1, epoch);
      counts.merge(Arrays.toString(order), 1, Integer::sum);
    }
    assertEquals(24, counts.size());
    counts.values().forEach(count -> assertEquals(1000.0, (double) count, 130));
  }
}
