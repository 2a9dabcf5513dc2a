package io.lanewise.cli;

import io.lanewise.model.Model;
import io.lanewise.onnx.Onnx;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = "Writes a model as ONNX, or as a Lanewise file without its training state.",
    footer = {
      "%nExamples:",
      "  lanewise convert houses.lw houses.onnx",
      "  lanewise convert policy.onnx policy.lw --outputs actions"
    })
final class ConvertCommand implements Action {
  @Mixin ModelArgument source;

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "The file to write: ONNX if its name ends in .onnx, else a Lanewise model.")
  Path out;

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
