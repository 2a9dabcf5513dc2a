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
  private final int classes;
  private final Confusion confusion;
  private float[] scores = {};
  private float[] targets = {};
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
    scores = withRoom(scores, (known + 1L) * classes);
    targets = withRoom(targets, (known + 1L) * classes);
    for (int i = 0; i < classes; i++) {
      scores[known * classes + i] = model.probability(outputs, at, i);
    }
    targets[known++ * classes + actual] = 1;
    return true;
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
    int length = known * classes;
    Metrics metrics =
        Metrics.of(Arrays.copyOf(scores, length), Arrays.copyOf(targets, length), known);
    if (model.hasProbabilities()) {
      all.add(new Score("logLoss", "log loss", metrics.logLoss()));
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
