package io.lanewise.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.openjdk.jmh.runner.format.OutputFormatFactory.createFormatInstance;

import io.lanewise.Backend;
import io.lanewise.benchmarks.Settings.Engine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH benchmarks and other programs by turns, so that a slow minute hits them alike. */
final class Harness {
  /** One measurement: a few figures, the time first. */
  interface Trial {
    double[] run() throws IOException, InterruptedException;
  }

  /** Stands for an engine that is left out. */
  static final Trial ABSENT = () -> new double[] {Double.NaN, Double.NaN, Double.NaN};

  /** Where a race gives the peer's time, and the median ratio of that to ours just before it. */
  static final int PEER = 3;

  static final int LEAD = 4;

  /** Where a JMH benchmark gives the time in its fastest iteration, and a race the peer's. */
  static final int LEAST = 2;

  static final int PEER_LEAST = 5;

  private static final int ITERATIONS = 5;

  final Settings settings;
  private final PrintWriter screen;
  private final PrintWriter results;

  Harness(Settings settings, PrintWriter screen, PrintWriter results) {
    this.settings = settings;
    this.screen = screen;
    this.results = results;
  }

  Table table(String name, String title, Table.Column... columns) {
    String grid = settings.gridSeed == null ? "" : " (seed " + settings.gridSeed + ")";
    return new Table(screen, results, name + grid, title, columns);
  }

  void say(String line) {
    screen.println(line);
    screen.flush();
  }

  /** The cells that {@code --only} lets through. */
  <T> List<T> chosen(List<T> cells) {
    return cells.stream().filter(this::isChosen).toList();
  }

  boolean isChosen(Object label) {
    return settings.only.matcher(label.toString()).find();
  }

  Trial unlessSkipped(Engine engine, Trial trial) {
    return settings.skip.contains(engine) ? ABSENT : trial;
  }

  /** Runs the trials in turn, once for each fork, and gives each one's median figures. */
  double[][] alternate(Trial... trials) {
    return Forks.medians(runInTurn(trials));
  }

  /** Runs the trials in turn, once for each fork. */
  Forks[] runInTurn(Trial... trials) {
    Forks[] runs = Stream.generate(Forks::new).limit(trials.length).toArray(Forks[]::new);
    try {
      for (int fork = 0; fork < settings.forks; fork++) {
        for (int trial = 0; trial < trials.length; trial++) {
          runs[trial].add(trials[trial].run());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
    return runs;
  }

  private static Throwable reason(Throwable failure) {
    Throwable[] suppressed = failure.getSuppressed();
    Throwable inner = suppressed.length > 0 ? suppressed[0] : failure.getCause();
    return inner == null ? failure : reason(inner);
  }

  static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  Trial peakTrial(String... flags) {
    return unlessSkipped(Engine.PEAK, new Jmh(PeakBenchmark.class, "fma").warmUp(5).flags(flags));
  }

  /** The FMA peak in GFLOP/s, measured now. */
  double peak() {
    double peak = PeakBenchmark.FLOPS / runInTurn(peakTrial())[0].least()[LEAST];
    if (!Double.isNaN(peak)) {
      say("\nFMA peak of one core: " + Table.Unit.NUMBER.format(peak) + " GFLOP/s");
    }
    return peak;
  }

  Jmh jmh(Class<?> benchmark, String method, Cell cell) {
    return new Jmh(benchmark, method).with("workload", cell.workload()).with("rows", cell.rows());
  }

  Jmh predict(Cell cell, Backend backend) {
    return jmh(InferenceBenchmark.class, "predict", cell).with("backend", backend);
  }

  Jmh step(Cell cell, Backend backend) {
    return jmh(StepBenchmark.class, "step", cell).with("backend", backend);
  }

  /** The vector back end by turns with ONNX Runtime, unless that is skipped. */
  Jmh race(Cell cell) {
    return settings.skip.contains(Engine.ONNXRUNTIME)
        ? predict(cell, Backend.VECTOR)
        : jmh(RaceBenchmark.class, "byTurns", cell).with("backend", Backend.VECTOR).byTurns();
  }

  /**
   * One fork of a JMH benchmark. Gives a call's median time and garbage, and its least time. In a
   * race these are Lanewise's, and {@link #PEER}, {@link #LEAD} and {@link #PEER_LEAST} follow.
   */
  final class Jmh implements Trial {
    private final OptionsBuilder options = new OptionsBuilder();
    private final List<String> flags = new ArrayList<>(settings.jvmFlags);
    private int sides = 1;

    private Jmh(Class<?> benchmark, String method) {
      options
          .include(Pattern.quote(benchmark.getName() + "." + method) + "$")
          .forks(1)
          .jvm(settings.java.toString())
          .warmupIterations(3)
          .warmupTime(TimeValue.milliseconds(settings.millis))
          .measurementIterations(ITERATIONS)
          .measurementTime(TimeValue.milliseconds(settings.millis))
          .shouldFailOnError(true);
    }

    Jmh with(String parameter, Object value) {
      options.param(parameter, value.toString());
      return this;
    }

    Jmh flags(String... more) {
      flags.addAll(List.of(more));
      return this;
    }

    Jmh warmUp(int iterations) {
      options.warmupIterations(iterations);
      return this;
    }

    /** Gives each side twice the iterations, at half the length. */
    private Jmh byTurns() {
      sides = 2;
      options.warmupIterations(12).measurementIterations(4 * ITERATIONS);
      return shortenedBy(2);
    }

    /** Cuts the iterations to a fifth. */
    Jmh brief() {
      return shortenedBy(5 * sides);
    }

    private Jmh shortenedBy(int factor) {
      TimeValue time = TimeValue.microseconds(settings.millis * 1000L / factor);
      options.warmupTime(time).measurementTime(time);
      return this;
    }

    /** Runs in this JVM, with whatever the JIT has made of the benchmarks before it. */
    Jmh inThisJvm() {
      options.forks(0);
      return this;
    }

    @Override
    public double[] run() {
      // Even a silent JMH passes on what a fork prints, which is of interest only after a failure.
      var log = new ByteArrayOutputStream();
      var format = createFormatInstance(new PrintStream(log, true, UTF_8), VerboseMode.SILENT);
      try {
        Runner runner = new Runner(options.jvmArgs(flags.toArray(String[]::new)).build(), format);
        return figures(List.copyOf(runner.runSingle().getAggregatedResult().getIterationResults()));
      } catch (RunnerException e) {
        throw new IllegalStateException(reason(e) + "\n" + log.toString(UTF_8).strip(), e);
      }
    }

    private double[] figures(List<IterationResult> iterations) {
      int[] ours = IntStream.range(0, iterations.size()).filter(i -> i % sides == 0).toArray();
      IntToDoubleFunction time = i -> iterations.get(i).getPrimaryResult().getScore();
      IntToDoubleFunction peer = i -> sides == 1 ? Double.NaN : time.applyAsDouble(i + 1);
      return new double[] {
        median(IntStream.of(ours).mapToDouble(time)),
        median(IntStream.of(ours).mapToDouble(i -> bytes(iterations.get(i)))),
        IntStream.of(ours).mapToDouble(time).min().orElseThrow(),
        median(IntStream.of(ours).mapToDouble(peer)),
        median(IntStream.of(ours).mapToDouble(i -> peer.applyAsDouble(i) / time.applyAsDouble(i))),
        IntStream.of(ours).mapToDouble(peer).min().orElseThrow()
      };
    }

    private static double bytes(IterationResult iteration) {
      var bytes = iteration.getSecondaryResults().get("bytes");
      return bytes == null
          ? Double.NaN
          : bytes.getScore() / (double) iteration.getMetadata().getAllOps();
    }
  }

  /** A fresh JVM that runs one of this module's programs. */
  Trial java(Class<?> main, List<String> flags, List<?> arguments) {
    List<Object> command = new ArrayList<>();
    command.addAll(List.of(settings.java, "--add-modules=jdk.incubator.vector"));
    command.addAll(flags);
    command.addAll(settings.jvmFlags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    return program(command, arguments);
  }

  /** A program that prints its figures, apart by spaces, as its last line. */
  static Trial program(List<?> command, List<?> arguments) {
    List<String> words =
        Stream.concat(command.stream(), arguments.stream()).map(String::valueOf).toList();
    return () -> {
      Path errors = Files.createTempFile("lanewise-bench", ".log");
      try {
        ProcessBuilder builder = new ProcessBuilder(words).redirectError(errors.toFile());
        // Settings such as OPENBLAS_CORETYPE would hold a peer to old kernels.
        builder.environment().keySet().removeIf(name -> name.startsWith("OPENBLAS_"));
        builder.environment().put("OMP_NUM_THREADS", "1");
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        if (process.waitFor() != 0) {
          throw new IllegalStateException(
              String.join(" ", words) + " failed:\n" + Files.readString(errors));
        }
        String last = output.substring(output.lastIndexOf('\n') + 1);
        return Arrays.stream(last.split(" ")).mapToDouble(Double::parseDouble).toArray();
      } finally {
        Files.delete(errors);
      }
    };
  }
}
