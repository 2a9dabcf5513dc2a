package io.lanewise.benchmarks;

import static io.lanewise.benchmarks.Table.Unit.BYTES;
import static io.lanewise.benchmarks.Table.Unit.NANOSECONDS;
import static io.lanewise.benchmarks.Table.Unit.NUMBER;
import static io.lanewise.benchmarks.Table.Unit.RATIO;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.benchmarks.Harness.Jmh;
import io.lanewise.benchmarks.Harness.Trial;
import io.lanewise.benchmarks.Settings.Engine;
import io.lanewise.train.Loss;
import io.lanewise.train.Optimizer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each feature beside the plainest one of its kind, and each size beside its neighbour, on shapes
 * that the grids do not have. It runs in one JVM, as a service would, with short iterations.
 */
final class Sweep {
  private static final String SHAPE = "75-150-90-7";
  private static final int ROWS = 96;
  private static final int[] WIDTHS = {
    1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 48, 63, 64, 65, 100, 127, 128, 129, 255, 256, 257,
    511, 512, 513, 1023, 1024, 1025, 2048, 4095, 4096
  };
  private static final int[] ROW_COUNTS = {
    1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, 255, 256, 257,
    1000, 10_000, 100_000, 1_000_000
  };

  private final Harness harness;

  Sweep(Harness harness) {
    this.harness = harness;
  }

  void run() {
    activations();
    recipes();
    for (int rows : new int[] {1, ROWS}) {
      sizes("widths x" + rows, WIDTHS, w -> new Cell("75-" + w + "-" + w + "-7", rows));
      sizes(
          "outputs x" + rows,
          new int[] {1, 2, 3, 4, 5, 8, 9, 16, 17},
          w -> new Cell("75-150-" + w, rows));
      sizes(
          "depths x" + rows,
          new int[] {1, 2, 3, 5, 10, 20},
          depth -> new Cell("90-".repeat(depth) + "90", rows));
    }
    sizes("rows", ROW_COUNTS, rows -> new Cell(SHAPE, rows));
    models();
  }

  private Trial brief(Jmh benchmark) {
    return benchmark.inThisJvm().brief();
  }

  private Trial scalar(Cell cell) {
    return harness.unlessSkipped(Engine.SCALAR, brief(harness.predict(cell, Backend.SCALAR)));
  }

  private void activations() {
    List<Cell> cells =
        Stream.of(
                Activation.RELU,
                Activation.IDENTITY,
                Activation.leakyRelu(0.1f),
                Activation.SIGMOID,
                Activation.TANH,
                Activation.ELU,
                Activation.SELU,
                Activation.SILU,
                Activation.GELU,
                Activation.GELU_TANH,
                Activation.SOFTPLUS,
                Activation.SOFTMAX)
            .map(activation -> new Cell(SHAPE + ":" + activation, ROWS))
            .filter(cell -> harness.isChosen("activations " + cell))
            .toList();
    Table table =
        harness.table(
            "sweep activations",
            "a call and a training step; a cost is a multiple of the first row's time",
            NANOSECONDS.of("call"),
            NUMBER.of("cost"),
            RATIO.of("vs ONNX Runtime"),
            RATIO.of("vs scalar"),
            NANOSECONDS.of("step"),
            NUMBER.of("step cost"));
    double[][] first = null;
    for (Cell cell : cells) {
      boolean trains = !cell.shape().hidden().equals(Activation.SOFTMAX);
      double[][] runs =
          harness.alternate(
              brief(harness.race(cell)),
              scalar(cell),
              trains ? step(cell, "standard") : Harness.ABSENT);
      first = first == null ? runs : first;
      double time = runs[0][0];
      table.row(
          cell,
          time,
          time / first[0][0],
          runs[0][Harness.LEAD],
          runs[1][0] / time,
          runs[2][0],
          runs[2][0] / first[2][0]);
    }
    table.summarise();
  }

  private Trial step(Cell cell, String recipe) {
    return brief(harness.step(cell, Backend.VECTOR).with("recipe", recipe));
  }

  private void recipes() {
    float rate = 1e-3f;
    Stream<String> optimizers =
        Stream.of(
                Optimizer.sgd(rate),
                Optimizer.momentum(rate, 0.9f),
                Optimizer.nesterov(rate, 0.9f),
                Optimizer.rmsProp(rate),
                Optimizer.adam(rate),
                Optimizer.adamW(rate, 0.01f),
                Optimizer.irprop())
            .map(optimizer -> Activation.SOFTMAX + "/" + Loss.CROSS_ENTROPY + "/" + optimizer);
    Stream<String> losses =
        Stream.of(
                Activation.SIGMOID + "/" + Loss.CROSS_ENTROPY,
                Activation.SIGMOID + "/" + Loss.SQUARED_ERROR,
                Activation.IDENTITY + "/" + Loss.SQUARED_ERROR,
                Activation.IDENTITY + "/" + Loss.huber(1))
            .map(loss -> loss + "/" + Optimizer.sgd(rate));
    Table table =
        harness.table(
            "sweep recipes",
            "a training step of " + SHAPE + "; a cost is a multiple of the first row's time",
            NANOSECONDS.of("1 row"),
            NUMBER.of("cost at 1"),
            NANOSECONDS.of(ROWS + " rows"),
            NUMBER.of("cost at " + ROWS),
            BYTES.of("bytes"));
    double[][] first = null;
    for (String recipe : Stream.concat(optimizers, losses).toList()) {
      if (harness.isChosen("recipes " + recipe)) {
        double[][] runs =
            harness.alternate(
                step(new Cell(SHAPE, 1), recipe), step(new Cell(SHAPE, ROWS), recipe));
        first = first == null ? runs : first;
        table.row(
            recipe.replaceAll("\\(.*?\\)", ""),
            runs[0][0],
            runs[0][0] / first[0][0],
            runs[1][0],
            runs[1][0] / first[1][0],
            runs[1][1]);
      }
    }
  }

  private void sizes(String name, int[] sizes, IntFunction<Cell> cells) {
    Table table =
        harness.table(
            "sweep " + name,
            "a call; 'jump' is the change from the row above that the arithmetic does not explain",
            NANOSECONDS.of("call"),
            NUMBER.of("GFLOP/s"),
            NUMBER.of("jump"),
            RATIO.of("vs ONNX Runtime"));
    double lastTime = Double.NaN;
    double lastFlops = Double.NaN;
    for (int size : IntStream.of(sizes).filter(s -> harness.isChosen(name + " " + s)).toArray()) {
      Cell cell = cells.apply(size);
      double[] race = harness.alternate(brief(harness.race(cell)))[0];
      double time = race[0];
      double flops = cell.flops();
      table.row(
          size, time, flops / time, jump(time / lastTime, flops / lastFlops), race[Harness.LEAD]);
      lastTime = time;
      lastFlops = flops;
    }
    table.summarise();
  }

  /** 1 while time grows, but no faster than the work; otherwise how far it is outside that. */
  static double jump(double timeGrowth, double workGrowth) {
    return Math.max(1, Math.max(timeGrowth / workGrowth, 1 / timeGrowth));
  }

  private void models() {
    Table table =
        harness.table(
            "sweep models",
            "scoring beside the bare network and look-ups; files beside copying and summing their bytes, that and reordering the weights, or ONNX Runtime",
            NANOSECONDS.of("time"),
            NANOSECONDS.of("bare"),
            NUMBER.of("cost"));
    for (String shape : List.of(SHAPE, "900-1500-700-7")) {
      Cell one = new Cell(shape, 1);
      model(
          table,
          "scoreMap",
          one,
          harness.predict(one, Backend.VECTOR),
          harness.jmh(ModelBenchmark.class, "lookUp", one));
      for (Cell cell : List.of(one, new Cell(shape, 1000))) {
        model(table, "scoreRaw", cell, harness.predict(cell, Backend.VECTOR));
      }
      for (String method : List.of("save", "load", "writeOnnx", "readOnnx")) {
        Jmh copy = harness.jmh(ModelBenchmark.class, "copyAndSum", one);
        model(table, method, one, copy);
        String reordered = method + ", reordered " + one;
        if (harness.isChosen("models " + reordered)) {
          beside(
              table,
              reordered,
              method,
              one,
              copy,
              harness.jmh(ModelBenchmark.class, "reorder", one));
        }
      }
      String label = "readOnnx, peer " + one;
      if (harness.isChosen("models " + label)
          && !harness.settings.skip.contains(Engine.ONNXRUNTIME)) {
        beside(
            table, label, "readOnnx", one, harness.jmh(ModelBenchmark.class, "createSession", one));
      }
    }
  }

  private void model(Table table, String method, Cell cell, Jmh... bare) {
    if (harness.isChosen("models " + method + " " + cell)) {
      beside(table, method + " " + cell, method, cell, bare);
    }
  }

  /** A row with the method's time and the sum of the bare parts'. */
  private void beside(Table table, String label, String method, Cell cell, Jmh... bare) {
    Trial[] trials = new Trial[bare.length + 1];
    Arrays.setAll(
        trials,
        i ->
            brief(
                i < bare.length
                    ? bare[i]
                    : harness.jmh(ModelBenchmark.class, method, cell).warmUp(15)));
    double[][] runs = harness.alternate(trials);
    double least = Arrays.stream(runs, 0, bare.length).mapToDouble(run -> run[0]).sum();
    table.row(label, runs[bare.length][0], least, runs[bare.length][0] / least);
  }
}
