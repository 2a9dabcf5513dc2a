package io.lanewise.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that all suites share. */
final class Settings {
  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Run only the cells whose label contains a match, such as 'wide|x1$'.")
  Pattern only = Pattern.compile("");

  @Option(
      names = "--skip",
      split = ",",
      paramLabel = "ENGINE",
      description = "Leave out: scalar, plain, onnxruntime, pytorch, sklearn, fann, peak.")
  List<Engine> skip = new ArrayList<>();

  @Option(
      names = "--forks",
      paramLabel = "N",
      description = "Fresh processes for each figure, taking turns; the median counts (1).")
  int forks = 1;

  @Option(
      names = "--time",
      paramLabel = "MS",
      description = "Milliseconds in each of a fork's 5 JMH iterations (100).")
  int millis = 100;

  @Option(
      names = "--grid-seed",
      paramLabel = "N",
      description = "Draw untidy widths and batch sizes in place of the standard grids.")
  @Nullable Long gridSeed;

  @Option(names = "--java", paramLabel = "FILE", description = "The java program to measure.")
  Path java = Path.of(System.getProperty("java.home"), "bin", "java");

  @Option(names = "--jvm", paramLabel = "FLAG", description = "A flag for the measured JVMs.")
  List<String> jvmFlags = new ArrayList<>();

  @Option(names = "--out", paramLabel = "FILE", description = "Append the figures to this file.")
  @Nullable Path out;

  /** What {@code --skip} can leave out. */
  enum Engine {
    SCALAR,
    PLAIN,
    ONNXRUNTIME,
    PYTORCH,
    SKLEARN,
    FANN,
    PEAK
  }
}
