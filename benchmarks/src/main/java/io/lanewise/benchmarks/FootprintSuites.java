package io.lanewise.benchmarks;

import static io.lanewise.benchmarks.Table.Unit.BYTES;
import static io.lanewise.benchmarks.Table.Unit.NANOSECONDS;
import static io.lanewise.benchmarks.Table.Unit.NUMBER;

import java.util.List;

/** The cost of starting, and of holding a network. */
final class FootprintSuites {
  private static final int MANY_ROWS = 8192;

  /** With these the heap's size after a collection is that of its live objects. */
  private static final List<String> EXACT_HEAP =
      List.of("-XX:+UseSerialGC", "-XX:-UseTLAB", "-XX:MarkSweepAlwaysCompactCount=1");

  private final Harness harness;

  FootprintSuites(Harness harness) {
    this.harness = harness;
  }

  void warmUp() {
    warmUp("warmup", "a call", Cell.inference(harness.settings.gridSeed));
    warmUp("trainer", "a step", Cell.training(harness.settings.gridSeed));
  }

  private void warmUp(String what, String call, List<Cell> cells) {
    Table table =
        harness.table(
            what,
            "warmUp() in a fresh JVM, then " + call + " in the first 20 ms and a second later",
            NANOSECONDS.of("warmUp()"),
            NANOSECONDS.of("first"),
            NANOSECONDS.of("steady"),
            NUMBER.of("first/steady"),
            NANOSECONDS.of("least warmUp()"),
            NUMBER.of("at best"));
    for (Cell cell : harness.chosen(cells)) {
      Forks forks = measure(what, cell.workload(), cell.rows(), List.of());
      double[] run = forks.median();
      double[] least = forks.least();
      table.row(cell, run[0], run[1], run[2], run[1] / run[2], least[0], least[1] / least[2]);
    }
  }

  void memory() {
    Table table =
        harness.table(
            "memory",
            "bytes kept on the heap by a network, and by a predictor after a call",
            BYTES.of("float weights"),
            BYTES.of("whole network"),
            NUMBER.of("network/weights"),
            BYTES.of("after 1 row"),
            BYTES.of("after " + MANY_ROWS));
    for (String workload : harness.chosen(Cell.WORKLOADS)) {
      double[] run = measure("memory", workload, MANY_ROWS, EXACT_HEAP).median();
      table.row(workload, run[0], run[1], run[1] / run[0], run[2], run[3]);
    }
  }

  private Forks measure(String what, String workload, int rows, List<String> flags) {
    return harness
        .runInTurn(harness.java(Footprint.class, flags, List.of(what, workload, rows)))[0];
  }
}
