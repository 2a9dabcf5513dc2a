package io.lanewise.model;

/** A model's answer for one row. Immutable. */
public final class Prediction {
  private final Model model;
  private final float[] outputs;

  Prediction(Model model, float[] outputs) {
    this.model = model;
    this.outputs = outputs;
  }

  /**
   * The label of the best class.
   *
   * @throws IllegalStateException if the model has no classes, or a score is NaN
   */
  public String label() {
    int best = model.classOf(outputs, 0);
    if (best < 0) {
      throw new IllegalStateException(
          "the scores are NaN; look for a missing or huge value in the row");
    }
    return model.labels().get(best);
  }

  /**
   * The probability of a class, as {@link Model#probability} gives it.
   *
   * @throws IllegalArgumentException if the model has no such label
   */
  public float probability(String label) {
    int index = model.encoding().target() instanceof Target.Classes c ? c.indexOf(label) : -1;
    if (index < 0) {
      throw new IllegalArgumentException(
          "the model has no label \"" + label + "\"; it has " + model.labels());
    }
    return model.probability(outputs, 0, index);
  }

  /** The first output, in the target's own units. */
  public double value() {
    return model.value(outputs, 0, 0);
  }

  /** All the outputs, in the targets' own units, in a new array. */
  public double[] values() {
    double[] values = new double[outputs.length];
    model.decode(outputs, values, 0, 1);
    return values;
  }
}
