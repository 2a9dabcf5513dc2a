package io.lanewise.benchmarks;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.Predictor;
import io.lanewise.train.Trainer;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * What only a fresh JVM can show. Arguments: {@code warmup}, {@code trainer} or {@code memory},
 * WORKLOAD, ROWS.
 */
public final class Footprint {
  private static final long WINDOW_NANOS = 20_000_000;
  private static final int WINDOWS = 50;
  private static final int COPIES = 8;

  private Footprint() {}

  public static void main(String[] args) {
    Workload workload = Workload.parse(args[1]);
    int rows = Integer.parseInt(args[2]);
    double[] figures =
        switch (args[0]) {
          case "warmup" -> predictor(workload, rows);
          case "trainer" -> trainer(new Cell(args[1], rows));
          default -> memory(workload, rows);
        };
    System.out.println(String.join(" ", Arrays.stream(figures).mapToObj(String::valueOf).toList()));
  }

  private static double[] predictor(Workload workload, int rows) {
    Network network = workload.network(Activation.IDENTITY);
    Batches batches = new Batches(network, Rows.of(Batches.poolRows(rows), network.inputs()), rows);
    float[] out = new float[rows * network.outputs()];
    long begin = System.nanoTime();
    Predictor predictor = network.predictor();
    predictor.warmUp();
    return afterWarmUp(
        begin,
        () -> predictor.predict(batches.values, batches.offset(batches.next()), out, 0, rows));
  }

  private static double[] trainer(Cell cell) {
    // Scalar labels leave the vector kernels cold.
    Problem problem = Problem.of(cell, cell.rows(), Backend.SCALAR);
    long begin = System.nanoTime();
    Trainer trainer = problem.trainer(Backend.VECTOR).build();
    trainer.warmUp();
    return afterWarmUp(begin, () -> trainer.step(problem.inputs, problem.targets, cell.rows()));
  }

  /** Nanoseconds since {@code begin}, for a call now, and for a call a second later. */
  private static double[] afterWarmUp(long begin, Runnable call) {
    double warmUp = (double) (System.nanoTime() - begin);
    double first = window(call);
    DoubleStream later = DoubleStream.generate(() -> window(call));
    return new double[] {warmUp, first, Harness.median(later.limit(WINDOWS).skip(WINDOWS / 2))};
  }

  private static double window(Runnable call) {
    long begin = System.nanoTime();
    long calls = 0;
    // Doubling keeps the cost of reading the clock out of a call that takes less than it does.
    for (long burst = 1; System.nanoTime() - begin < WINDOW_NANOS; burst *= 2) {
      for (long i = 0; i < burst; i++, calls++) {
        call.run();
      }
    }
    return (double) (System.nanoTime() - begin) / (double) calls;
  }

  /** Bytes of weights, of a network, and of a predictor after one row and after many. */
  private static double[] memory(Workload workload, int rows) {
    Network network = workload.network(Activation.IDENTITY);
    network.warmUp();
    float[] in = Rows.normal(rows * network.inputs());
    float[] out = new float[rows * network.outputs()];
    double few = retained(() -> used(network, in, out, 1));
    double many = retained(() -> used(network, in, out, rows));
    double whole =
        retained(() -> {
          // A network may lay its weights out only once it is used.
          Network fresh = workload.network(Activation.IDENTITY);
          used(fresh, in, out, 1);
          used(fresh, in, out, Math.min(rows, 256));
          return fresh;
        });
    return new double[] {(double) network.parameters() * Float.BYTES, whole, few, many};
  }

  private static Predictor used(Network network, float[] in, float[] out, int rows) {
    Predictor predictor = network.predictor();
    predictor.predict(in, 0, out, 0, rows);
    return predictor;
  }

  /** What the heap frees when the objects are dropped, for each of them. */
  private static double retained(Supplier<Object> maker) {
    Object[] copies = Stream.generate(maker).limit(COPIES).toArray();
    try {
      heap();
      long held = heap();
      Arrays.fill(copies, "");
      return (double) (held - heap()) / COPIES;
    } finally {
      Reference.reachabilityFence(maker);
      Reference.reachabilityFence(copies);
    }
  }

  private static long heap() {
    var memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
