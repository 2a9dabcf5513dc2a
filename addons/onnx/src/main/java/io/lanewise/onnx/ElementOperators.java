package io.lanewise.onnx;

import io.lanewise.Activation;
import io.lanewise.spi.Step.Formula;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators that compute each element on its own: arithmetic, logic and activations. */
final class ElementOperators {
  private static final float SELU_ALPHA = 1.6732632f;
  private static final float SELU_GAMMA = 1.050701f;

  /** Up to here, a whole exponent is a few multiplications. */
  private static final int SMALL_EXPONENT = 64;

  private final Algebra math;

  ElementOperators(Algebra math) {
    this.math = math;
  }

  /** The node's result, or null if its operator is not one of these. */
  @Nullable Tensor translate(Node node) {
    return switch (node.operator) {
      case "Add" -> math.add(node.input(0), second(node));
      case "Sub" -> math.subtract(node.input(0), second(node));
      case "Mul" -> math.multiply(node.input(0), second(node));
      case "Div" -> math.divide(node.input(0), second(node));
      case "Pow" -> power(node.input(0), second(node));
      case "Neg" -> math.negate(node.input(0));
      case "Abs" -> math.abs(node.input(0));
      case "Reciprocal" -> math.divide(math.of(1), node.input(0));
      case "Sqrt" -> math.apply(Formula.SQRT, node.input(0));
      case "Exp" -> math.apply(Formula.EXP, node.input(0));
      case "Log" -> math.apply(Formula.LOG, node.input(0));
      case "Erf" -> math.apply(Formula.ERF, node.input(0));
      case "Min" -> accumulate(Formula.MIN, node.inputs());
      case "Max" -> accumulate(Formula.MAX, node.inputs());
      case "Sum" -> accumulate(Formula.ADD, node.inputs());
      case "Clip" -> bound(node, Formula.MIN, bound(node, Formula.MAX, node.input(0)));
      case "Cast" -> cast(node.anyInput(0), Type.of(node.integer("to")));
      case "CastLike" -> cast(node.anyInput(0), node.anyInput(1).type);

      case "Less", "Greater", "Equal", "LessOrEqual", "GreaterOrEqual" -> compare(node);
      case "Not" -> math.not(node.input(0));
      case "And" -> math.apply(Formula.MIN, node.input(0), second(node));
      case "Or" -> math.or(node.input(0), second(node));
      case "IsNaN" -> math.not(math.equal(node.input(0), node.input(0)));
      case "Where" -> math.select(node.input(0), node.input(1), node.input(2));

      case "Relu" -> math.activate(node.input(0), Activation.RELU);
      case "Sigmoid" -> math.activate(node.input(0), Activation.SIGMOID);
      case "Tanh" -> math.activate(node.input(0), Activation.TANH);
      case "Softplus" -> math.activate(node.input(0), Activation.SOFTPLUS);
      case "Elu" -> math.activate(node.input(0), Activation.elu(node.number("alpha", 1)));
      case "LeakyRelu" -> leaky(node.input(0), math.of(node.number("alpha", 0.01f)));
      case "PRelu" -> leaky(node.input(0), slope(node));
      case "Selu" -> selu(node);
      case "Gelu" -> math.activate(node.input(0), gelu(node.string("approximate", "none")));
      case "Swish" -> swish(node.input(0), node.number("alpha", 1));
      case "Mish" -> mish(node.input(0));
      case "Softsign" -> math.divide(node.input(0), math.add(math.abs(node.input(0)), math.of(1)));
      case "HardSigmoid" ->
          ramp(node.input(0), node.number("alpha", 0.2f), node.number("beta", 0.5f));
      case "HardSwish" -> math.multiply(node.input(0), ramp(node.input(0), 1f / 6, 0.5f));
      default -> null;
    };
  }

  /** Before opset 7, an attribute could say where the second operand's axes begin. */
  private Tensor second(Node node) {
    Tensor b = node.input(1);
    if (node.opset >= 7 || !node.has("axis")) {
      return b;
    }
    Tensor a = node.input(0);
    int axis = a.axis(node.integer("axis"));
    return node.flag("broadcast") ? math.layout.padRight(b, a.rank() - axis) : b;
  }

  private Tensor accumulate(Formula formula, List<Tensor> operands) {
    Tensor result = operands.get(0);
    for (Tensor next : operands.subList(1, operands.size())) {
      result = formula == Formula.ADD ? math.add(result, next) : math.apply(formula, result, next);
    }
    return result;
  }

  /** One side of a Clip: an attribute before opset 11, an input since, and optional in both. */
  private Tensor bound(Node node, Formula formula, Tensor x) {
    String attribute = formula == Formula.MAX ? "min" : "max";
    int input = formula == Formula.MAX ? 1 : 2;
    if (node.opset < 11) {
      return node.has(attribute) ? math.apply(formula, x, math.of(node.number(attribute, 0))) : x;
    }
    return node.hasInput(input) ? math.apply(formula, x, node.input(input)) : x;
  }

  private Tensor cast(Tensor x, Type to) {
    if (x.type == to) {
      return x;
    }
    if (x.type == Type.STRING || to == Type.STRING || (to.wraps() && x.type != Type.BOOL)) {
      throw new Refusal("a cast from " + x.type + " to " + to + " is not supported");
    }
    if (to == Type.BOOL) {
      return math.not(math.not(x));
    }
    if (to.isInteger() && x.type.isReal()) {
      return math.apply(Formula.TRUNCATE, x).as(to);
    }
    boolean narrows = x.type == Type.DOUBLE && x.isConstant() && !x.constant().hasPerRow();
    return (narrows ? math.rounded(x) : x).as(to);
  }

  private Tensor compare(Node node) {
    Tensor a = node.input(0);
    Tensor b = second(node);
    if (a.type.isInteger() && !(a.term.isConstant() && b.term.isConstant())) {
      a = math.exact(a);
      b = math.exact(b);
    }
    return switch (node.operator) {
      case "Less" -> math.less(a, b);
      case "Greater" -> math.less(b, a);
      // Not the negation of the opposite, since every comparison with NaN is false.
      case "LessOrEqual" -> math.or(math.less(a, b), math.equal(a, b));
      case "GreaterOrEqual" -> math.or(math.less(b, a), math.equal(a, b));
      default -> math.equal(a, b);
    };
  }

  private Tensor power(Tensor base, Tensor exponent) {
    double y = exponent.term.uniform();
    if (y != 0 && 2 * y == Math.rint(2 * y) && Math.abs(y) <= SMALL_EXPONENT) {
      Tensor x = math.stretch(base, exponent);
      boolean whole = y == Math.rint(y);
      if (!base.type.isInteger() || (whole && y > 0)) {
        Tensor root = whole ? x : math.apply(Formula.SQRT, x);
        Tensor result = wholePower(root, (int) Math.abs(whole ? y : 2 * y));
        return y > 0 ? result : math.divide(math.of(1), result);
      }
    }
    if (base.type.isInteger()) {
      throw new Refusal("integers can be raised only to a small constant power");
    }
    return anyPower(base, exponent.as(base.type));
  }

  private Tensor wholePower(Tensor x, int exponent) {
    if (exponent == 1) {
      return x;
    }
    Tensor half = wholePower(x, exponent / 2);
    Tensor square = math.multiply(half, half);
    return exponent % 2 == 0 ? square : math.multiply(square, x);
  }

  /** exp(y log |x|), with C's rules for a zero exponent and a negative base. */
  private Tensor anyPower(Tensor x, Tensor y) {
    Tensor one = math.of(1);
    Tensor log = math.apply(Formula.LOG, math.abs(x));
    Tensor size = math.apply(Formula.EXP, math.apply(Formula.MULTIPLY, log, y));
    size = math.select(math.or(math.not(y), math.not(log)), one, size);
    Tensor odd = math.select(isWhole(y), math.negate(size), math.of(Double.NaN));
    Tensor signed = math.select(isWhole(math.multiply(y, math.of(0.5))), size, odd);
    return math.select(math.less(x, math.of(0)), signed, size).as(x.type);
  }

  private Tensor isWhole(Tensor x) {
    return math.equal(x, math.apply(Formula.TRUNCATE, x));
  }

  /** Before opset 7 there is one slope a channel, which is axis 1. */
  private Tensor slope(Node node) {
    Tensor slope = node.input(1);
    return node.opset < 7 && slope.rank() == 1
        ? math.layout.padRight(slope, node.input(0).rank() - 1)
        : slope;
  }

  private Tensor leaky(Tensor x, Tensor slope) {
    double shared = slope.term.uniform();
    return Double.isNaN(shared)
        ? math.select(math.less(x, math.of(0)), math.multiply(x, slope), x)
        : math.activate(math.stretch(x, slope), Activation.leakyRelu((float) shared));
  }

  private Tensor selu(Node node) {
    float alpha = node.number("alpha", SELU_ALPHA);
    float gamma = node.number("gamma", SELU_GAMMA);
    return alpha == SELU_ALPHA && gamma == SELU_GAMMA
        ? math.activate(node.input(0), Activation.SELU)
        : math.multiply(math.activate(node.input(0), Activation.elu(alpha)), math.of(gamma));
  }

  private static Activation gelu(String approximation) {
    return switch (approximation) {
      case "none" -> Activation.GELU;
      case "tanh" -> Activation.GELU_TANH;
      default -> throw new Refusal("the approximation '" + approximation + "' is not supported");
    };
  }

  private Tensor swish(Tensor x, float alpha) {
    return math.multiply(x, math.activate(math.multiply(x, math.of(alpha)), Activation.SIGMOID));
  }

  private Tensor mish(Tensor x) {
    return math.multiply(x, math.activate(math.activate(x, Activation.SOFTPLUS), Activation.TANH));
  }

  private Tensor ramp(Tensor x, float slope, float offset) {
    return math.clip(math.add(math.multiply(x, math.of(slope)), math.of(offset)), 0, 1);
  }
}
