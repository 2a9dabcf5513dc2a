package io.lanewise.onnx;

import io.lanewise.spi.Step.Formula;
import io.lanewise.spi.Step.Reduction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the layer normalisations that exporters spell out, and makes each one term. */
final class LayerNorms {
  private LayerNorms() {}

  static void rewrite(List<Term> needed, Terms terms) {
    for (Term term : needed) {
      terms.budget.borrow(term.isArithmetic() ? term.width : 0);
      if (term.is(Formula.DIVIDE)) {
        rewriteQuotient(term, term.source(0), unspread(term.source(1)));
      } else if (term.is(Formula.MULTIPLY)) {
        Term a = term.source(0);
        Term b = term.source(1);
        rewriteQuotient(term, a, inverted(b));
        rewriteQuotient(term, b, inverted(a));
      } else if (term.is(Formula.ADD) && term.source(0).is(Formula.MULTIPLY)) {
        rewriteExpanded(term, terms);
      }
    }
  }

  /** (x − mean) / deviation, as PyTorch writes it. */
  private static void rewriteQuotient(Term term, Term centred, @Nullable Term deviation) {
    Term x = deviation == null ? null : uncentred(centred, deviation.width);
    Term.Normalize normalize = x == null ? null : normalization(x, deviation);
    if (x != null && normalize != null) {
      term.become(normalize, x);
    }
  }

  /** x·f + (β − mean·f) or x·f + (−mean·f + β), for f = γ / deviation, as Keras writes it. */
  private static void rewriteExpanded(Term term, Terms terms) {
    Term x = term.source(0).source(0);
    Term factor = term.source(0).source(1);
    Term rest = term.source(1);
    boolean subtracts = rest.is(Formula.SUBTRACT);
    if (!factor.is(Formula.MULTIPLY) || !(subtracts || rest.is(Formula.ADD))) {
      return;
    }
    Term beta = rest.source(subtracts ? 0 : 1);
    Term product = rest.source(subtracts ? 1 : 0);
    if (!product.is(Formula.MULTIPLY) || product.source(1) != factor) {
      return;
    }
    Term mean = unspread(product.source(0));
    if (mean != null && !subtracts) {
      mean = mean.is(Formula.MULTIPLY) && mean.source(1).uniform() == -1 ? mean.source(0) : null;
    }
    Term deviation = inverted(factor.source(0));
    if (mean == null || deviation == null || mean.width != deviation.width || averaged(mean) != x) {
      return;
    }
    Term.Normalize normalize = normalization(x, deviation);
    if (normalize != null) {
      Term normal = terms.of(x.width, normalize, x);
      term.sources =
          List.of(terms.apply(Formula.MULTIPLY, List.of(normal, factor.source(1))), beta);
    }
  }

  /** The step for x, if the deviation is √(mean((x − mean)²) + epsilon). */
  private static Term.@Nullable Normalize normalization(Term x, @Nullable Term deviation) {
    if (deviation == null || !deviation.is(Formula.SQRT) || !deviation.source(0).is(Formula.ADD)) {
      return null;
    }
    Term sum = deviation.source(0);
    int constant = sum.source(0).isConstant() ? 0 : 1;
    double epsilon = sum.source(constant).uniform();
    Term square = averaged(sum.source(1 - constant));
    boolean found =
        epsilon >= 0
            && square != null
            && square.is(Formula.MULTIPLY)
            && uncentred(square.source(0), deviation.width) == x
            && uncentred(square.source(1), deviation.width) == x;
    return found ? new Term.Normalize(x.width / deviation.width, (float) epsilon) : null;
  }

  /** x, if the term is x less the mean of each of that many groups. */
  private static @Nullable Term uncentred(Term term, int groups) {
    Term mean = term.is(Formula.SUBTRACT) ? unspread(term.source(1)) : null;
    boolean found = mean != null && mean.width == groups && averaged(mean) == term.source(0);
    return found ? term.source(0) : null;
  }

  /** x, if the term repeats each column of 1 / x over a group. */
  private static @Nullable Term inverted(Term term) {
    Term inverse = unspread(term);
    return inverse != null && inverse.is(Formula.DIVIDE) && inverse.source(0).uniform() == 1
        ? inverse.source(1)
        : null;
  }

  /** x, if the term is the mean of each of its groups. */
  private static @Nullable Term averaged(Term term) {
    if (!term.is(Formula.DIVIDE) || !term.source(0).is(Reduction.SUM)) {
      return null;
    }
    Term x = term.source(0).source(0);
    return term.source(1).uniform() * term.width == x.width ? x : null;
  }

  /** x, if the term repeats each column of x over a group. */
  private static @Nullable Term unspread(Term term) {
    if (!(term.operation instanceof Term.Columns picked)
        || term.sources.size() != 1
        || term.width % term.source(0).width != 0) {
      return null;
    }
    int group = term.width / term.source(0).width;
    for (int i = 0; i < term.width; i++) {
      if (picked.columns()[i] != i / group) {
        return null;
      }
    }
    return term.source(0);
  }
}
