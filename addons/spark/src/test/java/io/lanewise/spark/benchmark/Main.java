package io.lanewise.spark.benchmark;

import dev.ludovic.netlib.blas.BLAS;
import io.lanewise.Backend;
import io.lanewise.spark.Sessions;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Lanewise against MLlib's perceptron, or against the bare work, on two cores of one JVM. */
public final class Main {
  private static final List<String> SUITES =
      List.of("scoring", "training", "scoring-sweep", "training-sweep");

  private Main() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 1 || !SUITES.contains(args[0])) {
      System.err.println("usage: addons/spark/benchmark " + String.join("|", SUITES));
      System.exit(2);
    }
    try (SparkSession spark = Sessions.builder("local[2]").getOrCreate()) {
      System.out.printf(
          "Spark %s on JDK %s. %s. MLlib uses %s.%n",
          spark.version(),
          Runtime.version(),
          Backend.reason(),
          BLAS.getInstance().getClass().getSimpleName());
      switch (args[0]) {
        case "scoring" -> Scoring.run(spark);
        case "training" -> new Training(spark).run();
        case "scoring-sweep" -> Sweep.score(spark);
        default -> Sweep.fit(spark);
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
    return median(times);
  }

  static double median(double[] times) {
    Arrays.sort(times);
    return times[times.length / 2];
  }
}
