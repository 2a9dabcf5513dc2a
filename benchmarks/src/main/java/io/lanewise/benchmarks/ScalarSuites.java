package io.lanewise.benchmarks;

import static io.lanewise.benchmarks.Table.Unit.BYTES;
import static io.lanewise.benchmarks.Table.Unit.NANOSECONDS;
import static io.lanewise.benchmarks.Table.Unit.NUMBER;
import static io.lanewise.benchmarks.Table.Unit.RATIO;
import static io.lanewise.benchmarks.Table.Unit.SHARE;

import io.lanewise.Backend;
import io.lanewise.benchmarks.Harness.Jmh;
import io.lanewise.benchmarks.Harness.Trial;
import io.lanewise.benchmarks.Settings.Engine;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The vector back end against the scalar one and against the FMA peak. */
final class ScalarSuites {
  private static final Cell LAYER = new Cell("512-512", 256);

  private final Harness harness;

  ScalarSuites(Harness harness) {
    this.harness = harness;
  }

  void kernels() {
    double peak = harness.peak();
    Table table = table("kernels", "a product of a 512 x 512 layer on 256 rows");
    for (String method : harness.chosen(List.of("forward", "inputGradient", "weightGradient"))) {
      Function<Backend, Jmh> benchmark =
          backend -> harness.jmh(KernelBenchmark.class, method, LAYER).with("backend", backend);
      row(table, method, LAYER.flops(), peak, benchmark, true);
    }
  }

  void inference() {
    double peak = harness.peak();
    Table table = table("inference", "a call");
    for (Cell cell : harness.chosen(Cell.inference(harness.settings.gridSeed))) {
      row(table, cell, cell.flops(), peak, backend -> harness.predict(cell, backend), true);
    }
    table.summarise();
  }

  void steps() {
    double peak = harness.peak();
    Table table = table("steps", "a training step, with SGD for one row and Adam for more");
    List<Cell> cells =
        Stream.concat(Cell.training(harness.settings.gridSeed).stream(), Cell.ONLINE.stream())
            .toList();
    for (Cell cell : harness.chosen(cells)) {
      double flops = cell.shape().trainingFlops() * cell.rows();
      row(table, cell, flops, peak, backend -> harness.step(cell, backend), false);
    }
    table.summarise();
  }

  private Table table(String name, String title) {
    return harness.table(
        name,
        title + " ('plain' is the scalar back end under -XX:-UseSuperWord)",
        NANOSECONDS.of("vector"),
        NUMBER.of("GFLOP/s"),
        SHARE.of("of peak"),
        BYTES.of("bytes"),
        RATIO.of("vs scalar"),
        RATIO.of("vs plain"));
  }

  private void row(
      Table table,
      Object label,
      double flops,
      double peak,
      Function<Backend, Jmh> benchmark,
      boolean withPlain) {
    Trial plain = benchmark.apply(Backend.SCALAR).flags("-XX:-UseSuperWord").warmUp(2);
    double[][] runs =
        harness.alternate(
            benchmark.apply(Backend.VECTOR),
            harness.unlessSkipped(Engine.SCALAR, benchmark.apply(Backend.SCALAR)),
            withPlain ? harness.unlessSkipped(Engine.PLAIN, plain) : Harness.ABSENT);
    double time = runs[0][0];
    double rate = flops / time;
    table.row(label, time, rate, rate / peak, runs[0][1], runs[1][0] / time, runs[2][0] / time);
  }
}
