package io.lanewise.cli;

import com.google.gson.JsonObject;
import io.lanewise.cli.Text.Fact;
import io.lanewise.data.Rows;
import io.lanewise.model.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Compares a model's predictions with the true values, block by block. */
abstract sealed class Evaluation permits ClassEvaluation, ValueEvaluation {
  private static final int BLOCK_ROWS = 256;

  /** A score under its JSON key and under its name for people. */
  record Score(String key, String name, double value) {}

  final Model model;
  private final Inference inference;

  private int rows;

  Evaluation(Model model, Inference inference) {
    this.model = model;
    this.inference = inference;
  }

  static Evaluation of(Model model, Inference inference) {
    return model.labels().isEmpty()
        ? new ValueEvaluation(model, inference)
        : new ClassEvaluation(model, inference);
  }

  final void add(Rows source) {

    int width = model.network().outputs();
    for (int from = 0; from < source.count(); from += BLOCK_ROWS) {
      int count = Math.min(BLOCK_ROWS, source.count() - from);
      float[] outputs = inference.run(source, from, count);
      for (int i = 0; i < count; i++) {
        rows += add(source, from + i, outputs, i * width) ? 1 : 0;
      }
    }
  }

  /** Takes one row, whose outputs start at {@code at}, unless it has no true value. */
  abstract boolean add(Rows source, int row, float[] outputs, int at);

  /** The number of rows taken. */
  final int rows() {
    return rows;
  }

  abstract List<Score> measure();

  private List<Score> scores() {
    if (rows == 0) {
      throw new IllegalArgumentException(
          "no row has a value in the target column to score against");
    }
    return measure();
  }

  final List<Fact> facts() {
    List<Fact> facts = new ArrayList<>();
    for (Score score : scores()) {
      boolean inTargetUnits = score.key().equals("rmse");
      String value = inTargetUnits ? Text.significant(score.value()) : Text.fixed(score.value(), 4);
      facts.add(new Fact(score.name(), value));
    }
    return facts;
  }

  void addTo(JsonObject json) {
    json.addProperty("task", model.labels().isEmpty() ? "regress" : "classify");
    json.addProperty("rows", rows);
    for (Score score : scores()) {
      json.addProperty(score.key(), Double.isFinite(score.value()) ? score.value() : null);
    }
  }

  final IllegalArgumentException notFinite() {
    return new IllegalArgumentException(
        "the model's output for scored row "
            + Text.count(rows + 1L)
            + " is not finite; that row"
            + " has a huge value, or lacks one that this model cannot impute");
  }

  static float[] withRoom(float[] array, long length) {
    if (length <= array.length) {
      return array;
    }
    if (length > Integer.MAX_VALUE / 2) {
      throw new IllegalArgumentException(
          "scoring would hold " + Text.count(length) + " numbers at once; score the file in parts");
    }
    return Arrays.copyOf(array, (int) Math.max(length, 2L * array.length));
  }
}
