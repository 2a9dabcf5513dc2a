package io.lanewise.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Model;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.function.Executable;

/** Rows, models and assertions that the tests share. */
final class Samples {
  static final Path DATA = Path.of(System.getProperty("lanewise.home"), "src-test-data");

  private static final StructType EXAMPLE =
      new StructType()
          .add("features", SQLDataTypes.VectorType())
          .add("label", "double")
          .add("weight", "double");

  private Samples() {}

  static Network network(int inputs, int outputs) {
    return Network.builder(inputs)
        .dense(37, Activation.RELU)
        .dense(19, Activation.TANH)
        .dense(outputs, Activation.IDENTITY)
        .seed(1)
        .build();
  }

  static Row example(Vector features, Double label, double weight) {
    return RowFactory.create(features, label, weight);
  }

  /** Rows whose label is the place of the largest of their first three features. */
  static List<Row> examples(int rows, int width) {
    Random random = new Random(rows);
    List<Row> examples = new ArrayList<>();
    for (int i = 0; i < rows; i++) {
      double[] x = random.doubles(width, -1, 1).toArray();
      double label = Vectors.dense(Arrays.copyOf(x, 3)).argmax();
      examples.add(example(Vectors.dense(x), label, random.nextInt(4)));
    }
    return examples;
  }

  static Dataset<Row> frame(SparkSession spark, List<Row> examples, int partitions) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return spark.createDataFrame(context.parallelize(examples, partitions), EXAMPLE);
  }

  static Dataset<Row> csv(SparkSession spark, String name) {
    return spark
        .read()
        .option("header", true)
        .option("inferSchema", true)
        .csv(DATA.resolve(name).toString());
  }

  static double[] vector(Row row, String column) {
    return row.<Vector>getAs(column).toArray();
  }

  /** What core gives for one raw row. */
  static double[] score(Model model, double[] raw) {
    double[] outputs = new double[model.network().outputs()];
    model.scorer().predict(raw, 0, outputs, 0, 1);
    return outputs;
  }

  static void assertScores(Model model, List<Row> scored, int rows, String column) {
    assertEquals(rows, scored.size());
    for (Row row : scored) {
      assertArrayEquals(score(model, vector(row, "features")), vector(row, column));
    }
  }

  static void assertSameModel(LanewiseModel expected, LanewiseModel actual) {
    assertEquals(expected.model().encoding(), actual.model().encoding());
    assertArrayEquals(
        Shape.flatten(expected.model().network()), Shape.flatten(actual.model().network()));
  }

  /** The driver throws by itself; a task's exception is the cause of Spark's. */
  static void assertRefused(Executable call, String... fragments) {
    Throwable thrown = assertThrows(Exception.class, call);
    while (!(thrown instanceof IllegalArgumentException) && thrown.getCause() != null) {
      thrown = thrown.getCause();
    }
    assertTrue(thrown instanceof IllegalArgumentException, thrown.toString());
    for (String fragment : fragments) {
      assertTrue(thrown.getMessage().contains(fragment), thrown.getMessage());
    }
  }
}
