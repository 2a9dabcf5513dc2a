package io.lanewise.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.lanewise.Network;
import io.lanewise.cli.Text.Fact;
import io.lanewise.model.Model;
import io.lanewise.train.Epoch;
import io.lanewise.train.History;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run of {@code train} did, for the terminal, the JSON and the report.
 *
 * @param backend the back end, in words
 */
record Summary(
    Plan plan,
    TrainingData data,
    Model model,
    History history,
    Evaluation evaluation,
    Scored scored,
    String backend) {

  /** The rows that the scores are of. */
  enum Scored {
    TEST,
    HOLDOUT,
    TRAINING
  }

  /** Such as "64-128-10 (relu, softmax), 9,610 parameters". */
  static String shape(Network network) {
    String parameters = Text.count(network.parameters(), "parameter");
    if (!network.isChain()) {
      return Text.count(network.inputs(), "input")
          + ", "
          + Text.count(network.steps().size(), "step")
          + ", "
          + Text.count(network.outputs(), "output")
          + ", "
          + parameters;
    }
    StringBuilder widths = new StringBuilder().append(network.inputs());
    List<String> activations = new ArrayList<>();
    for (int layer = 0; layer < network.layers(); layer++) {
      widths.append('-').append(network.width(layer));
      activations.add(network.activation(layer).toString());
    }
    return widths + " (" + String.join(", ", activations) + "), " + parameters;
  }

  /** Adds how the model was trained, as far as it remembers. */
  static void addHistory(JsonObject json, Model model) {
    json.addProperty("epochs", RunRecord.epochs(model));
    json.addProperty("converged", RunRecord.converged(model));
  }

  String scoredRows() {
    int rows = evaluation.rows();
    return switch (scored) {
      case TEST -> Text.count(rows, "test row");
      case HOLDOUT ->
          Text.count(rows, "held-out row")
              + (TrainingData.hasChangedSplit(model)
                  ? ", which an earlier run may have trained on"
                  : "")
              + (plan.validates() ? ", which also chose the epoch to keep" : "");
      case TRAINING -> "the " + Text.count(rows, "training row") + ", since none was held out";
    };
  }

  /** The network, its training and its speed. */
  List<Fact> facts() {
    Map<String, String> settings = model.trainingState().orElseThrow().properties();
    String dropout = settings.getOrDefault("dropout", "0.0");
    return List.of(
        new Fact("network", Text.name(plan.given().type) + " " + shape(model.network())),
        new Fact(
            "training",
            Text.count(data.training().count(), "row")
                + ", batch "
                + plan.batch()
                + ", "
                + settings.get("optimizer")
                + ", schedule "
                + settings.get("schedule")
                + (dropout.equals("0.0") ? "" : ", dropout " + dropout)),
        new Fact("epochs", Text.count(RunRecord.epochs(model)) + "; " + outcome()),
        new Fact(
            "speed",
            Text.count(Math.round(history.rowsPerSecond()))
                + " rows a second, "
                + Text.fixed(seconds(), 2)
                + " s in all"),
        new Fact("back end", backend));
  }

  private double seconds() {
    long nanos = 0;
    for (Epoch epoch : history.epochs()) {
      nanos += epoch.nanos();
    }
    return nanos / 1e9;
  }

  private String outcome() {
    boolean hasGoal = !plan.isMlp() || plan.given().targetError != null;
    String outcome =
        switch (history.stop()) {
          case ALL_CORRECT -> "converged: no training row is misclassified";
          case TARGET_ERROR -> "converged: the target error is reached";
          case NO_IMPROVEMENT -> "converged: the loss stopped falling";
          case EPOCH_LIMIT, CANCELLED ->
              RunRecord.converged(model)
                  ? "converged: no training row is misclassified"
                  : hasGoal ? "did not converge within the limit" : "ran to the limit";
        };
    boolean earlier = history.keptEpoch() != RunRecord.epochs(model);
    return outcome + (earlier ? "; kept the best, epoch " + history.keptEpoch() : "");
  }

  List<String> lines(@Nullable Path saved) {
    List<Fact> facts = new ArrayList<>(facts());
    facts.add(new Fact("scored on", scoredRows()));
    facts.addAll(evaluation.facts());
    facts.add(new Fact("model", saved == null ? "not saved; --out FILE keeps it" : "" + saved));
    return Text.lines(facts);
  }

  void addTo(JsonObject json) {
    json.addProperty("type", Text.name(plan.given().type));
    addHistory(json, model);
    json.addProperty("keptEpoch", history.keptEpoch());
    json.addProperty("rowsPerSecond", Math.round(history.rowsPerSecond()));
    json.addProperty("seconds", seconds());
    json.addProperty("trainingRows", data.training().count());
    Network network = model.network();
    JsonArray widths = new JsonArray();
    widths.add(network.inputs());
    for (int layer = 0; layer < network.layers(); layer++) {
      widths.add(network.width(layer));
    }
    json.add("widths", widths);
    json.addProperty("scoredOn", Text.name(scored));
    evaluation.addTo(json);
    JsonArray notes = new JsonArray();
    for (String note : data.notes()) {
      notes.add(note);
    }
    json.add("notes", notes);
  }
}
