package io.lanewise.generator;

import java.util.List;

/** The optimisers and what else acts on a gradient. Weights and moments start at {@code at}. */
final class UpdateFormulas {
  /** Decaying state stops here, well above the subnormal range. */
  private static final float LEAST = 1e-30f;

  private UpdateFormulas() {}

  static List<Formula> all() {
    return List.of(
        new Formula("sgd", "The plain rule.", f -> descend(f, f.read("gradient"))),
        new Formula(
            "scaledSgd",
            "The plain rule, for the gradient in · factor.",
            f -> descend(f, f.read("in").times(f.parameter("factor")))),
        new Formula(
            "momentum",
            "Moves along ofGradient · gradient + ofVelocity · velocity.",
            UpdateFormulas::momentum),
        new Formula("rmsProp", "RMSProp.", UpdateFormulas::rmsProp),
        new Formula(
            "adam", "Adam, its bias corrections in rate and epsilon.", UpdateFormulas::adam),
        new Formula("irprop", "iRPROP−; a size of zero stands for firstSize.", f -> irprop(f)),
        new Formula(
            "addDecay",
            "gradient ← gradient + l2 · weights.",
            f -> {
              Value gradient = f.read("gradient");
              Value weights = f.read("weights", "at").flushed(LEAST);
              f.write("weights", "at", weights);
              f.write("gradient", weights.fma(f.parameter("l2"), gradient));
            }),
        new Formula(
            "scale",
            "out = in · factor, tiny results becoming zero.",
            f -> {
              Value scaled = f.read("in", "from").times(f.parameter("factor"));
              f.write("out", "to", scaled.flushed(LEAST));
            }),
        new Formula(
            "times",
            "out = in · factor.",
            f -> f.write("out", f.read("in", "from").times(f.parameter("factor")))),
        new Formula("accumulate", "sums ← sums + gradient, by Kahan's rule.", f -> accumulate(f)),
        new Formula(
            "dropout",
            "Zeroes a share of the values, chosen by a hash of key and position; scales the rest.",
            UpdateFormulas::dropout));
  }

  private static void descend(Formula f, Value direction) {
    f.takesLongRuns();
    Value weights = f.read("weights", "at");
    f.write("weights", "at", direction.fma(f.parameter("rate").negated(), weights));
  }

  private static void momentum(Formula f) {
    Value gradient = f.read("gradient");
    Value velocity = f.read("velocity", "at").fma(f.parameter("keep"), gradient).flushed(LEAST);
    f.write("velocity", "at", velocity);
    Value direct = gradient.times(f.parameter("ofGradient"));
    descend(f, velocity.fma(f.parameter("ofVelocity"), direct));
  }

  private static void rmsProp(Formula f) {
    Value gradient = f.read("gradient");
    descend(f, gradient.over(rootMeanSquare(f, gradient)));
  }

  private static void adam(Formula f) {
    Value gradient = f.read("gradient");
    Value old = f.read("means", "at");
    Value mean = gradient.minus(old).fma(f.parameter("meanGain"), old).flushed(LEAST);
    f.write("means", "at", mean);
    descend(f, mean.over(rootMeanSquare(f, gradient)));
  }

  private static Value rootMeanSquare(Formula f, Value gradient) {
    Value old = f.read("squares", "at");
    Value change = gradient.fma(gradient, f.constant(LEAST)).minus(old);
    Value square = change.fma(f.parameter("squareGain"), old);
    f.write("squares", "at", square);
    return square.sqrt().plus(f.parameter("epsilon"));
  }

  private static void irprop(Formula f) {
    Value zero = f.constant(0);
    Value one = f.constant(1);
    Value gradient = f.read("gradient");
    Value fresh = gradient.above(0).choose(one, gradient.below(0).choose(f.constant(-1), zero));
    Value agreement = fresh.times(f.read("signs", "at"));
    Value turned = agreement.below(0);
    Value growth =
        turned.choose(f.constant(0.5f), agreement.above(0).choose(f.constant(1.2f), one));
    Value stored = f.read("sizes", "at");
    Value old = stored.above(0).choose(stored, f.parameter("firstSize"));
    Value size = old.times(growth).atLeast(f.constant(1e-6f)).atMost(f.constant(50));
    Value sign = turned.choose(zero, fresh);
    f.write("signs", "at", sign);
    f.write("sizes", "at", size);
    descend(f, sign.times(size));
  }

  private static void accumulate(Formula f) {
    Value gradient = f.read("gradient");
    Value old = f.read("sums", "at");
    Value term = gradient.minus(f.read("errors", "at"));
    Value sum = old.plus(term);
    f.write("errors", "at", sum.minus(old).minus(term));
    f.write("sums", "at", sum);
  }

  private static void dropout(Formula f) {
    Value in = f.read("in");
    Value hash = f.index().plus(f.intParameter("first")).times(f.intConstant(0x9e3779b9));
    hash = hash.xor(f.intParameter("key"));
    hash = hash.xor(hash.shiftRight(16)).times(f.intConstant(0x85ebca6b));
    hash = hash.xor(hash.shiftRight(13)).times(f.intConstant(0xc2b2ae35));
    Value uniform = hash.shiftRight(9).plus(f.intConstant(0x3f800000)).asFloat().plus(-1);
    Value dropped = uniform.below(f.parameter("share"));
    f.write("out", in.times(dropped.choose(f.constant(0), f.parameter("gain"))));
  }
}
