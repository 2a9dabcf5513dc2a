package io.lanewise.spark.benchmark;

import static org.apache.spark.sql.functions.sum;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Encoding;
import io.lanewise.model.Model;
import io.lanewise.model.Target;
import io.lanewise.spark.LanewiseClassifier;
import io.lanewise.spark.LanewiseModel;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.classification.MultilayerPerceptronClassificationModel;
import org.apache.spark.ml.functions;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Rows a second, with the same weights on both sides. */
final class Scoring {
  private static final int ROWS = 60_000;

  private Scoring() {}

  static void run(SparkSession spark) throws IOException {
    Dataset<Row> rows = Images.read(spark, "train", ROWS);
    Dataset<Row> tenth = Images.read(spark, "train", ROWS / 10);
    MultilayerPerceptronClassificationModel mllib = Training.mllib(3).fit(tenth);
    LanewiseModel lanewise = LanewiseModel.of(convert(mllib.weights().toArray()));
    System.out.printf(
        "Lanewise's first pass, cold: %.2f s%n", Main.seconds(() -> predict(lanewise, rows)));
    requireEqual(mllib, lanewise, tenth);
    // Spark's planner needs many queries to be compiled, and takes a core from both until then.
    for (int i = 0; i < 20; i++) {
      predict(mllib, tenth);
      predict(lanewise, tenth);
    }

    System.out.printf("%-34s %10s %10s %6s%n", "rows a second", "MLlib", "Lanewise", "ratio");
    compare(
        "every column, to a sink", ROWS, 5, () -> write(mllib, rows), () -> write(lanewise, rows));
    mllib.setRawPredictionCol("").setProbabilityCol("");
    lanewise.setRawPredictionCol("").setProbabilityCol("").setPredictedClassCol("");
    compare(
        "the prediction alone", ROWS, 5, () -> predict(mllib, rows), () -> predict(lanewise, rows));
    compare(
        "  a tenth of the rows",
        ROWS / 10,
        5,
        () -> predict(mllib, tenth),
        () -> predict(lanewise, tenth));
    Dataset<Row> fivefold = rows.union(rows).union(rows).union(rows).union(rows);
    compare(
        "  five times the rows",
        5 * ROWS,
        1,
        () -> predict(mllib, fivefold),
        () -> predict(lanewise, fivefold));

    LanewiseModel scaled = new LanewiseClassifier().setMaxIter(0).fit(tenth);
    Dataset<Row> arrays =
        Images.cached(
            rows.select(functions.vector_to_array(rows.col("features"), "float32").as("features")));
    alone("ReLU, with scaled inputs", () -> predict(scaled, rows));
    alone("from array<float>", () -> predict(lanewise, arrays));
  }

  private static void compare(String job, int rows, int runs, Runnable mllib, Runnable lanewise) {
    double theirs = rows / Main.medianSeconds(runs, mllib);
    double ours = rows / Main.medianSeconds(runs, lanewise);
    System.out.printf("%-34s %,10.0f %,10.0f %6.1f%n", job, theirs, ours, ours / theirs);
  }

  private static void alone(String job, Runnable lanewise) {
    System.out.printf("%-34s %10s %,10.0f%n", job, "", ROWS / Main.medianSeconds(5, lanewise));
  }

  private static void predict(Transformer model, Dataset<Row> rows) {
    model.transform(rows).agg(sum("prediction")).first();
  }

  private static void write(Transformer model, Dataset<Row> rows) {
    model.transform(rows).write().format("noop").mode("overwrite").save();
  }

  private static void requireEqual(Transformer mllib, Transformer lanewise, Dataset<Row> rows) {
    List<Row> theirs = mllib.transform(rows).select("probability").collectAsList();
    List<Row> ours = lanewise.transform(rows).select("probability").collectAsList();
    for (int i = 0; i < theirs.size(); i++) {
      if (!(Vectors.sqdist(theirs.get(i).<Vector>getAs(0), ours.get(i).<Vector>getAs(0)) < 1e-10)) {
        throw new IllegalStateException("row " + i + ": " + theirs.get(i) + " but " + ours.get(i));
      }
    }
  }

  /** MLlib keeps each layer's weights input by input, and then its bias. */
  private static Model convert(double[] flat) {
    int[] widths = Training.WIDTHS;
    Network.Builder network = Network.builder(widths[0]);
    for (int layer = 1, at = 0; layer < widths.length; layer++) {
      int inputs = widths[layer - 1];
      int outputs = widths[layer];
      float[] weights = new float[inputs * outputs];
      for (int i = 0; i < weights.length; i++) {
        weights[i % outputs * inputs + i / outputs] = (float) flat[at++];
      }
      float[] bias = new float[outputs];
      for (int i = 0; i < outputs; i++) {
        bias[i] = (float) flat[at++];
      }
      network.dense(weights, bias, layer == 1 ? Activation.SIGMOID : Activation.SOFTMAX);
    }
    List<String> labels = IntStream.range(0, widths[2]).mapToObj(Integer::toString).toList();
    return Model.of(
        network.build(),
        Encoding.identity(widths[0]).withTarget(new Target.Classes("label", labels)));
  }
}
