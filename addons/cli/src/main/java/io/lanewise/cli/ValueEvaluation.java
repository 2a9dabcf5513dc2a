package io.lanewise.cli;

import io.lanewise.data.Rows;
import io.lanewise.model.Model;
import io.lanewise.train.Metrics;
import java.util.Arrays;
import java.util.List;

/** The scores of a regression, in the target's own units. */
final class ValueEvaluation extends Evaluation {
  /** Taken off all values, so that floats keep the detail of a target with a large mean. */
  private double origin;

  private float[] predicted = {};
  private float[] actual = {};

  ValueEvaluation(Model model, Inference inference) {
    super(model, inference);
    if (model.network().outputs() != 1) {
      throw new IllegalArgumentException(
          "the model predicts "
              + model.network().outputs()
              + " numbers, but a table has one target");
    }
  }

  @Override
  boolean add(Rows source, int row, float[] outputs, int at) {
    double value = source.values()[row];
    if (Double.isNaN(value)) {
      return false;
    }
    if (!Float.isFinite(outputs[at])) {
      throw notFinite();
    }
    int next = rows();
    if (next == 0) {
      origin = value;
    }
    predicted = withRoom(predicted, next + 1L);
    actual = withRoom(actual, next + 1L);
    predicted[next] = (float) (model.value(outputs, at, 0) - origin);
    actual[next] = (float) (value - origin);
    return true;
  }

  @Override
  List<Score> measure() {
    int rows = rows();
    Metrics metrics = Metrics.of(Arrays.copyOf(predicted, rows), Arrays.copyOf(actual, rows), rows);
    return List.of(new Score("r2", "R²", metrics.r2()), new Score("rmse", "RMSE", metrics.rmse()));
  }

  double predicted(int row) {
    return origin + predicted[row];
  }

  double residual(int row) {
    return (double) actual[row] - predicted[row];
  }
}
