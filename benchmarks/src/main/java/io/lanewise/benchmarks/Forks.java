package io.lanewise.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The figures that each run of one trial gave. */
final class Forks {
  private final List<double[]> runs = new ArrayList<>();

  void add(double[] figures) {
    runs.add(figures);
  }

  /** Each figure as it usually is on this machine. */
  double[] median() {
    return each(Harness::median);
  }

  static double[][] medians(Forks[] trials) {
    return Stream.of(trials).map(Forks::median).toArray(double[][]::new);
  }

  /** Each figure at its least. For a time, that is the one which other work disturbed least. */
  double[] least() {
    return each(values -> values.min().orElseThrow());
  }

  private double[] each(ToDoubleFunction<DoubleStream> summary) {
    return IntStream.range(0, runs.getFirst().length)
        .mapToDouble(figure -> summary.applyAsDouble(runs.stream().mapToDouble(run -> run[figure])))
        .toArray();
  }
}
