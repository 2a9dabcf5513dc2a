package io.lanewise;

import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The function f in y = f(s). Immutable. Each passes NaN on. */
public final class Activation {
  /** The families of activation, for code that stores or translates one. */
  public enum Kind {
    IDENTITY,
    SIGMOID,
    TANH,
    RELU,
    LEAKY_RELU,
    ELU,
    SELU,
    SILU,
    GELU,
    GELU_TANH,
    SOFTPLUS,
    SOFTMAX,
    SIGN,
    STEP;

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    private float usualParameter() {
      return this == ELU ? 1 : this == LEAKY_RELU ? 0.01f : 0;
    }
  }

  /** s. */
  public static final Activation IDENTITY = new Activation(Kind.IDENTITY);

  /** 1 / (1 + exp(−s)). */
  public static final Activation SIGMOID = new Activation(Kind.SIGMOID);

  /** The hyperbolic tangent. */
  public static final Activation TANH = new Activation(Kind.TANH);

  /** max(0, s). */
  public static final Activation RELU = new Activation(Kind.RELU);

  /** s above zero, else exp(s) − 1. */
  public static final Activation ELU = new Activation(Kind.ELU);

  /** The self-normalising multiple of ELU. */
  public static final Activation SELU = new Activation(Kind.SELU);

  /** s · sigmoid(s), also called swish. */
  public static final Activation SILU = new Activation(Kind.SILU);

  /** s · Φ(s), where Φ is the normal distribution function. */
  public static final Activation GELU = new Activation(Kind.GELU);

  /** The usual approximation of GELU by tanh. */
  public static final Activation GELU_TANH = new Activation(Kind.GELU_TANH);

  /** ln(1 + exp(s)). */
  public static final Activation SOFTPLUS = new Activation(Kind.SOFTPLUS);

  /** exp(s) over its sum across the row. */
  public static final Activation SOFTMAX = new Activation(Kind.SOFTMAX);

  /** 1 from zero upwards, else −1. It has no derivative to train with. */
  public static final Activation SIGN = new Activation(Kind.SIGN);

  /** 1 from zero upwards, else 0. It has no derivative to train with. */
  public static final Activation STEP = new Activation(Kind.STEP);

  private final Kind kind;
  private final float parameter;

  private Activation(Kind kind) {
    this(kind, kind.usualParameter());
  }

  private Activation(Kind kind, float parameter) {
    if (!Float.isFinite(parameter)) {
      throw new IllegalArgumentException(kind.label + " needs a finite number, not " + parameter);
    }
    this.kind = kind;
    this.parameter = parameter;
  }

  /**
   * {@return s above zero, else slope · s}
   *
   * @param slope a finite number, often 0.01
   */
  public static Activation leakyRelu(float slope) {
    return new Activation(Kind.LEAKY_RELU, slope);
  }

  /**
   * {@return s above zero, else alpha · (exp(s) − 1)}
   *
   * @param alpha a finite number
   */
  public static Activation elu(float alpha) {
    return alpha == 1 ? ELU : new Activation(Kind.ELU, alpha);
  }

  /**
   * {@return the activation that {@link #toString} names}
   *
   * @param text such as {@code relu} or {@code leaky-relu(0.1)}, in any letter case
   * @throws IllegalArgumentException if it names none
   */
  public static Activation parse(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    Activation[] plain = {
      IDENTITY,
      SIGMOID,
      TANH,
      RELU,
      new Activation(Kind.LEAKY_RELU),
      ELU,
      SELU,
      SILU,
      GELU,
      GELU_TANH,
      SOFTPLUS,
      SOFTMAX,
      SIGN,
      STEP
    };
    StringJoiner known = new StringJoiner(", ");
    for (Activation activation : plain) {
      String label = activation.kind.label;
      if (name.equals(label)) {
        return activation;
      }
      if (activation.parameter != 0 && name.startsWith(label + "(") && name.endsWith(")")) {
        float parameter = Float.parseFloat(name.substring(label.length() + 1, name.length() - 1));
        return new Activation(activation.kind, parameter);
      }
      known.add(label);
    }
    throw new IllegalArgumentException("'" + text + "' is no activation; use one of " + known);
  }

  /** {@return the family} */
  public Kind kind() {
    return kind;
  }

  /** {@return the slope of a leaky ReLU, the alpha of an ELU, or else 0} */
  public float parameter() {
    return parameter;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Activation that
        && kind == that.kind
        && Float.compare(parameter, that.parameter) == 0;
  }

  @Override
  public int hashCode() {
    return 31 * kind.name().hashCode() + Float.hashCode(parameter);
  }

  @Override
  public String toString() {
    boolean usual = kind != Kind.LEAKY_RELU && parameter == kind.usualParameter();
    return usual ? kind.label : kind.label + "(" + parameter + ")";
  }
}
