package io.lanewise.benchmarks;

import io.lanewise.Backend;
import io.lanewise.train.Dataset;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Trainer;
import io.lanewise.train.TrainerBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Lanewise's entry in a training race. The programs in {@code benchmarks/peers} follow the same
 * rules: warm up, train from the given weights at least twice and for at least SECONDS, and print
 * the fastest run's seconds an epoch, the loss before and the loss after.
 *
 * <p>Arguments: FILE WORKLOAD BATCH ROWS EPOCHS RATE SECONDS, then {@code plain} or {@code
 * regularised}, then THREADS.
 */
public final class Epochs {
  private static final int WARM_UP_ROWS = 4000;
  private static final long WARM_UP_NANOS = 700_000_000;

  private Epochs() {}

  public static void main(String[] args) throws IOException {
    Cell cell = new Cell(args[1], Integer.parseInt(args[2]));
    Problem problem = Problem.read(Path.of(args[0]), cell, Integer.parseInt(args[3]));
    double[] result =
        race(
            problem,
            Integer.parseInt(args[4]),
            Double.parseDouble(args[6]),
            args[7].equals("regularised"),
            Integer.parseInt(args[8]));
    System.out.println(result[0] + " " + result[1] + " " + result[2]);
  }

  static double[] race(
      Problem problem, int epochs, double seconds, boolean regularised, int threads) {
    Supplier<Trainer> fresh =
        () -> {
          TrainerBuilder builder = problem.trainer(Backend.active()).threads(threads);
          if (regularised) {
            builder.optimizer(Optimizer.adamW(problem.rate(), 0.01f)).dropout(0.2f).clipNorm(1f);
          }
          return builder.build();
        };
    fresh.get().warmUp();
    Dataset sample = problem.dataset(Math.min(WARM_UP_ROWS, problem.rows));
    for (long begin = System.nanoTime(); System.nanoTime() - begin < WARM_UP_NANOS; ) {
      fresh.get().fit(sample, epochs);
    }

    Dataset data = problem.dataset(problem.rows);
    double fastest = Double.POSITIVE_INFINITY;
    double spent = 0;
    int runs = 0;
    Trainer trainer;
    do {
      trainer = fresh.get();
      long begin = System.nanoTime();
      trainer.fit(data, epochs);
      double taken = (System.nanoTime() - begin) / 1e9;
      fastest = Math.min(fastest, taken);
      spent += taken;
    } while (++runs < 2 || spent < seconds);
    return new double[] {
      fastest / epochs, problem.loss(problem.start), problem.loss(trainer.network())
    };
  }
}
