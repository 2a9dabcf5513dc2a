package io.lanewise.benchmarks;

import static io.lanewise.benchmarks.Table.Unit.BYTES;
import static io.lanewise.benchmarks.Table.Unit.NANOSECONDS;
import static io.lanewise.benchmarks.Table.Unit.NUMBER;
import static io.lanewise.benchmarks.Table.Unit.RATIO;
import static io.lanewise.benchmarks.Table.Unit.SHARE;

import io.lanewise.Backend;
import io.lanewise.benchmarks.Harness.Trial;
import io.lanewise.benchmarks.Settings.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Inference against ONNX Runtime, and in harder settings. */
final class InferenceSuites {
  private static final Cell WIDE = new Cell("wide", 1024);

  private final Harness harness;

  InferenceSuites(Harness harness) {
    this.harness = harness;
  }

  private Trial scalar(Cell cell) {
    return harness.unlessSkipped(Engine.SCALAR, harness.predict(cell, Backend.SCALAR));
  }

  private List<Cell> grid() {
    return harness.chosen(Cell.inference(harness.settings.gridSeed));
  }

  void againstOnnxRuntime() {
    double peak = harness.peak();
    Table table =
        harness.table(
            "onnxruntime",
            "a call on one thread",
            NANOSECONDS.of("Lanewise"),
            NUMBER.of("GFLOP/s"),
            SHARE.of("of peak"),
            BYTES.of("bytes"),
            NANOSECONDS.of("ONNX Runtime"),
            RATIO.of("vs ONNX Runtime"),
            RATIO.of("at best"));
    for (Cell cell : grid()) {
      Forks forks = harness.runInTurn(harness.race(cell))[0];
      double[] race = forks.median();
      double atBest = forks.least()[Harness.PEER_LEAST] / least(forks);
      double rate = cell.flops() / race[0];
      table.row(
          cell,
          race[0],
          rate,
          rate / peak,
          race[1],
          race[Harness.PEER],
          race[Harness.LEAD],
          atBest);
    }
    table.summarise();
  }

  /** The peak moves with the clock, so its forks take turns with the network's. */
  void shareOfPeak(String name, String... flags) {
    Table table =
        harness.table(
            name,
            ("a call against the FMA peak " + String.join(" ", flags)).strip(),
            NANOSECONDS.of("vector"),
            NUMBER.of("peak GFLOP/s"),
            SHARE.of("of peak"),
            SHARE.of("at best"));
    Forks[] runs =
        harness.runInTurn(
            harness.predict(WIDE, Backend.VECTOR).flags(flags), harness.peakTrial(flags));
    double peak = PeakBenchmark.FLOPS / least(runs[1]);
    double time = runs[0].median()[0];
    table.row(WIDE, time, peak, WIDE.flops() / time / peak, WIDE.flops() / least(runs[0]) / peak);
  }

  private static double least(Forks forks) {
    return forks.least()[Harness.LEAST];
  }

  void threads() {
    Table table =
        harness.table(
            "threads",
            "a call",
            NANOSECONDS.of("1 thread"),
            NANOSECONDS.of("2 threads"),
            RATIO.of("speed-up"),
            RATIO.of("at best"));
    List<Cell> cells =
        List.of(new Cell("tiny", 1), new Cell("ranker", 32), new Cell("ranker", 1024), WIDE);
    for (Cell cell : harness.chosen(cells)) {
      // With both cores busy the JIT has none of its own, so it needs longer.
      Trial two = harness.predict(cell, Backend.VECTOR).with("threads", 2).warmUp(10);
      Forks[] runs = harness.runInTurn(harness.predict(cell, Backend.VECTOR), two);
      double alone = runs[0].median()[0];
      double shared = runs[1].median()[0];
      table.row(cell, alone, shared, alone / shared, least(runs[0]) / least(runs[1]));
    }
  }

  /** A service runs many shapes through the same compiled kernels; a fork sees only one. */
  void mixed() {
    for (Cell cell : Cell.inference(harness.settings.gridSeed)) {
      harness.alternate(harness.predict(cell, Backend.VECTOR).inThisJvm().warmUp(0));
    }
    Table table =
        harness.table(
            "mixed",
            "the least time of a call in a JVM that has run every cell, against a fresh JVM",
            NANOSECONDS.of("mixed"),
            NANOSECONDS.of("fresh"),
            RATIO.of("vs fresh"));
    for (Cell cell : grid()) {
      Forks[] runs =
          harness.runInTurn(
              harness.predict(cell, Backend.VECTOR).inThisJvm(),
              harness.predict(cell, Backend.VECTOR));
      table.row(cell, least(runs[0]), least(runs[1]), least(runs[1]) / least(runs[0]));
    }
    table.summarise();
  }

  /** One ONNX file, or each one in a folder. */
  void models(Path path) throws IOException {
    List<Path> files;
    try (Stream<Path> found = Files.isDirectory(path) ? Files.list(path) : Stream.of(path)) {
      files = found.filter(file -> Subject.isOnnx(file.toString())).sorted().toList();
    }
    if (files.isEmpty()) {
      throw new IllegalArgumentException(path + " is neither an .onnx file nor a folder with one");
    }
    for (int rows : new int[] {1, 256}) {
      Table table =
          harness.table(
              "models x" + rows,
              "a call on one thread; '-' where an engine is skipped or refuses the batch",
              NANOSECONDS.of("vector"),
              NANOSECONDS.of("scalar"),
              NANOSECONDS.of("ONNX Runtime"),
              RATIO.of("vs scalar"),
              RATIO.of("vs ONNX Runtime"));
      for (Cell cell :
          harness.chosen(files.stream().map(file -> new Cell(file.toString(), rows)).toList())) {
        model(table, cell, Files.isDirectory(path));
      }
      table.summarise();
    }
  }

  private void model(Table table, Cell cell, boolean oneOfMany) throws IOException {
    Subject subject;
    try {
      subject = Subject.of(cell.workload());
    } catch (IOException | IllegalArgumentException e) {
      if (!oneOfMany) {
        throw e;
      }
      harness.say(cell + " is left out: " + e.getMessage());
      return;
    }
    boolean races =
        !harness.settings.skip.contains(Engine.ONNXRUNTIME)
            && OnnxRuntimePeer.accepts(subject, cell.rows());
    double[][] runs =
        harness.alternate(
            races ? harness.race(cell) : harness.predict(cell, Backend.VECTOR), scalar(cell));
    double[] race = runs[0];
    table.row(
        cell, race[0], runs[1][0], race[Harness.PEER], runs[1][0] / race[0], race[Harness.LEAD]);
  }
}
