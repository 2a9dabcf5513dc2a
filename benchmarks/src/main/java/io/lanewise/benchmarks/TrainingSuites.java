package io.lanewise.benchmarks;

import static io.lanewise.benchmarks.Table.Unit.NANOSECONDS;
import static io.lanewise.benchmarks.Table.Unit.NUMBER;
import static io.lanewise.benchmarks.Table.Unit.RATIO;

import io.lanewise.benchmarks.Harness.Trial;
import io.lanewise.benchmarks.Settings.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Training against PyTorch, scikit-learn and FANN, and on threads. */
final class TrainingSuites {
  private static final int ROWS = 60_000;
  private static final int ONLINE_ROWS = 10_000;
  private static final int EPOCHS = 2;
  private static final Path PEERS =
      Path.of(
          System.getenv()
              .getOrDefault(
                  "LANEWISE_PEERS", System.getProperty("user.home") + "/.cache/lanewise/peers"));

  private final Harness harness;

  TrainingSuites(Harness harness) {
    this.harness = harness;
  }

  private List<Cell> grid() {
    return harness.chosen(Cell.training(harness.settings.gridSeed));
  }

  void againstPython() throws IOException {
    Table table =
        harness.table(
            "training",
            "an epoch of 60,000 rows on one thread, and the loss after " + EPOCHS,
            NANOSECONDS.of("Lanewise"),
            NANOSECONDS.of("PyTorch"),
            NANOSECONDS.of("sklearn"),
            RATIO.of("vs PyTorch"),
            RATIO.of("at best"),
            RATIO.of("vs sklearn"),
            NUMBER.of("loss"),
            NUMBER.of("PyTorch loss"),
            NUMBER.of("sklearn loss"));
    for (Cell cell : grid()) {
      Forks[] forks =
          race(cell, ROWS, lanewise("plain", 1), python(Engine.PYTORCH), python(Engine.SKLEARN));
      double[][] runs = Forks.medians(forks);
      double time = runs[0][0];
      table.row(
          cell,
          time * 1e9,
          runs[1][0] * 1e9,
          runs[2][0] * 1e9,
          runs[1][0] / time,
          atBest(forks),
          runs[2][0] / time,
          runs[0][2],
          runs[1][2],
          runs[2][2]);
    }
    table.summarise();
  }

  void againstFann() throws IOException {
    Table table =
        harness.table(
            "online",
            "a step of sigmoid backpropagation, and the loss after " + EPOCHS + " epochs",
            NANOSECONDS.of("Lanewise"),
            NANOSECONDS.of("FANN"),
            RATIO.of("vs FANN"),
            RATIO.of("at best"),
            NUMBER.of("loss"),
            NUMBER.of("FANN loss"));
    for (Cell cell : harness.chosen(Cell.ONLINE)) {
      Forks[] forks =
          race(cell, ONLINE_ROWS, lanewise("plain", 1), peer(Engine.FANN, "fann", List.of()));
      double[][] runs = Forks.medians(forks);
      double ours = runs[0][0] * 1e9 / ONLINE_ROWS;
      double theirs = runs[1][0] * 1e9 / ONLINE_ROWS;
      table.row(cell, ours, theirs, theirs / ours, atBest(forks), runs[0][2], runs[1][2]);
    }
    table.summarise();
  }

  void regularised() throws IOException {
    compare(
        "regularised",
        "an epoch with AdamW, dropout and clipping",
        "plain Adam",
        harness.chosen(List.of(new Cell("784-128-10", 128), new Cell("16-64-64-26", 128))),
        lanewise("regularised", 1));
  }

  void threads() throws IOException {
    compare(
        "training threads",
        "an epoch on two threads",
        "1 thread",
        harness.chosen(List.of(new Cell("784-512-256-10", 256), new Cell("16-64-64-26", 32))),
        lanewise("plain", 2));
  }

  void mixed() throws IOException {
    for (Cell cell : Cell.training(harness.settings.gridSeed)) {
      Epochs.race(Problem.of(cell, ONLINE_ROWS), 1, 0, false, 1);
    }
    for (Cell cell : Cell.ONLINE) {
      Epochs.race(Problem.of(cell, ONLINE_ROWS), 1, 0, false, 1);
    }
    compare(
        "training mixed",
        "an epoch in a JVM that has run every cell",
        "fresh",
        grid(),
        job -> () -> Epochs.race(job.problem(), EPOCHS, seconds(), false, 1));
  }

  private void compare(String name, String title, String base, List<Cell> cells, Entrant variant)
      throws IOException {
    Table table =
        harness.table(
            name,
            title,
            NANOSECONDS.of("time"),
            NANOSECONDS.of(base),
            RATIO.of("vs " + base),
            RATIO.of("at best"));
    for (Cell cell : cells) {
      Forks[] forks = race(cell, ROWS, variant, lanewise("plain", 1));
      double[][] runs = Forks.medians(forks);
      table.row(cell, runs[0][0] * 1e9, runs[1][0] * 1e9, runs[1][0] / runs[0][0], atBest(forks));
    }
  }

  /** The second entrant's least time over the first's. */
  private static double atBest(Forks[] forks) {
    return forks[1].least()[0] / forks[0].least()[0];
  }

  /** A problem, and the arguments that hand it to a program as {@link Epochs} describes. */
  private record Job(Problem problem, List<Object> arguments) {}

  private interface Entrant extends Function<Job, Trial> {}

  private double seconds() {
    return harness.settings.millis / 100.0;
  }

  private Forks[] race(Cell cell, int rows, Entrant... entrants) throws IOException {
    Problem problem = Problem.of(cell, rows);
    Path file = Files.createTempFile("lanewise-bench", ".floats");
    file.toFile().deleteOnExit();
    try {
      problem.write(file);
      Job job =
          new Job(
              problem,
              List.of(file, cell.workload(), cell.rows(), rows, EPOCHS, problem.rate(), seconds()));
      Forks[] forks =
          harness.runInTurn(Stream.of(entrants).map(one -> one.apply(job)).toArray(Trial[]::new));
      double[][] runs = Forks.medians(forks);
      for (double[] run : runs) {
        if (Math.abs(run[1] / runs[0][1] - 1) > 1e-3) {
          throw new IllegalStateException(
              "%s: the engines start from different losses, %s and %s"
                  .formatted(cell, runs[0][1], run[1]));
        }
      }
      return forks;
    } finally {
      Files.delete(file);
    }
  }

  private Entrant lanewise(String recipe, int threads) {
    return job -> {
      List<Object> arguments = new ArrayList<>(job.arguments());
      arguments.addAll(List.of(recipe, threads));
      return harness.java(Epochs.class, List.of(), arguments);
    };
  }

  private Entrant python(Engine engine) {
    Path script = Path.of(System.getProperty("lanewise.home", "."), "benchmarks/peers/train.py");
    return peer(engine, "python", List.of(script, engine.name().toLowerCase(Locale.ROOT)));
  }

  private Entrant peer(Engine engine, String program, List<Object> first) {
    Path file = PEERS.resolve("bin").resolve(program);
    if (!Files.isExecutable(file) && !harness.settings.skip.contains(engine)) {
      throw new IllegalStateException(
          file + " is missing: run benchmarks/peers/compare, which installs the peers");
    }
    List<Object> command = Stream.concat(Stream.of(file), first.stream()).toList();
    return job -> harness.unlessSkipped(engine, Harness.program(command, job.arguments()));
  }
}
