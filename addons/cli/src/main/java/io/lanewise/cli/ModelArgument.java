package io.lanewise.cli;

import io.lanewise.model.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The model that a command's first argument names. */
final class ModelArgument {
  @Parameters(index = "0", paramLabel = "MODEL", description = "A Lanewise or ONNX model file.")
  Path path;

  @Option(
      names = "--outputs",
      split = ",",
      paramLabel = "NAME",
      description = "The outputs of an ONNX file to compute, by name.")
  List<String> outputs = new ArrayList<>();

  Model load() throws IOException {
    return ModelFiles.load(path, outputs);
  }
}
