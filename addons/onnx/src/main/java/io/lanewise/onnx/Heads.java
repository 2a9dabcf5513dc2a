package io.lanewise.onnx;

import io.lanewise.Activation;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Joins narrow dense layers that read the same value, such as a policy's heads. Such a layer's time
 * goes on fetching its input, which together they do once. Each sum keeps its bits.
 */
final class Heads {
  private static final int NARROW = 8;

  private Heads() {}

  static void merge(List<Term> needed, Terms terms) {
    Map<Term, List<Term>> bySource = new LinkedHashMap<>();
    for (Term term : needed) {
      if (term.operation instanceof Term.Dense && term.width <= NARROW) {
        List<Term> heads = bySource.getOrDefault(term.source(0), new ArrayList<>());
        heads.add(term);
        bySource.put(term.source(0), heads);
      }
    }
    for (List<Term> heads : bySource.values()) {
      if (heads.size() > 1) {
        join(heads, terms);
      }
    }
  }

  private static void join(List<Term> heads, Terms terms) {
    Term source = heads.get(0).source(0);
    int width = 0;
    for (Term head : heads) {
      width += head.width;
    }
    terms.budget.hold(4L * width * source.width);
    FloatBuffer weights = FloatBuffer.allocate(Tensor.dimension((long) width * source.width));
    FloatBuffer bias = FloatBuffer.allocate(width);
    Term joined =
        terms.of(width, new Term.Dense(weights.array(), bias.array(), Activation.IDENTITY), source);
    for (Term head : heads) {
      Term.Dense layer = (Term.Dense) head.operation;
      Term sums = terms.range(joined, bias.position(), head.width);
      weights.put(layer.weights());
      bias.put(layer.bias());
      if (layer.activation().equals(Activation.IDENTITY)) {
        head.become(sums.operation, joined);
      } else {
        head.become(new Term.Activate(layer.activation()), sums);
      }
    }
  }
}
