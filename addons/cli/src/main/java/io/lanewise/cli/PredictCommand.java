package io.lanewise.cli;

import io.lanewise.data.RowStream;
import io.lanewise.data.Rows;
import io.lanewise.data.TableReader;
import io.lanewise.model.Model;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

final class PredictCommand implements Action {
  private final ModelArgument source;
  private final BackendOption backend;
  private final ReadOptions reading;

  @SuppressWarnings("NullAway.Init") // It is required.
  private Path data;

  private boolean raw;
  private @Nullable String target;

  PredictCommand(Options options) {
    options.describe(
        "Writes a model's prediction for each row of a table, as CSV on standard output.");
    options.examples(
        "%nExamples:",
        "  lanewise predict houses.lw new-houses.csv > prices.csv",
        "  zcat rows.csv.gz | lanewise predict policy.onnx - --raw --outputs actions");
    options.listInOrder();
    source = new ModelArgument(options);
    options.path("DATA", given -> data = given, ReadOptions.DATA_HELP);
    options.flag(
        "--raw",
        given -> raw = given,
        "Read rows of numbers as the network's input, and print its output with no header.");
    options.value(
        "--target",
        "COLUMN",
        String.class,
        given -> target = given,
        "A column of true values to pass over, for a model that names no columns.");
    backend = new BackendOption(options);
    reading = new ReadOptions(options);
  }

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
