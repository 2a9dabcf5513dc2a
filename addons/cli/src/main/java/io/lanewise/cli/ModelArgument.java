package io.lanewise.cli;

import io.lanewise.model.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The model that a command's first argument names. */
final class ModelArgument {

  @SuppressWarnings("NullAway.Init") // It is required.
  Path path;

  List<String> outputs = List.of();

  ModelArgument(Options options) {
    options.path("MODEL", given -> path = given, "A Lanewise or ONNX model file.");
    options.words(
        "--outputs",
        "NAME",
        given -> outputs = given,
        "The outputs of an ONNX file to compute, by name.");
  }

  Model load() throws IOException {
    return ModelFiles.load(path, outputs);
  }
}
