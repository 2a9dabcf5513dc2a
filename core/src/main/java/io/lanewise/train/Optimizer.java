package io.lanewise.train;

import java.util.Arrays;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The rule that turns a gradient into a change of weights. Immutable; the trainer holds the state.
 * The rules are PyTorch's. A factory throws {@link IllegalArgumentException} for a value out of
 * range.
 */
public final class Optimizer {
  enum Rule {
    SGD(0),
    MOMENTUM(1),
    NESTEROV(1),
    RMSPROP(1),
    ADAM(2),
    ADAMW(2),
    IRPROP(2);

    /** The arrays of state, each with a float for every weight. */
    final int moments;

    Rule(int moments) {
      this.moments = moments;
    }
  }

  private static final float BETA1 = 0.9f;
  private static final float BETA2 = 0.999f;
  private static final float EPSILON = 1e-8f;

  final Rule rule;

  /** How much of the past gradient, and of its square, each step keeps. */
  final float keepMean;

  final float keepSquare;
  final float epsilon;
  final float weightDecay;

  /** The factory's arguments. */
  private final float[] given;

  private Optimizer(
      Rule rule,
      float keepMean,
      float keepSquare,
      float epsilon,
      float weightDecay,
      float... given) {
    require("the rate", given[0], given[0] > 0, "above 0");
    require("a momentum or beta", keepMean, keepMean >= 0 && keepMean < 1, "from 0 to below 1");
    require("a decay or beta", keepSquare, keepSquare >= 0 && keepSquare < 1, "from 0 to below 1");
    require("epsilon", epsilon, epsilon >= 0, "0 or more");
    require(
        "the weight decay",
        weightDecay,
        weightDecay >= 0 && weightDecay * given[0] < 1,
        "from 0 to below 1 / rate");
    this.rule = rule;
    this.keepMean = keepMean;
    this.keepSquare = keepSquare;
    this.epsilon = epsilon;
    this.weightDecay = weightDecay;
    this.given = given;
  }

  /**
   * {@return the plain rule, w ← w − η·∂E/∂w}
   *
   * @param rate η
   */
  public static Optimizer sgd(float rate) {
    return new Optimizer(Rule.SGD, 0, 0, 0, 0, rate);
  }

  /**
   * {@return descent along v, where v ← momentum·v + ∂E/∂w}
   *
   * @param rate η
   * @param momentum often 0.9
   */
  public static Optimizer momentum(float rate, float momentum) {
    return new Optimizer(Rule.MOMENTUM, momentum, 0, 0, 0, rate, momentum);
  }

  /**
   * {@return momentum with Nesterov's look ahead}
   *
   * @param rate η
   * @param momentum often 0.9
   */
  public static Optimizer nesterov(float rate, float momentum) {
    return new Optimizer(Rule.NESTEROV, momentum, 0, 0, 0, rate, momentum);
  }

  /**
   * {@return RMSProp with a decay of 0.99 and an epsilon of 1e-8}
   *
   * @param rate η
   */
  public static Optimizer rmsProp(float rate) {
    return rmsProp(rate, 0.99f, EPSILON);
  }

  /**
   * {@return RMSProp, which divides each gradient by its running root mean square}
   *
   * @param rate η
   * @param decay how much of the mean square each step keeps
   * @param epsilon added to the root
   */
  public static Optimizer rmsProp(float rate, float decay, float epsilon) {
    return new Optimizer(Rule.RMSPROP, 0, decay, epsilon, 0, rate, decay, epsilon);
  }

  /**
   * {@return Adam with betas of 0.9 and 0.999 and an epsilon of 1e-8}
   *
   * @param rate η, often 1e-3
   */
  public static Optimizer adam(float rate) {
    return adam(rate, BETA1, BETA2, EPSILON);
  }

  /**
   * {@return Adam}
   *
   * @param rate η
   * @param beta1 how much of the mean gradient each step keeps
   * @param beta2 how much of the mean square each step keeps
   * @param epsilon added to the root of the mean square
   */
  public static Optimizer adam(float rate, float beta1, float beta2, float epsilon) {
    return new Optimizer(Rule.ADAM, beta1, beta2, epsilon, 0, rate, beta1, beta2, epsilon);
  }

  /**
   * {@return Adam that first shrinks each weight and bias by the share rate · decay}
   *
   * @param rate η
   * @param decay often 0.01
   */
  public static Optimizer adamW(float rate, float decay) {
    return new Optimizer(Rule.ADAMW, BETA1, BETA2, EPSILON, decay, rate, decay);
  }

  /** {@return iRPROP− with a first step of 0.01} */
  public static Optimizer irprop() {
    return irprop(0.01f);
  }

  /**
   * {@return iRPROP−, for offline mode} Each weight has a step of its own, from 1e-6 to 50, which
   * grows by 1.2 while its gradient keeps its sign, and halves when that changes.
   *
   * @param firstStep the size that all steps start from
   */
  public static Optimizer irprop(float firstStep) {
    return new Optimizer(Rule.IRPROP, 0, 0, 0, 0, firstStep);
  }

  /**
   * {@return the optimiser that {@link #toString} describes}
   *
   * @param text a factory's name and arguments, such as {@code adam(0.001)}
   * @throws IllegalArgumentException if it describes none
   */
  public static Optimizer parse(String text) {
    // After the closing bracket comes an empty word.
    String[] words = text.strip().toLowerCase(Locale.ROOT).split("[(,)]", -1);
    float[] x = new float[words[words.length - 1].isEmpty() ? Math.max(0, words.length - 2) : 0];
    for (int i = 0; i < x.length; i++) {
      x[i] = Float.parseFloat(words[i + 1]);
    }
    return switch (x.length == 0 ? "" : words[0] + "/" + x.length) {
      case "sgd/1" -> sgd(x[0]);
      case "momentum/2" -> momentum(x[0], x[1]);
      case "nesterov/2" -> nesterov(x[0], x[1]);
      case "rmsprop/1" -> rmsProp(x[0]);
      case "rmsprop/3" -> rmsProp(x[0], x[1], x[2]);
      case "adam/1" -> adam(x[0]);
      case "adam/4" -> adam(x[0], x[1], x[2], x[3]);
      case "adamw/2" -> adamW(x[0], x[1]);
      case "irprop/1" -> irprop(x[0]);
      default ->
          throw new IllegalArgumentException(
              "'"
                  + text
                  + "' is no optimiser; use sgd(rate), momentum(rate, m), nesterov(rate, m),"
                  + " rmsprop(rate), adam(rate), adamw(rate, decay) or irprop(first step)");
    };
  }

  /** {@return the learning rate, or iRPROP's first step} */
  public float rate() {
    return given[0];
  }

  /** {@return whether the rule needs the gradient of all rows, as iRPROP does} */
  public boolean needsOffline() {
    return rule == Rule.IRPROP;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Optimizer that && rule == that.rule && Arrays.equals(given, that.given);
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", rule.name().toLowerCase(Locale.ROOT) + "(", ")");
    for (float value : given) {
      text.add(Float.toString(value));
    }
    return text.toString();
  }

  private static void require(String name, float value, boolean holds, String range) {
    if (!holds || !Float.isFinite(value)) {
      throw new IllegalArgumentException(
          name + " is " + value + "; it must be finite and " + range);
    }
  }
}
