package io.lanewise.cli;

import com.google.gson.JsonObject;
import io.lanewise.data.Rows;
import io.lanewise.model.Model;
import io.lanewise.train.Metrics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The scores of a classifier. A row whose label the model has never seen counts as a mistake. */
final class ClassEvaluation extends Evaluation {
  private static final int MOST_HELD_SCORES = 1 << 16;

  private final int classes;
  private final Confusion confusion;
  private float[] scores = {};
  private float[] targets = {};

  /** The rows in those arrays, and the sum of the log losses of the rows before them. */
  private int held;

  private double earlierLoss;
  private int known;
  private int correct;

  ClassEvaluation(Model model, Inference inference) {
    super(model, inference);
    classes = model.labels().size();
    confusion = new Confusion(model.labels());
  }

  @Override
  boolean add(Rows source, int row, float[] outputs, int at) {
    int actual = source.classes()[row];
    if (actual < 0) {
      return actual == Rows.UNSEEN;
    }
    int predicted = model.classOf(outputs, at);
    if (predicted < 0) {
      throw notFinite();
    }
    confusion.add(actual, predicted);
    correct += predicted == actual ? 1 : 0;
    // ROC AUC, which is for two classes, needs all the rows at once.
    if (classes > 2 && held * classes >= MOST_HELD_SCORES) {
      earlierLoss += model.hasProbabilities() ? held * metrics().logLoss() : 0;
      held = 0;
      Arrays.fill(targets, 0);
    }
    scores = withRoom(scores, (held + 1L) * classes);
    targets = withRoom(targets, (held + 1L) * classes);
    for (int i = 0; i < classes; i++) {
      scores[held * classes + i] = model.probability(outputs, at, i);
    }
    targets[held++ * classes + actual] = 1;
    known++;
    return true;
  }

  private Metrics metrics() {
    int length = held * classes;
    return Metrics.of(Arrays.copyOf(scores, length), Arrays.copyOf(targets, length), held);
  }

  @Override
  List<Score> measure() {
    if (known == 0) {
      throw new IllegalArgumentException(
          "no row has one of the model's labels, such as \""
              + model.labels().get(0)
              + "\"; name the column of true labels with --target");
    }
    List<Score> all = new ArrayList<>();
    all.add(new Score("accuracy", "accuracy", (double) correct / rows()));
    Metrics metrics = metrics();
    if (model.hasProbabilities()) {
      all.add(new Score("logLoss", "log loss", (earlierLoss + held * metrics.logLoss()) / known));
    }
    double auc = classes == 2 ? metrics.rocAuc() : Double.NaN;
    if (!Double.isNaN(auc)) {
      all.add(new Score("rocAuc", "ROC AUC", auc));
    }
    return all;
  }

  Confusion confusion() {
    return confusion;
  }

  @Override
  void addTo(JsonObject json) {
    super.addTo(json);
    confusion.addTo(json);
  }
}
