package io.lanewise.spark.benchmark;

import dev.ludovic.netlib.blas.BLAS;
import io.lanewise.Backend;
import io.lanewise.spark.Sessions;
import java.io.IOException;
import java.util.Arrays;
import org.apache.spark.sql.SparkSession;

/** Lanewise against MLlib's perceptron, 784-128-10, on two cores of one JVM. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 1 || !(args[0].equals("scoring") || args[0].equals("training"))) {
      System.err.println("usage: addons/spark/benchmark scoring|training");
      System.exit(2);
    }
    try (SparkSession spark = Sessions.builder("local[2]").getOrCreate()) {
      System.out.printf(
          "Spark %s on JDK %s. %s. MLlib uses %s.%n",
          spark.version(),
          Runtime.version(),
          Backend.reason(),
          BLAS.getInstance().getClass().getSimpleName());
      if (args[0].equals("scoring")) {
        Scoring.run(spark);
      } else {
        new Training(spark).run();
      }
    }
  }

  static double seconds(Runnable job) {
    long start = System.nanoTime();
    job.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** Of the runs that follow as many for warming up. */
  static double medianSeconds(int runs, Runnable job) {
    double[] times = new double[runs];
    for (int i = 0; i < 2 * runs; i++) {
      times[i % runs] = seconds(job);
    }
    Arrays.sort(times);
    return times[runs / 2];
  }
}
