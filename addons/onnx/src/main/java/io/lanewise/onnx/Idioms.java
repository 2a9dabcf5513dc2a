package io.lanewise.onnx;

import io.lanewise.Activation;
import io.lanewise.spi.Step.Formula;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the activations that exporters spell out, and makes each one term. */
final class Idioms {
  /** Exporters write the constants with five digits or more. */
  private static final double TOLERANCE = 1e-5;

  /** Polynomials hold the coefficients of 1, x, x², x³, then of each of those times the gate. */
  private static final int POWERS = 4;

  private static final double[] X_TIMES_GATE = {0, 0, 0, 0, 0, 1, 0, 0};
  private static final double[] HALF_X_TIMES_GATE_PLUS_ONE = {0, 0.5, 0, 0, 0, 0.5, 0, 0};

  static final double TANH_SLOPE = Math.sqrt(2 / Math.PI);
  static final double TANH_CUBIC = 0.044715;

  private Idioms() {}

  static void rewrite(List<Term> terms, Budget budget) {
    for (Term term : terms) {
      if (term.is(Formula.MAX) && term.source(1).uniform() == 0) {
        term.become(new Term.Activate(Activation.RELU), term.source(0));
      } else if (term.is(Formula.MULTIPLY) || term.is(Formula.DIVIDE)) {
        rewriteGated(term, budget);
      }
    }
  }

  /**
   * SiLU and both GELUs are polynomials in x and a gate, whose argument is a polynomial in x.
   * Comparing coefficients finds them in whatever order the factors were multiplied.
   */
  private static void rewriteGated(Term term, Budget budget) {
    List<Term> near = new ArrayList<>();
    collect(term, 3, near);
    for (Term gate : near) {
      Activation activation;
      double[] argument;
      if (gate.is(Activation.SIGMOID)) {
        activation = Activation.SILU;
        argument = polynomial(1, 0);
      } else if (gate.is(Formula.ERF)) {
        activation = Activation.GELU;
        argument = polynomial(Math.sqrt(0.5), 0);
      } else if (gate.is(Activation.TANH)) {
        activation = Activation.GELU_TANH;
        argument = polynomial(TANH_SLOPE, TANH_SLOPE * TANH_CUBIC);
      } else {
        continue;
      }
      double[] whole = gate.is(Activation.SIGMOID) ? X_TIMES_GATE : HALF_X_TIMES_GATE_PLUS_ONE;
      for (Term x : near) {
        budget.borrow(Budget.OBJECT);
        if (matches(expand(term, x, gate, 3), whole)
            && matches(expand(gate.source(0), x, gate, 6), argument)) {
          term.become(new Term.Activate(activation), x);
          return;
        }
      }
    }
  }

  private static void collect(Term term, int depth, List<Term> found) {
    if (depth > 0 && term.isArithmetic()) {
      for (Term source : term.sources) {
        if (!source.isConstant() && !found.contains(source)) {
          found.add(source);
        }
        collect(source, depth - 1, found);
      }
    }
  }

  private static double[] polynomial(double linear, double cubic) {
    return new double[] {0, linear, 0, cubic, 0, 0, 0, 0};
  }

  /** The term as a polynomial, or null if it is none within that many operations. */
  private static double @Nullable [] expand(Term term, Term x, Term gate, int depth) {
    double[] result = new double[2 * POWERS];
    if (term == x || term == gate || term.isConstant()) {
      result[term == x ? 1 : term == gate ? POWERS : 0] = term.isConstant() ? term.uniform() : 1;
      return result;
    }
    if (depth == 0 || !term.isArithmetic()) {
      return null;
    }
    double[] a = expand(term.source(0), x, gate, depth - 1);
    double[] b = a == null ? null : expand(term.source(1), x, gate, depth - 1);
    if (a == null || b == null || (term.is(Formula.DIVIDE) && !term.source(1).isConstant())) {
      return null;
    }
    if (term.is(Formula.MULTIPLY)) {
      return multiply(a, b);
    }
    for (int i = 0; i < result.length; i++) {
      result[i] =
          term.is(Formula.DIVIDE) ? a[i] / b[0] : term.is(Formula.ADD) ? a[i] + b[i] : a[i] - b[i];
    }
    return result;
  }

  private static double @Nullable [] multiply(double[] a, double[] b) {
    double[] product = new double[a.length];
    for (int i = 0; i < a.length; i++) {
      for (int j = 0; j < b.length; j++) {
        if (a[i] != 0 && b[j] != 0) {
          if (i % POWERS + j % POWERS >= POWERS || i + j >= product.length) {
            return null;
          }
          product[i + j] += a[i] * b[j];
        }
      }
    }
    return product;
  }

  private static boolean matches(double @Nullable [] found, double[] wanted) {
    for (int i = 0; found != null && i < wanted.length; i++) {
      if (!(Math.abs(found[i] - wanted[i]) <= TOLERANCE * wanted[i])) {
        return false;
      }
    }
    return found != null;
  }
}
