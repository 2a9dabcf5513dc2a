package io.lanewise.cli;

import io.lanewise.model.Model;
import io.lanewise.onnx.Onnx;
import java.io.IOException;
import java.nio.file.Path;

final class ConvertCommand implements Action {
  private final ModelArgument source;

  @SuppressWarnings("NullAway.Init") // It is required.
  private Path out;

  ConvertCommand(Options options) {
    options.describe("Writes a model as ONNX, or as a Lanewise file without its training state.");
    options.examples(
        "%nExamples:",
        "  lanewise convert houses.lw houses.onnx",
        "  lanewise convert policy.onnx policy.lw --outputs actions");
    source = new ModelArgument(options);
    options.path(
        "OUT",
        given -> out = given,
        "The file to write: ONNX if its name ends in .onnx, else a Lanewise model.");
  }

  @Override
  public void run(Console console) throws IOException {
    ModelFiles.checkOutput(out, source.path);
    Model model = source.load();
    if (ModelFiles.isOnnxName(out)) {
      Onnx.write(model, out);
    } else {
      model.withTrainingState(null).save(out);
    }
    console.note("wrote " + out);
  }
}
