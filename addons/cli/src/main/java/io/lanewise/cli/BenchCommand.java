package io.lanewise.cli;

/** In a checkout the launcher runs the benchmarks itself, so this is reached only elsewhere. */
final class BenchCommand implements Action {

  BenchCommand(Options options) {
    options.describe("Times a suite of benchmarks, or an ONNX file. Needs the source checkout.");
    options.spec.parser().unmatchedArgumentsAllowed(true);
  }

  @Override
  public void run(Console console) {
    throw new IllegalStateException(
        "the benchmarks are not part of this archive; run ./lanewise bench in a source checkout");
  }
}
