package io.lanewise.cli;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/** In a checkout the launcher runs the benchmarks itself, so this is reached only elsewhere. */
@Command(description = "Times a suite of benchmarks, or an ONNX file. Needs the source checkout.")
final class BenchCommand implements Action {
  @Unmatched List<String> arguments;

  @Override
  public void run(Console console) {
    throw new IllegalStateException(
        "the benchmarks are not part of this archive; run ./lanewise bench in a source checkout");
  }
}
