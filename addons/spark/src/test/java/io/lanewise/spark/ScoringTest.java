package io.lanewise.spark;

import static io.lanewise.spark.Samples.assertRefused;
import static io.lanewise.spark.Samples.assertScores;
import static io.lanewise.spark.Samples.example;
import static io.lanewise.spark.Samples.frame;
import static io.lanewise.spark.Samples.vector;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Target;
import io.lanewise.onnx.Onnx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.Metadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Sessions.class)
class ScoringTest {
  private static final Model PAIR = Model.of(Samples.network(2, 1));

  private final SparkSession spark;

  ScoringTest(SparkSession spark) {
    this.spark = spark;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void denseAndSparseRowsGetTheBitsOfCore(boolean scaled) {
    int width = 200;
    Random random = new Random(1);
    List<Feature> features = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      features.add(new Feature.Numeric("x" + i, i % 33 == 1 ? 0.5 : 0, 1 + i / 100.0, 0));
    }
    Encoding encoding = scaled ? Encoding.of(features, Target.NONE) : Encoding.identity(width);
    Model model = Model.of(Samples.network(width, 3), encoding);
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < 333; i++) {
      double density = i % 50 == 0 ? 0 : Math.pow(random.nextDouble(), 4);
      Vector x =
          Vectors.dense(
              random.doubles(width).map(u -> u < density ? random.nextGaussian() : 0).toArray());
      rows.add(example(i % 4 == 1 ? x : x.toSparse(), (double) i, 1));
    }
    List<Row> scored = LanewiseModel.of(model).transform(frame(spark, rows, 3)).collectAsList();
    assertScores(model, scored, rows.size(), "output");
    for (int i = 0; i < rows.size(); i++) {
      assertEquals(i, scored.get(i).<Double>getAs("label"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"float", "double", "int", "decimal(4, 1)"})
  void arraysAreScoredAsVectorsAre(String type) {
    Dataset<Row> rows = spark.sql("select cast(array(3, -4) as array<" + type + ">) as features");
    Row scored = LanewiseModel.of(PAIR).transform(rows).first();
    assertEquals(Samples.score(PAIR, new double[] {3, -4})[0], scored.<Double>getAs("prediction"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"array(1, 2)", "array(1f, 2f)", "array(1d, nullif(2d, 0d))"})
  void otherColumnsPassThrough(String features) {
    Dataset<Row> rows =
        spark
            .sql(
                """
                select %s as `a.b`, null as nothing, 'é' as text, date '2024-02-29' as day,
                  timestamp '2024-10-27 01:30:00.123456' as time, map(1, array(2.5)) as nested,
                  named_struct('x', 1L) as record, 1 as twice, 2 as twice\
                """
                    .formatted(features))
            .withMetadata("text", Metadata.fromJson("{\"comment\": \"kept\"}"));
    Dataset<Row> scored =
        LanewiseModel.of(PAIR).setFeaturesCol("a.b").setOutputCol("").transform(rows);
    assertEquals(rows.schema(), scored.drop("prediction").schema());
    assertEquals(rows.first(), scored.drop("prediction").first());
  }

  @Test
  void aClassifierGivesClassesAndKeepsNaNToItsRow() {
    Network network =
        Network.builder(1).dense(new float[] {1}, new float[] {0}, Activation.SIGMOID).build();
    Target target = new Target.Classes("answer", List.of("no", "yes"));
    Model model = Model.of(network, Encoding.identity(1).withTarget(target));
    Dataset<Row> rows =
        spark.sql("select array(x) as features from values 2d, double('NaN'), -2d as (x)");
    List<Row> scored = LanewiseModel.of(model).transform(rows).collectAsList();

    double yes = 1 / (1 + Math.exp(-2));
    assertArrayEquals(new double[] {1 - yes, yes}, vector(scored.get(0), "probability"), 1e-6);
    assertEquals(
        List.of(1.0, Double.NaN, 0.0), scored.stream().map(r -> r.getAs("prediction")).toList());
    assertEquals("yes", scored.get(0).getAs("predictedClass"));
    assertNull(scored.get(1).getAs("predictedClass"));
  }

  @Test
  void aTablesModelReadsItsColumnsByName() {
    List<Feature> features =
        List.of(
            new Feature.Numeric("age", 40, 0.1, 35),
            new Feature.Categorical("port", List.of("Cork", "Kiel"), 0));
    Model model = Model.of(Samples.network(3, 1), Encoding.of(features, Target.NONE));
    Dataset<Row> rows =
        spark.sql("from values ('Kiel', 1, 20), (null, 2, null) as (port, id, Age)");
    List<Row> scored = LanewiseModel.of(model).transform(rows).collectAsList();
    assertArrayEquals(Samples.score(model, new double[] {20, 1}), vector(scored.get(0), "output"));
    assertArrayEquals(Samples.score(model, new double[] {35, 0}), vector(scored.get(1), "output"));

    Row text =
        LanewiseModel.of(model).transform(spark.sql("select ' 20' age, 'kiel' port")).first();
    assertArrayEquals(vector(scored.get(0), "output"), vector(text, "output"));
    assertRefused(() -> LanewiseModel.of(model).transform(rows.drop("port")), "\"port\"");
    assertRefused(
        () -> LanewiseModel.of(model).transform(rows.select("port", "Age", "Age")),
        "several",
        "\"Age\"");
    assertRefused(
        () -> LanewiseModel.of(model).setFeaturesCol("id").transform(rows),
        "categorical",
        "\"id\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sklearn_classifier", "torch_residual_dynamo"})
  void anImportedModelGetsTheBitsOfCore(String name) throws IOException {
    Path folder = Samples.DATA.resolve("onnx");
    Model model = Onnx.read(folder.resolve(name + ".onnx"));
    List<Row> rows = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve(name + ".input.csv"))) {
      Vector x =
          Vectors.dense(
              Arrays.stream(line.replace("nan", "NaN").split(","))
                  .mapToDouble(Double::parseDouble)
                  .toArray());
      rows.add(example(x, 0.0, 1));
      rows.add(example(Vectors.sparse(x.size(), new int[] {1}, new double[] {x.apply(1)}), 0.0, 1));
    }
    List<Row> scored = LanewiseModel.of(model).transform(frame(spark, rows, 2)).collectAsList();
    assertScores(model, scored, rows.size(), model.labels().isEmpty() ? "output" : "probability");
  }

  @Test
  void aStreamIsScored(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("rows.json"), "{\"features\": [3, -4]}\n");
    Dataset<Row> stream =
        spark.readStream().schema("features array<double>").json(folder.toString());
    StreamingQuery query =
        LanewiseModel.of(PAIR)
            .transform(stream)
            .writeStream()
            .format("memory")
            .queryName("scored")
            .trigger(Trigger.AvailableNow())
            .start();
    query.awaitTermination();
    assertArrayEquals(
        Samples.score(PAIR, new double[] {3, -4}), vector(spark.table("scored").first(), "output"));
  }

  @Test
  void theModelIsBroadcastOnce() {
    SharedModel shared = new SharedModel(PAIR);
    assertSame(shared.broadcast(spark.sparkContext()), shared.broadcast(spark.sparkContext()));
  }

  @Test
  void badRowsAndColumnsAreNamed() {
    LanewiseModel stage = LanewiseModel.of(PAIR).setFeaturesCol("x");
    for (Vector bad : Arrays.asList(null, Vectors.zeros(3), Vectors.zeros(3).toSparse())) {
      List<Row> rows = List.of(example(Vectors.zeros(2), 0.0, 1), example(bad, 0.0, 1));
      Dataset<Row> scored =
          stage.transform(frame(spark, rows, 1).withColumnRenamed("features", "x"));
      assertRefused(
          scored::first, "column \"x\"", bad == null ? "null" : "3 values, but every row needs 2");
    }
    for (String one : List.of("1", "1f", "1d")) {
      assertRefused(
          () -> score(stage, "array(" + one + ", null) as x"), "column \"x\"", "null in an array");
      assertRefused(
          () -> score(stage, "if(true, null, array(" + one + ")) as x"),
          "column \"x\"",
          "null row");
    }
    assertRefused(() -> score(stage, "array(1) as x"), "column \"x\"", "1 values");
    assertRefused(() -> score(stage, "array('1', '2') as x"), "column \"x\"", "array<string>");
    assertRefused(() -> score(stage, "array(1, 2) as y"), "`x`", "`y`");
    assertRefused(() -> score(stage, "array(1, 2) as x, 0 as Prediction"), "\"prediction\" exists");
  }

  private Row score(LanewiseModel stage, String columns) {
    return stage.transform(spark.sql("select " + columns)).first();
  }
}
