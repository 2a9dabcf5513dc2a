package io.lanewise.cli;

import com.google.gson.JsonObject;
import io.lanewise.cli.Text.Fact;
import io.lanewise.data.RowStream;
import io.lanewise.data.Rows;
import io.lanewise.model.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

final class EvalCommand implements Action {
  private final ModelArgument source;
  private final TargetOptions target;
  private final BackendOption backend;
  private final ReadOptions reading;

  @SuppressWarnings("NullAway.Init") // It is required.
  private Path data;

  private boolean json;

  EvalCommand(Options options) {
    options.describe("Scores a model on a table that has the true values.");
    options.examples(
        "%nExamples:",
        "  lanewise eval houses.lw sold-houses.csv",
        "  lanewise eval digits.onnx images.gz --labels labels.gz --json");
    options.listInOrder();
    source = new ModelArgument(options);
    options.path("DATA", given -> data = given, ReadOptions.DATA_HELP);
    options.flag("--json", given -> json = given, "Print the scores as one JSON object.");
    target = new TargetOptions(options);
    backend = new BackendOption(options);
    reading = new ReadOptions(options);
  }

  @Override
  public void run(Console console) throws IOException {
    backend.check();
    Model model = target.withTarget(source.load(), console);
    Inference inference = new Inference(model.network(), backend, 0);
    Evaluation evaluation = Evaluation.of(model, inference);
    long started = System.nanoTime();
    try (RowStream stream =
        ReadOptions.stream(target.reader(reading), data, console, model.encoding(), true)) {
      for (Rows rows = stream.next(); rows != null; rows = stream.next()) {
        evaluation.add(rows);
      }
      console.note(stream.notes());
    }
    double seconds = (System.nanoTime() - started) / 1e9;
    if (json) {
      JsonObject object = new JsonObject();
      evaluation.addTo(object);
      backend.addTo(object, inference.used());
      Summary.addHistory(object, model);
      object.addProperty("rowsPerSecond", Math.round(evaluation.rows() / seconds));
      console.print(List.of(object.toString()));
    } else {
      List<Fact> facts = new ArrayList<>(evaluation.facts());
      facts.add(0, new Fact("rows", Text.count(evaluation.rows())));
      console.print(Text.lines(facts));
      if (evaluation instanceof ClassEvaluation classes) {
        console.print(classes.confusion().lines());
      }
    }
  }
}
