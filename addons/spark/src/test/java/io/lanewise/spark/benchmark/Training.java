package io.lanewise.spark.benchmark;

import io.lanewise.spark.LanewiseClassifier;
import java.io.IOException;
import java.util.function.IntFunction;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.classification.MultilayerPerceptronClassifier;
import org.apache.spark.ml.feature.StandardScaler;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The time of the shortest fit that reaches 86% on the test rows. */
final class Training {
  static final int[] WIDTHS = {Images.PIXELS, 128, 10};

  private static final double GOAL = 0.86;
  private static final int MOST_ITERATIONS = 500;

  // Where each search starts: the fewest that were found to reach the goal.
  private static final int FIRST_ROUNDS = Integer.getInteger("lanewise.iterations", 2);
  private static final int FIRST_ITERATIONS = Integer.getInteger("mllib.iterations", 39);

  private static final int BLOCK_SIZE = Integer.getInteger("mllib.blockSize", 256);

  private final Dataset<Row> rows;
  private final Dataset<Row> tenth;
  private final Dataset<Row> test;

  Training(SparkSession spark) throws IOException {
    rows = Images.read(spark, "train", 60_000);
    tenth = Images.read(spark, "train", 6_000);
    test = Images.read(spark, "t10k", 10_000);
  }

  static MultilayerPerceptronClassifier mllib(int iterations) {
    return new MultilayerPerceptronClassifier()
        .setLayers(WIDTHS)
        .setBlockSize(BLOCK_SIZE)
        .setSeed(0)
        .setMaxIter(iterations);
  }

  private static LanewiseClassifier lanewise(int rounds) {
    return new LanewiseClassifier().setHiddenLayers(WIDTHS[1]).setMaxIter(rounds);
  }

  void run() {
    int rounds = search("Lanewise, cold", Training::lanewise, FIRST_ROUNDS, rows, test);
    double ours = Main.medianSeconds(3, () -> lanewise(rounds).fit(rows));
    double ourTenth = Main.medianSeconds(3, () -> lanewise(rounds).setNumPartitions(2).fit(tenth));
    System.out.printf("Lanewise, warm: %.2f s; a tenth of the rows %.2f s%n", ours, ourTenth);

    // L-BFGS needs far fewer iterations on standardised pixels. That step is not timed.
    Transformer scaler =
        new StandardScaler()
            .setWithMean(true)
            .setInputCol("features")
            .setOutputCol("scaled")
            .fit(rows);
    Dataset<Row> scaled = scale(scaler, rows);
    int iterations =
        search("MLlib, cold", Training::mllib, FIRST_ITERATIONS, scaled, scale(scaler, test));
    double theirs = Main.seconds(() -> mllib(iterations).fit(scaled));
    System.out.printf("MLlib, warm: %.2f s, %.1f times as long%n", theirs, theirs / ours);
  }

  private static Dataset<Row> scale(Transformer scaler, Dataset<Row> rows) {
    return Images.cached(scaler.transform(rows).selectExpr("scaled as features", "label"));
  }

  private static int search(
      String name,
      IntFunction<Estimator<?>> estimator,
      int first,
      Dataset<Row> rows,
      Dataset<Row> test) {
    for (int iterations = first; iterations <= MOST_ITERATIONS; iterations++) {
      long start = System.nanoTime();
      Transformer model = estimator.apply(iterations).fit(rows);
      double seconds = (System.nanoTime() - start) / 1e9;
      double accuracy =
          model.transform(test).selectExpr("avg(int(prediction = label))").first().getDouble(0);
      System.out.printf(
          "%s: %d iterations, %.2f s, accuracy %.4f%n", name, iterations, seconds, accuracy);
      if (accuracy >= GOAL) {
        return iterations;
      }
    }
    throw new IllegalStateException(name + " did not reach " + GOAL);
  }
}
