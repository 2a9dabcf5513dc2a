package io.lanewise.generator;

import io.lanewise.generator.Functions.Normal;
import java.util.List;
import java.util.function.UnaryOperator;

/** The activations y = f(s), and their steps backwards, δ ← δ · f′. */
final class ActivationFormulas {
  /** GELU's tanh form is s · sigmoid(s · (LINEAR + CUBIC · s²)). */
  private static final float LINEAR = (float) (2 * Math.sqrt(2 / Math.PI));

  private static final float CUBIC = 0.044715f * LINEAR;

  private ActivationFormulas() {}

  static List<Formula> all() {
    return List.of(
        forward("sigmoid", Functions::sigmoid),
        backward("sigmoid", "outputs", y -> y.times(y.constant(1).minus(y))),
        forward("tanh", Functions::tanh),
        backward("tanh", "outputs", y -> y.negated().fma(y, y.constant(1))),
        forward("relu", s -> s.atLeast(s.constant(0))),
        backward("relu", "outputs", y -> y.above(0).choose(y.constant(1), y.constant(0))),
        forward("leakyRelu", s -> s.below(0).choose(s.times(s.formula().parameter("slope")), s)),
        backward(
            "leakyRelu",
            "sums",
            s -> s.above(0).choose(s.constant(1), s.formula().parameter("slope"))),
        forward("elu", ActivationFormulas::elu),
        backward("elu", "sums", ActivationFormulas::eluSlope),
        forward("silu", s -> s.times(Functions.sigmoid(s))),
        backward("silu", "sums", s -> gatedSlope(Functions.sigmoid(s), s)),
        forward("gelu", s -> s.times(Normal.of(s).probability())),
        backward("gelu", "sums", ActivationFormulas::geluSlope),
        forward("geluTanh", s -> s.times(geluGate(s))),
        backward("geluTanh", "sums", ActivationFormulas::geluTanhSlope),
        forward("softplus", Functions::softplus),
        backward("softplus", "sums", Functions::sigmoid),
        forward("threshold", s -> threshold(s, s.formula().parameter("low"))),
        new Formula(
            "expBelow",
            "out = exp(in − top), where in is at most top.",
            f -> f.write("out", Functions.exp(f.read("in").minus(f.read("top"))))),
        new Formula(
            "multiplyBy",
            "values ← values · factors.",
            f -> f.write("values", f.read("values").times(f.read("factors")))),
        new Formula(
            "divideBy",
            "values ← values / divisors.",
            f -> f.write("values", f.read("values").over(f.read("divisors")))),
        new Formula(
            "softmaxBack",
            "deltas ← deltas − outputs · totals, where deltas already has the factor outputs.",
            f ->
                f.write(
                    "deltas",
                    f.read("outputs").negated().fma(f.read("totals"), f.read("deltas")))));
  }

  /** 1 from zero upwards, else {@code low}. */
  static Value threshold(Value s, Value low) {
    Value oneOrNaN = s.equalTo(s).choose(s.constant(1), s);
    return s.below(0).choose(low, oneOrNaN);
  }

  private static Formula forward(String name, UnaryOperator<Value> function) {
    return new Formula(
        name, "out = " + name + "(in).", f -> f.write("out", function.apply(f.read("in"))));
  }

  private static Formula backward(String name, String from, UnaryOperator<Value> slope) {
    return new Formula(
        name + "Back",
        "deltas ← deltas · the derivative of " + name + ", found from its " + from + ".",
        f -> f.write("deltas", slope.apply(f.read(from)).times(f.read("deltas"))));
  }

  private static Value elu(Value s) {
    Value negative = Functions.expm1(s).times(s.formula().parameter("alpha"));
    return s.above(0).choose(s.times(s.formula().parameter("gain")), negative);
  }

  private static Value eluSlope(Value s) {
    Value negative = Functions.exp(s).times(s.formula().parameter("alpha"));
    return s.above(0).choose(s.formula().parameter("gain"), negative);
  }

  private static Value geluSlope(Value s) {
    Normal normal = Normal.of(s);
    return s.times((float) (1 / Math.sqrt(2 * Math.PI))).fma(normal.bell(), normal.probability());
  }

  private static Value geluGate(Value s) {
    return Functions.sigmoid(s.times(s).polynomial(LINEAR, CUBIC).times(s));
  }

  private static Value geluTanhSlope(Value sum) {
    // The gate is flat beyond ±12, and the cube of a larger sum could overflow.
    Value s = sum.atLeast(sum.constant(-12)).atMost(sum.constant(12));
    return gatedSlope(geluGate(s), s.times(s).polynomial(LINEAR, 3 * CUBIC).times(s));
  }

  /** The derivative of s · sigmoid(u), from gate = sigmoid(u) and rise = s · du/ds. */
  private static Value gatedSlope(Value gate, Value rise) {
    return gate.times(gate.constant(1).minus(gate)).fma(rise, gate);
  }
}
