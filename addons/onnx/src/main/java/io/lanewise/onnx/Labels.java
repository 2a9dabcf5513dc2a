package io.lanewise.onnx;

import io.lanewise.spi.Step.Reduction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers which terms are a classifier's scores, and the labels of their columns. */
final class Labels {
  private final Terms terms;
  private final Map<Term, List<String>> strings = new HashMap<>();
  private final Map<Term, List<String>> classes = new HashMap<>();
  private final Map<Term, Term> scores = new HashMap<>();

  Labels(Terms terms) {
    this.terms = terms;
  }

  /** Stands in for constant strings: each is its position in the list. */
  Term strings(List<String> list) {
    double[] positions = terms.doubles(list.size());
    for (int i = 0; i < positions.length; i++) {
      positions[i] = i;
    }
    Term term = terms.constant(Values.of(positions));
    strings.put(term, list);
    return term;
  }

  void noteClasses(Term columns, List<String> names) {
    classes.put(columns, names);
  }

  /** Notes a look-up that turns out to be the label of the largest score. */
  void noteChoice(Term choice, Tensor table, Term index) {
    if (table.type.isReal()
        || !index.is(Reduction.ARGMAX)
        || choice.width != 1
        || index.source(0).width != table.size()) {
      return;
    }
    List<String> names = strings.get(table.term);
    if (names == null) {
      terms.budget.hold((long) Budget.OBJECT * table.size());
      names = new ArrayList<>();
      for (int i = 0; i < table.size(); i++) {
        names.add(Long.toString((long) table.constant().get(i)));
      }
    }
    classes.putIfAbsent(index.source(0), names);
    scores.put(choice, index.source(0));
  }

  /** The label of each column, or none if the term is not a classifier's scores. */
  List<String> of(Term columns) {
    return classes.getOrDefault(columns, List.of());
  }

  /** The scores from which a label was chosen, or null if the term is no such choice. */
  @Nullable Term scoresBehind(Term choice) {
    return scores.get(choice);
  }
}
