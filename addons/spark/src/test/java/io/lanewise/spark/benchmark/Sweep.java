package io.lanewise.spark.benchmark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.udf;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.Predictor;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Target;
import io.lanewise.spark.LanewiseClassifier;
import io.lanewise.spark.LanewiseModel;
import io.lanewise.spark.benchmark.Frame.Kind;
import io.lanewise.train.Mode;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Trainer;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;

/**
 * Each kind of column, small and large, against Spark's own share of the job and the arithmetic.
 */
final class Sweep {
  private static final Pattern ONLY = Pattern.compile(System.getProperty("only", ""));
  private static final int HIDDEN = 64;
  private static final int ROUNDS = 3;
  private static final int CORES = 2;
  private static final int RUNS = 5;
  private static final int RUN_ROWS = 32;

  /** The arithmetic is timed on so many rows that sparse ones reach most of the weights. */
  private static final int SAMPLE = 4096;

  private static final List<Frame> SCORED =
      List.of(
          new Frame(Kind.DENSE, 16, 1),
          new Frame(Kind.DENSE, 16, 1000),
          new Frame(Kind.DENSE, 16, 1_000_000),
          new Frame(Kind.DENSE, 1000, 30_000),
          new Frame(Kind.SPARSE, 1000, 500_000),
          new Frame(Kind.SPARSE, 100_000, 500_000),
          new Frame(Kind.ARRAY, 16, 500_000),
          new Frame(Kind.ARRAY, 1000, 30_000),
          new Frame(Kind.NAMED, 16, 500_000),
          new Frame(Kind.CROWDED, 16, 200_000));

  private static final List<Frame> TRAINED =
      List.of(
          new Frame(Kind.DENSE, 16, 1000),
          new Frame(Kind.DENSE, 16, 500_000),
          new Frame(Kind.DENSE, 1000, 40_000),
          new Frame(Kind.SPARSE, 1000, 40_000));

  private Sweep() {}

  static void score(SparkSession spark) {
    header();
    for (Frame frame : SCORED) {
      String label = "score " + frame;
      if (ONLY.matcher(label).find()) {
        Dataset<Row> rows = frame.cached(spark);
        Model model = model(frame);
        LanewiseModel stage =
            LanewiseModel.of(model)
                .setFeaturesCol(frame.kind() == Kind.NAMED ? "" : "features")
                .setRawPredictionCol("")
                .setPredictedClassCol("");
        double arithmetic = predicting(frame, model.network());
        compare(
            label, () -> drain(stage.transform(rows)), () -> drain(alike(frame, rows)), arithmetic);
        rows.unpersist(true);
      }
    }
  }

  static void fit(SparkSession spark) {
    header();
    for (Frame frame : TRAINED) {
      Dataset<Row> rows = frame.cached(spark);
      for (String mode : List.of("local", "offline")) {
        String label = "fit " + mode + " " + frame;
        if (ONLY.matcher(label).find()) {
          LanewiseClassifier classifier =
              new LanewiseClassifier().setHiddenLayers(HIDDEN).setMode(mode).setMaxIter(ROUNDS);
          double arithmetic = training(frame, mode.equals("local"));
          compare(
              label,
              () -> classifier.fit(rows),
              () -> readAndGoRound(frame, rows, mode.equals("local")),
              arithmetic);
        }
      }
      rows.unpersist(true);
    }
  }

  private static void header() {
    System.out.printf("%-36s %9s %9s %10s %6s%n", "ms", "Lanewise", "Spark", "arithmetic", "cost");
  }

  private static void compare(String label, Runnable lanewise, Runnable bare, double arithmetic) {
    double[][] times = new double[2][RUNS];
    // By turns; the first runs warm up and are overwritten.
    for (int run = 0; run < RUNS + 3; run++) {
      times[0][run % RUNS] = Main.seconds(bare);
      times[1][run % RUNS] = Main.seconds(lanewise);
    }
    double floor = Main.median(times[0]);
    double ours = Main.median(times[1]);
    System.out.printf(
        "%-36s %9.0f %9.0f %10.0f %6.2f%n",
        label, 1e3 * ours, 1e3 * floor, 1e3 * arithmetic, ours / (floor + arithmetic));
  }

  private static Model model(Frame frame) {
    Network network =
        Network.builder(frame.width())
            .dense(HIDDEN, Activation.RELU)
            .dense(Frame.CLASSES, Activation.SOFTMAX)
            .build();
    List<Feature.Numeric> features =
        IntStream.range(0, frame.width())
            .mapToObj(i -> new Feature.Numeric("x" + i, 0, 2, 0))
            .toList();
    return Model.of(
        network, Encoding.of(features, new Target.Classes("label", List.of("a", "b", "c"))));
  }

  /** Hands the features to Java code, and adds columns like the model's. */
  private static Dataset<Row> alike(Frame frame, Dataset<Row> rows) {
    UDF1<Object, Vector> constant = features -> Vectors.zeros(Frame.CLASSES);
    Column features = frame.kind() == Kind.NAMED ? struct(col("*")) : col("features");
    return rows.withColumn("probability", udf(constant, SQLDataTypes.VectorType()).apply(features))
        .withColumn("prediction", col("id").cast("double"));
  }

  private static void drain(Dataset<Row> rows) {
    rows.write().format("noop").mode("overwrite").save();
  }

  /**
   * One pass as if to find the scaling; one that caches as many bytes as the rows have as floats,
   * shuffled in local mode; and a job for each round.
   */
  private static void readAndGoRound(Frame frame, Dataset<Row> rows, boolean local) {
    JavaRDD<Row> examples = rows.select("features", "label").javaRDD();
    examples.count();
    byte[] run =
        new byte
            [RUN_ROWS
                * Float.BYTES
                * (frame.kind() == Kind.SPARSE ? 2 * Frame.FILLED : frame.width())];
    new Random(0).nextBytes(run);
    int[] seen = {0};
    JavaRDD<byte[]> runs =
        examples.filter(row -> seen[0]++ % RUN_ROWS == 0).map(row -> run.clone());
    JavaRDD<byte[]> blocks = (local ? runs.repartition(CORES) : runs).cache();
    for (int round = 0; round < ROUNDS; round++) {
      blocks.count();
    }
    blocks.unpersist(false);
  }

  private static double predicting(Frame frame, Network network) {
    Predictor predictor = network.predictor();
    predictor.warmUp();
    float[] outputs = new float[SAMPLE * Frame.CLASSES];
    if (frame.kind() != Kind.SPARSE) {
      float[] inputs = sample(frame);
      return seconds(frame, () -> predictor.predict(inputs, 0, outputs, 0, SAMPLE));
    }
    int[][] indices = new int[SAMPLE][];
    for (int row = 0; row < SAMPLE; row++) {
      indices[row] = ((SparseVector) frame.features(row)).indices();
    }
    float[] values = sample(new Frame(Kind.DENSE, Frame.FILLED, 0));
    return seconds(
        frame,
        () -> {
          for (int[] row : indices) {
            predictor.predictSparse(row, values, 0, row.length, outputs, 0);
          }
        });
  }

  private static double training(Frame frame, boolean local) {
    Trainer trainer =
        Trainer.builder(model(frame).network())
            .optimizer(local ? Optimizer.adam(1e-3f) : Optimizer.irprop())
            .mode(local ? Mode.miniBatch(32) : Mode.OFFLINE)
            .build();
    int[] labels = IntStream.range(0, SAMPLE).map(row -> row % Frame.CLASSES).toArray();
    var data = io.lanewise.train.Dataset.ofClasses(sample(frame), labels, Frame.CLASSES);
    trainer.warmUp();
    return ROUNDS * seconds(frame, () -> trainer.fit(data, 1));
  }

  private static float[] sample(Frame frame) {
    float[] inputs = new float[SAMPLE * frame.width()];
    for (int row = 0; row < SAMPLE; row++) {
      double[] values = frame.features(row).toArray();
      for (int i = 0; i < values.length; i++) {
        inputs[row * values.length + i] = (float) values[i];
      }
    }
    return inputs;
  }

  /** What a job on the sample would take on all the rows, if the cores shared it evenly. */
  private static double seconds(Frame frame, Runnable job) {
    return Main.medianSeconds(15, job) * frame.rows() / SAMPLE / CORES;
  }
}
