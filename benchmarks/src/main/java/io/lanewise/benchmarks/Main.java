package io.lanewise.benchmarks;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.lanewise.Backend;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code lanewise bench} command. */
@Command(
    name = "lanewise bench",
    sortOptions = false,
    description = "Measures Lanewise on this machine.",
    footer = {
      "",
      "Suites:",
      "  quick        kernels, inference and steps: the default, about three minutes",
      "  kernels      the three products against the FMA peak",
      "  inference    18 cells, vector against scalar",
      "  steps        training steps, vector against scalar",
      "  onnxruntime  18 cells against ONNX Runtime",
      "  training     epochs against PyTorch and scikit-learn (*)",
      "  online       backpropagation against FANN (*)",
      "  regularised  AdamW, dropout and clipping against plain Adam",
      "  threads      two threads against one",
      "  mixed        every cell in one JVM against a fresh JVM for each",
      "  peak         the widest workload against the FMA peak",
      "  avx2         the same with 256-bit vectors",
      "  warmup       the time of warmUp(), and the speed just after it",
      "  memory       the heap that a network and a predictor keep",
      "  sweep        each feature and a range of sizes, in search of cliffs",
      "  long         all of the above but training, online, peak and avx2",
      "  commands     the command line as whole processes, against the bare work",
      "  PATH         an ONNX file or a folder of them: vector, scalar, ONNX Runtime",
      "  jmh ARGS     plain JMH; try 'jmh -l' and 'jmh -h'",
      "(*) Run benchmarks/peers/compare once to install these peers."
    })
public final class Main implements Callable<Integer> {
  private interface Suite {
    void run() throws IOException;
  }

  private static final Map<String, List<String>> GROUPS =
      Map.of(
          "quick",
          List.of("kernels", "inference", "steps"),
          "long",
          List.of(
              "kernels",
              "inference",
              "steps",
              "onnxruntime",
              "regularised",
              "threads",
              "mixed",
              "warmup",
              "memory",
              "sweep"));

  @Parameters(paramLabel = "SUITE", description = "The suites to run; see below.")
  List<String> names = List.of("quick");

  @Mixin final Settings settings = new Settings();

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Spec CommandSpec spec;

  private Main() {}

  public static void main(String[] args) throws IOException {
    if (args.length > 0 && args[0].equals("jmh")) {
      org.openjdk.jmh.Main.main(Arrays.copyOfRange(args, 1, args.length));
    } else {
      System.exit(commandLine().execute(args));
    }
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler((failure, line, parsed) -> {
          line.getErr().println("lanewise bench: " + failure.getMessage());
          return 1;
        });
  }

  @Override
  public Integer call() throws IOException {
    if (settings.forks < 1 || settings.millis < 1) {
      throw new ParameterException(
          spec.commandLine(),
          "--forks is %d and --time is %d; both must be at least 1"
              .formatted(settings.forks, settings.millis));
    }
    Path out = settings.out;
    try (Writer results =
        out == null ? Writer.nullWriter() : Files.newBufferedWriter(out, CREATE, APPEND)) {
      Harness harness =
          new Harness(settings, spec.commandLine().getOut(), new PrintWriter(results));
      List<Suite> suites = new ArrayList<>();
      for (String name : names) {
        GROUPS.getOrDefault(name, List.of(name)).forEach(one -> suites.add(suite(one, harness)));
      }
      if (Backend.active() != Backend.VECTOR) {
        throw new IllegalStateException("the vector back end is off: " + Backend.reason());
      }
      harness.say(
          "Java %s on %s, %d-bit vectors, %d processors."
              .formatted(
                  Runtime.version(),
                  System.getProperty("os.arch"),
                  Backend.vectorBits(),
                  Runtime.getRuntime().availableProcessors()));
      harness.say(FashionMnist.describe());
      for (Suite suite : suites) {
        suite.run();
      }
    }
    return 0;
  }

  private Suite suite(String name, Harness harness) {
    InferenceSuites inference = new InferenceSuites(harness);
    TrainingSuites training = new TrainingSuites(harness);
    return switch (name) {
      case "kernels" -> new ScalarSuites(harness)::kernels;
      case "inference" -> new ScalarSuites(harness)::inference;
      case "steps" -> new ScalarSuites(harness)::steps;
      case "onnxruntime" -> inference::againstOnnxRuntime;
      case "training" -> training::againstPython;
      case "online" -> training::againstFann;
      case "regularised" -> training::regularised;
      case "threads" -> both(inference::threads, training::threads);
      case "mixed" -> both(inference::mixed, training::mixed);
      case "peak" -> () -> inference.shareOfPeak("peak");
      case "avx2" -> () -> inference.shareOfPeak("avx2", "-XX:UseAVX=2");
      case "warmup" -> new FootprintSuites(harness)::warmUp;
      case "memory" -> new FootprintSuites(harness)::memory;
      case "sweep" -> new Sweep(harness)::run;
      case "commands" -> () -> CommandSuite.run(harness);
      default -> {
        if (!Files.exists(Path.of(name))) {
          throw new ParameterException(
              spec.commandLine(), "'" + name + "' is neither a suite nor a file");
        }
        yield () -> inference.models(Path.of(name));
      }
    };
  }

  private static Suite both(Suite first, Suite second) {
    return () -> {
      first.run();
      second.run();
    };
  }
}
