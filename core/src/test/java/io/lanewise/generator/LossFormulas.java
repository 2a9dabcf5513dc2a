package io.lanewise.generator;

import java.util.List;

/** Each loss gives its terms and its derivative, the latter times {@code scale}. */
final class LossFormulas {
  /** A confident, right answer has a tiny error; this keeps its products from being subnormal. */
  private static final float LEAST_ERROR = 1e-15f;

  private LossFormulas() {}

  static List<Formula> all() {
    return List.of(
        new Formula(
            "huber", "Huber's loss; squared error if the limit is infinite.", f -> huber(f)),
        new Formula(
            "probabilityError",
            "deltas = scale · (outputs − targets): cross-entropy's derivative by the sums.",
            f -> {
              Value error = f.read("outputs").minus(f.read("targets")).flushed(LEAST_ERROR);
              f.write("deltas", error.times(f.parameter("scale")));
            }),
        new Formula(
            "binaryCrossEntropy",
            "The terms of the cross-entropy of sigmoid(sums).",
            f -> {
              Value s = f.read("sums");
              Value linear = s.negated().fma(f.read("targets"), s.atLeast(f.constant(0)));
              f.write("terms", linear.plus(Functions.log1p(Functions.exp(s.abs().negated()))));
            }),
        new Formula(
            "categoricalCrossEntropy",
            "terms = targets · (top − sums): softmax's cross-entropy, less the log of its total.",
            f -> {
              Value sums = f.read("sums");
              f.write("terms", f.read("top").minus(sums).times(f.read("targets")));
            }),
        new Formula(
            "logarithm",
            "values ← ln(values), for positive, normal values.",
            f -> f.write("values", Functions.log(f.read("values")))),
        new Formula(
            "signError",
            "Rosenblatt's error, sign(outputs) − targets; a term is 1 where the sign is wrong.",
            f -> {
              Value sign = ActivationFormulas.threshold(f.read("outputs"), f.constant(-1));
              Value error = sign.minus(f.read("targets"));
              f.write("deltas", error.times(f.parameter("scale")));
              f.write("terms", error.abs().times(0.5f));
            }));
  }

  private static void huber(Formula f) {
    Value error = f.read("outputs").minus(f.read("targets"));
    Value limit = f.parameter("limit");
    Value slope = error.atLeast(limit.negated()).atMost(limit);
    f.write("deltas", slope.times(f.parameter("scale")));
    f.write("terms", slope.fma(f.constant(-0.5f), error).times(slope));
  }
}
