package io.lanewise.generator;

import io.lanewise.generator.Functions.Normal;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The elementwise kernels of the steps that only imported models have. */
final class GraphFormulas {
  /** From here up, every float is an integer. */
  private static final float WHOLE = 0x1p23f;

  private GraphFormulas() {}

  static List<Formula> all() {
    return List.of(
        binary("add", "a + b", Value::plus),
        binary("subtract", "a − b", Value::minus),
        binary("times", "a · b", Value::times),
        binary("divide", "a / b", Value::over),
        binary("min", "the smaller, or NaN", (a, b) -> b.equalTo(b).choose(a.atMost(b), b)),
        binary("max", "the larger, or NaN", (a, b) -> b.equalTo(b).choose(a.atLeast(b), b)),
        binary("less", "1 where a is below b, else 0", (a, b) -> truth(a.below(b))),
        binary("equal", "1 where a equals b, else 0", (a, b) -> truth(a.equalTo(b))),
        binary(
            "select",
            "b where a is not zero, else c",
            (a, b) -> a.equalTo(a.constant(0)).choose(a.formula().read("c", "cAt"), b)),
        unary("exp", GraphFormulas::exp),
        unary("log", GraphFormulas::log),
        unary("sqrt", Value::sqrt),
        unary("erf", GraphFormulas::erf),
        unary("truncate", GraphFormulas::truncate),
        new Formula(
            "standardize",
            "out = (in − mean) · scale, at the same place in both arrays.",
            f -> {
              Value centred = f.read("in", "at").minus(f.parameter("mean"));
              f.write("out", "at", centred.times(f.parameter("scale")));
            }));
  }

  private static Formula unary(String name, UnaryOperator<Value> function) {
    return new Formula(
        name,
        "out = " + name + "(a), for any float.",
        f -> f.write("out", "outAt", function.apply(f.read("a", "aAt"))));
  }

  private static Formula binary(String name, String result, BinaryOperator<Value> function) {
    return new Formula(
        name,
        "out = " + result + ".",
        f -> f.write("out", "outAt", function.apply(f.read("a", "aAt"), f.read("b", "bAt"))));
  }

  private static Value truth(Value condition) {
    return condition.choose(condition.constant(1), condition.constant(0));
  }

  /** Past 88 the argument is lowered by 1 and the result multiplied by e, which may overflow. */
  private static Value exp(Value x) {
    Value large = x.above(88);
    Value lowered = large.choose(x.plus(-1).atMost(x.constant(88)), x);
    return Functions.exp(lowered).times(large.choose(x.constant((float) Math.E), x.constant(1)));
  }

  private static Value log(Value x) {
    Value subnormal = x.below(Float.MIN_NORMAL);
    Value raised = Functions.log(subnormal.choose(x.times(WHOLE), x));
    Value finite = subnormal.choose(raised.plus((float) -Math.log(WHOLE)), raised);
    Value positive = x.above(Float.MAX_VALUE).choose(x, finite);
    Value others = truth(x.equalTo(x.constant(0))).negated().over(x.constant(0)); // −∞ or NaN
    return x.above(0).choose(positive, others);
  }

  /** 2Φ(x√2) − 1, except near zero, where that cancels and the series does not. */
  private static Value erf(Value x) {
    Value far = Normal.of(x.times((float) Math.sqrt(2))).probability().times(2).plus(-1);
    Value series = x.times(x).polynomial(1, -1f / 3, 1f / 10, -1f / 42, 1f / 216);
    return x.abs().below(0.4f).choose(series.times(x).times((float) (2 / Math.sqrt(Math.PI))), far);
  }

  /** By adding and subtracting 2²³, since conversion to int is scalar on some JVMs. */
  private static Value truncate(Value x) {
    Value size = x.abs();
    Value nearest = size.plus(WHOLE).plus(-WHOLE);
    Value floor = nearest.above(size).choose(nearest.plus(-1), nearest);
    return size.below(WHOLE).choose(x.below(0).choose(floor.negated(), floor), x);
  }
}
