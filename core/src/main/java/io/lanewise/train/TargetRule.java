package io.lanewise.train;

import org.jspecify.annotations.Nullable;

/**
 * Refuses targets that the engine would take without complaint and learn nonsense from.
 *
 * @param signs whether each target must be -1 or 1
 */
record TargetRule(boolean signs, boolean probabilities, boolean sumToOne, boolean oneClass) {
  /** Wide enough for probabilities that were rounded to three decimals. */
  private static final double SUM_TOLERANCE = 0.01;

  static TargetRule of(Settings settings, boolean softmax) {
    boolean probabilities = settings.loss.equals(Loss.CROSS_ENTROPY);
    boolean sumToOne = probabilities && softmax;
    return new TargetRule(
        settings.loss.equals(Loss.PERCEPTRON),
        probabilities,
        sumToOne,
        settings.classWeights != null && !sumToOne);
  }

  /** Spelled out, because a record's own equals takes tens of milliseconds to link. */
  boolean isSameAs(@Nullable TargetRule other) {
    return other != null
        && signs == other.signs
        && probabilities == other.probabilities
        && sumToOne == other.sumToOne
        && oneClass == other.oneClass;
  }

  boolean allowsAnything() {
    return !(signs || probabilities || oneClass);
  }

  void check(float[] targets, int row, int width) {
    double sum = 0;
    for (int i = row * width; i < (row + 1) * width; i++) {
      float value = targets[i];
      if (signs ? Math.abs(value) != 1 : probabilities && !(value >= 0 && value <= 1)) {
        throw new IllegalArgumentException(
            Require.cell("targets", targets, i, width)
                + (signs
                    ? ", but the perceptron loss needs -1 or 1"
                    : ", but cross-entropy needs values from 0 to 1"));
      }
      sum += value;
    }
    if (sumToOne && Math.abs(sum - 1) > SUM_TOLERANCE) {
      throw new IllegalArgumentException(
          "the targets of row "
              + row
              + " sum to "
              + (float) sum
              + ", but a softmax output needs 1; for several labels a row, use a sigmoid output");
    }
    if (oneClass && Targets.classOf(targets, row, width) < 0) {
      throw new IllegalArgumentException(
          "the targets of row "
              + row
              + " do not mark one class with 1, as class weights need; use sample weights");
    }
  }
}
