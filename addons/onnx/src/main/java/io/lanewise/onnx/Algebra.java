package io.lanewise.onnx;

import io.lanewise.Activation;
import io.lanewise.spi.Step.Formula;
import io.lanewise.spi.Step.Reduction;
import java.util.ArrayList;
import java.util.List;

/** Arithmetic on tensors, with broadcasting: the vocabulary in which operators are written. */
final class Algebra {
  /** From here on, a float may be the rounding of another integer. */
  private static final double INEXACT = 0x1p24;

  /** A double's part beyond float precision matters if it is larger than this. */
  private static final double NEGLIGIBLE = 1e-7;

  final Layout layout;
  final Terms terms;

  Algebra(Layout layout) {
    this.layout = layout;
    this.terms = layout.terms;
  }

  Tensor of(double value) {
    return layout.scalar(value);
  }

  /** The result has the first operand's type. */
  Tensor apply(Formula formula, Tensor... operands) {
    List<Tensor> broadcast = layout.broadcast(List.of(operands));
    List<Term> sources = new ArrayList<>();
    for (Tensor operand : broadcast) {
      sources.add(operand.term);
    }
    return broadcast.get(0).with(terms.apply(formula, sources));
  }

  /** x in the shape that an operation with the other tensor would have. */
  Tensor stretch(Tensor x, Tensor other) {
    return layout.broadcast(List.of(x, other)).get(0);
  }

  Tensor activate(Tensor x, Activation activation) {
    return x.with(terms.of(x.size(), new Term.Activate(activation), x.term));
  }

  Tensor add(Tensor a, Tensor b) {
    return arithmetic(Formula.ADD, a, b);
  }

  Tensor subtract(Tensor a, Tensor b) {
    return arithmetic(Formula.SUBTRACT, a, b);
  }

  Tensor multiply(Tensor a, Tensor b) {
    return arithmetic(Formula.MULTIPLY, a, b);
  }

  Tensor divide(Tensor a, Tensor b) {
    return arithmetic(Formula.DIVIDE, a, b);
  }

  private Tensor arithmetic(Formula formula, Tensor a, Tensor b) {
    boolean folded = a.term.isConstant() && b.term.isConstant();
    if (a.type.isInteger()) {
      if (a.type.wraps()) {
        throw new Refusal("arithmetic in " + a.type + " is not supported");
      }
      Tensor result = folded ? apply(formula, a, b) : apply(formula, exact(a), exact(b));
      result = formula == Formula.DIVIDE ? apply(Formula.TRUNCATE, result) : result;
      return folded ? result : exact(result);
    }
    if (folded) {
      return apply(formula, a, b);
    }
    boolean shifts = formula == Formula.ADD || formula == Formula.SUBTRACT;
    if (b.term.isConstant() && b.term.uniform() == (shifts ? 0 : 1)) {
      return stretch(a, b);
    }
    refuseNonFinite(a);
    refuseNonFinite(b);
    if (shifts && b.type == Type.DOUBLE && b.isConstant()) {
      // A large mean loses digits as a float, so what it lost is taken off in a second step.
      Tensor rounded = rounded(b);
      Tensor rest = apply(Formula.SUBTRACT, b, rounded);
      if (largest(rest.constant()) > NEGLIGIBLE) {
        return apply(formula, apply(formula, a, rounded), rest);
      }
    }
    return apply(formula, a, b);
  }

  private static void refuseNonFinite(Tensor x) {
    if (x.term.isConstant()) {
      x.term.values().finite();
    }
  }

  /** A constant at float precision. */
  Tensor rounded(Tensor x) {
    terms.budget.hold(4L * x.size());
    return x.with(terms.constant(Values.of(x.term.values().floats())));
  }

  /** Integers are computed as floats; this makes it an error for one to be too large for that. */
  Tensor exact(Tensor x) {
    if (!x.term.isConstant()) {
      return x.term.is(Formula.WHOLE) ? x : apply(Formula.WHOLE, x);
    }
    if (!areExact(x.term.values())) {
      throw new Refusal("it computes with an integer too large for a float to hold exactly");
    }
    return x;
  }

  static boolean areExact(Values integers) {
    return largest(integers) < INEXACT;
  }

  private static double largest(Values values) {
    double largest = 0;
    for (int i = 0; i < values.size(); i++) {
      largest = Math.max(largest, Math.abs(values.get(i)));
    }
    return largest;
  }

  Tensor negate(Tensor x) {
    return multiply(x, of(-1));
  }

  Tensor abs(Tensor x) {
    return apply(Formula.MAX, x, negate(x));
  }

  Tensor less(Tensor a, Tensor b) {
    return apply(Formula.LESS, a, b).as(Type.BOOL);
  }

  Tensor equal(Tensor a, Tensor b) {
    return apply(Formula.EQUAL, a, b).as(Type.BOOL);
  }

  Tensor not(Tensor x) {
    return equal(x, of(0));
  }

  Tensor or(Tensor a, Tensor b) {
    return apply(Formula.MAX, a, b);
  }

  Tensor select(Tensor condition, Tensor then, Tensor otherwise) {
    return apply(Formula.SELECT, condition, then, otherwise).as(then.type);
  }

  Tensor clip(Tensor x, double low, double high) {
    return apply(Formula.MIN, apply(Formula.MAX, x, of(low)), of(high));
  }

  /** Reduces the marked axes to size 1. */
  Tensor reduce(Reduction reduction, Tensor x, boolean[] axes) {
    int[] shape = x.shape.clone();
    for (int axis = 0; axis < shape.length; axis++) {
      if (axes[axis] && axis == x.batchAxis) {
        throw Refusal.acrossRows();
      }
      shape[axis] = axes[axis] ? 1 : shape[axis];
    }
    Term grouped = layout.moveLast(x, axes).term;
    Term term = terms.of(Tensor.size(shape), new Term.Reduce(reduction), grouped);
    return new Tensor(x.type, shape, x.batchAxis, term);
  }

  /** The Euclidean length. */
  Tensor length(Tensor x, boolean[] axes) {
    return apply(Formula.SQRT, reduce(Reduction.SUM, multiply(x, x), axes));
  }

  Tensor mean(Tensor x, boolean[] axes) {
    Tensor sum = reduce(Reduction.SUM, x, axes);
    int count = x.size() / sum.size();
    return divide(sum, of(count));
  }
}
