package io.lanewise.spark;

import static io.lanewise.spark.Samples.assertRefused;
import static io.lanewise.spark.Samples.assertSameModel;
import static io.lanewise.spark.Samples.example;
import static io.lanewise.spark.Samples.examples;
import static io.lanewise.spark.Samples.frame;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.train.DivergenceException;
import io.lanewise.train.Mode;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Trainer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Sessions.class)
class TrainingTest {
  private final SparkSession spark;

  TrainingTest(SparkSession spark) {
    this.spark = spark;
  }

  private static LanewiseClassifier small() {
    return new LanewiseClassifier()
        .setHiddenLayers(9)
        .setActivation("tanh")
        .setSeed(5)
        .setMaxIter(3);
  }

  /** The cases: a tree of two levels with empty leaves, several blocks, and one local batch. */
  @ParameterizedTest
  @CsvSource({
    "offline, adam(0.01), 30, 7, 20",
    "offline, 'momentum(0.05, 0.9)', 6000, 1000, 2",
    "local, adam(0.01), 300, 7, 3"
  })
  void wholeBatchesMatchOneMachine(String mode, String rule, int rows, int width, int partitions) {
    List<Row> examples = examples(rows, width);
    LanewiseClassifier classifier =
        small()
            .setMode(mode)
            .setOptimizer(rule)
            .setWeightCol("weight")
            .setRegParam(0.01)
            .setBatchSize(rows)
            .setMaxIter(5);
    Model model = classifier.fit(frame(spark, examples, partitions)).model();

    float[] inputs = new float[rows * width];
    int[] labels = new int[rows];
    float[] weights = new float[rows];
    for (int i = 0; i < rows; i++) {
      model.encoding().encode(examples.get(i).<Vector>getAs(0).toArray(), 0, inputs, i * width, 1);
      labels[i] = (int) examples.get(i).getDouble(1);
      weights[i] = (float) examples.get(i).getDouble(2);
    }
    Network start =
        Network.builder(width)
            .dense(9, Activation.TANH)
            .dense(3, Activation.SOFTMAX)
            .seed(5)
            .build();
    Trainer trainer =
        Trainer.builder(start)
            .optimizer(Optimizer.parse(rule))
            .l2(0.01f)
            .mode(Mode.OFFLINE)
            .build();
    double firstLoss =
        trainer
            .fit(io.lanewise.train.Dataset.ofClasses(inputs, labels, 3).withWeights(weights), 5)
            .epochs()
            .get(0)
            .loss();
    assertArrayEquals(Shape.flatten(trainer.network()), Shape.flatten(model.network()), 1e-6f);
    assertEquals(
        firstLoss, Double.parseDouble(model.properties().get("losses").split(",", -1)[0]), 1e-6);
  }

  @ParameterizedTest
  @ValueSource(strings = {"offline", "local"})
  void failedAndLateTasksChangeNothing(String mode) {
    int partitions = FixedTree.FAN_IN + 3;
    Dataset<Row> rows = frame(spark, examples(1500, 7), partitions);
    LanewiseClassifier classifier =
        small().setMode(mode).setOptimizer("adam(0.01)").setNumPartitions(partitions).setMaxIter(2);
    int before = Mishaps.FAILURES.get();
    assertSameModel(classifier.fit(rows), Mishaps.during(spark, () -> classifier.fit(rows)));
    // Seven of the partitions, in the survey and in each round.
    assertTrue(Mishaps.FAILURES.get() - before >= 7 * 3);
  }

  @Test
  void theTreeMergesInTheOrderOfPartitions() {
    List<Integer> all = IntStream.range(0, 2 * FixedTree.FAN_IN + 1).boxed().toList();
    var parts =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(all, all.size())
            .map(Trace::new);
    assertEquals(all, Mishaps.during(spark, () -> FixedTree.merge(parts)).seen);
  }

  @Test
  void rowsSortedByClassAreLearned() {
    List<Row> sorted = new ArrayList<>(examples(6000, 5));
    sorted.sort(Comparator.comparingDouble(row -> row.getDouble(1)));
    LanewiseModel model =
        new LanewiseClassifier().setNumPartitions(3).setMaxIter(5).fit(frame(spark, sorted, 3));
    Dataset<Row> scored = model.transform(frame(spark, examples(1000, 5), 1));
    double accuracy =
        new MulticlassClassificationEvaluator().setMetricName("accuracy").evaluate(scored);
    assertTrue(accuracy > 0.95, "accuracy " + accuracy);
    assertTrue(
        spark
            .sparkContext()
            .getPersistentRDDs()
            .values()
            .forall(rdd -> !(model.uid() + " blocks").equals(rdd.name())));
  }

  @Test
  void columnsAreScaledByWeight() {
    double time = 1.7e12;
    List<Row> rows =
        List.of(
            example(Vectors.dense(time + 1, 7, 0), 0.0, 3),
            example(Vectors.dense(time + 5, 7, -8).toSparse(), 1.0, 1),
            example(Vectors.dense(0, 0, 0), 1.0, 0));
    for (int partitions : new int[] {1, 3}) {
      Model model =
          small().setWeightCol("weight").setMaxIter(0).fit(frame(spark, rows, partitions)).model();
      assertEquals(
          List.of(
              new Feature.Numeric("1", time + 2, 1 / Math.sqrt(3), Double.NaN),
              new Feature.Numeric("2", 7, 0, Double.NaN),
              new Feature.Numeric("3", 0, 0.125, Double.NaN)),
          model.encoding().features());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"offline", "local"})
  void sparseRowsTrainAsTheSameRowsDoWhenDense(String mode) {
    Random random = new Random(1);
    List<Row> sparse = new ArrayList<>();
    List<Row> dense = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      // Runs of nearly empty rows and runs of full ones meet in one block.
      double density = i > 250 ? 0.6 : 0.02;
      double[] x =
          random.doubles(200).map(u -> u < density ? 5 + random.nextGaussian() : 0).toArray();
      x[7] = 3 + random.nextDouble();
      double label = random.nextInt(20);
      dense.add(example(Vectors.dense(x), label, 1 + i % 3));
      sparse.add(example(Vectors.dense(x).toSparse(), label, 1 + i % 3));
    }
    LanewiseClassifier classifier =
        small().setMode(mode).setOptimizer("sgd(0.1)").setWeightCol("weight");
    Model expected = classifier.fit(frame(spark, dense, 2)).model();
    Model actual = classifier.fit(frame(spark, sparse, 2)).model();
    for (int i = 0; i < 200; i++) {
      Feature.Numeric one = (Feature.Numeric) expected.encoding().features().get(i);
      Feature.Numeric other = (Feature.Numeric) actual.encoding().features().get(i);
      assertEquals(one.center(), other.center(), 1e-12);
      assertEquals(one.scale(), other.scale(), 1e-12);
    }
    assertArrayEquals(Shape.flatten(expected.network()), Shape.flatten(actual.network()), 1e-6f);
  }

  @Test
  void valuesSurviveLeavingOutTheirZeros() {
    float[] few = new float[100];
    few[0] = -1;
    few[99] = 2;
    float[] full = {3, 0, 4};
    assertTrue(Values.of(few).isSparse());
    for (float[] second : List.of(few, full, new float[50])) {
      float[] both = Arrays.copyOf(few, few.length + second.length);
      System.arraycopy(second, 0, both, few.length, second.length);
      assertArrayEquals(both, Values.join(List.of(Values.of(few), Values.of(second))).array());
    }
  }

  @Test
  void tooManyFeaturesAreRefusedBeforeAnythingIsAllocated() {
    for (int width : new int[] {Integer.MAX_VALUE, 1 << 20}) {
      Vector one = Vectors.sparse(width, new int[] {5}, new double[] {1});
      Dataset<Row> rows = frame(spark, List.of(example(one, 0.0, 1), example(one, 1.0, 1)), 1);
      assertRefused(
          () -> new LanewiseClassifier().fit(rows),
          width + " ",
          width == 1 << 20 ? "spark.driver.memory" : "limit of 1048576");
    }
  }

  @Test
  void divergenceIsReported() {
    LanewiseRegressor regressor = new LanewiseRegressor().setOptimizer("sgd(1000)");
    Dataset<Row> rows = frame(spark, examples(500, 4), 1);
    SparkException failure = assertThrows(SparkException.class, () -> regressor.fit(rows));
    assertInstanceOf(DivergenceException.class, failure.getCause());
  }

  @Test
  void badRowsAreNamed() {
    refuse(example(null, 0.0, 1), 1, "\"features\"", "null");
    refuse(example(Vectors.zeros(3), 0.0, 1), 1, "\"features\"", "3 values");
    refuse(example(Vectors.zeros(3), 0.0, 1), 2, "\"features\"", "3 values");
    refuse(example(Vectors.dense(0, Double.NaN), 0.0, 1), 2, "\"features\"", "NaN", "index 1");
    refuse(example(Vectors.zeros(2), null, 1), 1, "\"label\" has null");
    refuse(example(Vectors.zeros(2), 0.5, 1), 1, "\"label\" has 0.5", "whole number");
    refuse(example(Vectors.zeros(2), -1.0, 1), 1, "\"label\" has -1.0");
    refuse(example(Vectors.zeros(2), 2e9, 1), 1, "\"label\"", "9999");
    refuse(example(Vectors.zeros(2), 0.0, -1), 1, "\"weight\" has -1.0");
    assertRefused(() -> small().fit(frame(spark, List.of(), 2)), "no row");
  }

  private void refuse(Row bad, int partitions, String... fragments) {
    Dataset<Row> rows = frame(spark, List.of(example(Vectors.zeros(2), 1.0, 1), bad), partitions);
    assertRefused(() -> small().setWeightCol("weight").fit(rows), fragments);
  }

  @Test
  void badParametersAreRefusedBeforeAnyRowIsRead() {
    Dataset<Row> rows = frame(spark, List.of(example(null, null, 1)), 1);
    assertRefused(() -> small().setMode("online").fit(rows), "\"online\"", "local or offline");
    assertRefused(() -> small().setActivation("rilu").fit(rows), "rilu");
    assertRefused(() -> small().setOptimizer("irprop(0.1)").fit(rows), "offline");
    assertRefused(() -> small().setHiddenLayers(4, 0).fit(rows), "layer 1", "width of 0");
    assertRefused(() -> small().setLabelCol("features").fit(rows), "\"features\"", "StringIndexer");
    assertRefused(() -> small().setPredictionCol("label").fit(rows), "\"label\" exists");
    assertRefused(() -> small().setBatchSize(0), "batchSize");
  }

  private static final class Trace implements FixedTree.Part<Trace> {
    private final List<Integer> seen = new ArrayList<>();

    Trace(int index) {
      seen.add(index);
    }

    @Override
    public void add(Trace other) {
      seen.addAll(other.seen);
    }
  }
}
