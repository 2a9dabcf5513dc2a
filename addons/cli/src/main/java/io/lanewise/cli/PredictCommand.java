package io.lanewise.cli;

import io.lanewise.data.RowStream;
import io.lanewise.data.Rows;
import io.lanewise.data.TableReader;
import io.lanewise.model.Model;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Writes a model's prediction for each row of a table, as CSV on standard output.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  lanewise predict houses.lw new-houses.csv > prices.csv",
      "  zcat rows.csv.gz | lanewise predict policy.onnx - --raw --outputs actions"
    })
final class PredictCommand implements Action {
  @Mixin ModelArgument source;

  @Parameters(index = "1", paramLabel = "DATA", description = ReadOptions.DATA_HELP)
  Path data;

  @Option(
      names = "--raw",
      description =
          "Read rows of numbers as the network's input, and print its output with no header.")
  boolean raw;

  @Option(
      names = "--target",
      paramLabel = "COLUMN",
      description = "A column of true values to pass over, for a model that names no columns.")
  @Nullable String target;

  @Mixin BackendOption backend;
  @Mixin ReadOptions reading;

  @Override
  public void run(Console console) throws IOException {
    backend.check();
    Model loaded = source.load();
    Model model = raw ? Model.of(loaded.network()) : loaded;
    Inference inference = new Inference(model.network(), backend, 0);
    PredictionWriter writer = new PredictionWriter(model, !raw, console.out());
    TableReader reader = reading.reader(null);
    if (target != null) {
      reader.target(target);
    }
    try (RowStream stream = ReadOptions.stream(reader, data, console, model.encoding(), false)) {
      for (Rows rows = stream.next(); rows != null; rows = stream.next()) {
        writer.write(inference.run(rows, 0, rows.count()), rows.count());
      }
      writer.flush();
      console.note(stream.notes());
    }
  }
}
