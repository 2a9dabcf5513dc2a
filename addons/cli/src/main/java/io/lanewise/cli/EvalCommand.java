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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Scores a model on a table that has the true values.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  lanewise eval houses.lw sold-houses.csv",
      "  lanewise eval digits.onnx images.gz --labels labels.gz --json"
    })
final class EvalCommand implements Action {
  @Mixin ModelArgument source;

  @Parameters(index = "1", paramLabel = "DATA", description = ReadOptions.DATA_HELP)
  Path data;

  @Option(names = "--json", description = "Print the scores as one JSON object.")
  boolean json;

  @Mixin TargetOptions target;

  @Mixin BackendOption backend;
  @Mixin ReadOptions reading;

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
