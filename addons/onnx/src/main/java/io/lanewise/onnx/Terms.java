package io.lanewise.onnx;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.spi.Step;
import io.lanewise.spi.Step.Formula;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the terms of one graph, computing at once those that read only constants. */
final class Terms {
  /** The most columns that a value computed for each row may have. */
  static final int WIDEST = 1 << 20;

  /** The most that a predictor spends on carrying several rows at once. */
  private static final long BLOCK_BYTES = 8 << 20;

  final Budget budget;

  Terms(Budget budget) {
    this.budget = budget;
  }

  double[] doubles(int size) {
    budget.hold(8L * size);
    return new double[size];
  }

  int[] indices(int size) {
    budget.borrow(4L * size);
    return new int[size];
  }

  Term input(int width) {
    return add(width, new Term.Input(), List.of());
  }

  Term constant(Values values) {
    return add(values.size(), values, List.of());
  }

  Term apply(Formula formula, List<Term> sources) {
    int width = sources.get(0).width;
    if (formula != Formula.ERF && formula != Formula.WHOLE && areConstant(sources)) {
      return constant(Values.compute(formula, valuesOf(sources), doubles(width)));
    }
    return make(width, new Term.Apply(formula), sources);
  }

  /** An operation on one source. On a constant it is run now, by the engine itself. */
  Term of(int width, Term.Operation operation, Term source) {
    return make(width, operation, List.of(source));
  }

  private Term make(int width, Term.Operation operation, List<Term> sources) {
    if (width == 0 || sources.get(0).width == 0) {
      throw new Refusal("computing on an empty tensor is not supported");
    }
    if (!areConstant(sources)) {
      for (Values values : valuesOf(sources)) {
        values.fixed();
      }
      return add(width, operation, sources);
    }
    Term source = sources.get(0);
    budget.borrow(2 * operation.bytes() + Math.min(BLOCK_BYTES, 1024L * (width + source.width)));
    budget.borrow(scratch(width) + scratch(source.width));
    budget.hold(4L * width);
    float[] result = new float[width];
    Step step = operation.step(new Term(width, operation, sources), new int[] {0});
    Network.of(source.width, List.of(step))
        .predictor(Backend.SCALAR)
        .predict(source.values().floats(), 0, result, 0, 1);
    return constant(Values.of(result));
  }

  /** Picks columns from the sources laid side by side. */
  Term columns(List<Term> sources, int[] columns) {
    if (sources.size() == 1 && isIdentity(columns, sources.get(0).width)) {
      return sources.get(0);
    }
    if (columns.length == 0) {
      return constant(Values.of(new double[0]));
    }
    if (areConstant(sources)) {
      Values joined =
          sources.size() == 1
              ? sources.get(0).values()
              : Values.join(valuesOf(sources), doubles(starts(sources)[sources.size()]));
      budget.hold((long) joined.bytesEach() * columns.length);
      return constant(joined.select(columns));
    }
    return fromOrigins(sources, columns);
  }

  /** Looks through sources that only pick columns themselves, so that no value is moved twice. */
  private Term fromOrigins(List<Term> sources, int[] columns) {
    budget.hold(4L * columns.length);
    Map<Term, Integer> origins = new LinkedHashMap<>();
    Map<Term, int[]> innerStarts = new HashMap<>();
    int[] starts = starts(sources);
    int[] picked = new int[columns.length];
    int joinedWidth = 0;
    for (int i = 0; i < columns.length; i++) {
      int part = partOf(starts, columns[i]);
      Term origin = sources.get(part);
      int column = columns[i] - starts[part];
      if (origin.operation instanceof Term.Columns inner) {
        int[] within = innerStarts.get(origin);
        if (within == null) {
          within = starts(origin.sources);
          innerStarts.put(origin, within);
        }
        part = partOf(within, inner.columns()[column]);
        column = inner.columns()[column] - within[part];
        origin = origin.source(part);
      }
      Integer start = origins.get(origin);
      if (start == null) {
        start = joinedWidth;
        origins.put(origin, start);
        joinedWidth = Tensor.dimension((long) joinedWidth + origin.width);
      }
      picked[i] = start + column;
    }
    List<Term> used = new ArrayList<>(origins.keySet());
    return areConstant(used) || (used.size() == 1 && isIdentity(picked, joinedWidth))
        ? columns(used, picked)
        : make(picked.length, new Term.Columns(picked), used);
  }

  Term range(Term source, int from, int width) {
    if (from == 0 && width == source.width) {
      return source;
    }
    int[] columns = indices(width);
    for (int i = 0; i < width; i++) {
      columns[i] = from + i;
    }
    return columns(List.of(source), columns);
  }

  Term join(List<Term> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    int[] columns = indices(starts(parts)[parts.size()]);
    for (int i = 0; i < columns.length; i++) {
      columns[i] = i;
    }
    return columns(parts, columns);
  }

  private int[] starts(List<Term> parts) {
    int[] starts = indices(parts.size() + 1);
    for (int i = 0; i < parts.size(); i++) {
      starts[i + 1] = Tensor.dimension((long) starts[i] + parts.get(i).width);
    }
    return starts;
  }

  private static int partOf(int[] starts, int column) {
    int found = Arrays.binarySearch(starts, column);
    int part = found < 0 ? -found - 2 : found;
    while (starts[part + 1] == column) { // An empty part.
      part++;
    }
    return part;
  }

  private static boolean isIdentity(int[] columns, int width) {
    int same = 0;
    while (same < columns.length && columns[same] == same) {
      same++;
    }
    return same == width && same == columns.length;
  }

  private static boolean areConstant(List<Term> terms) {
    for (Term term : terms) {
      if (!term.isConstant()) {
        return false;
      }
    }
    return true;
  }

  private static List<Values> valuesOf(List<Term> terms) {
    List<Values> values = new ArrayList<>();
    for (Term term : terms) {
      if (term.isConstant()) {
        values.add(term.values());
      }
    }
    return values;
  }

  private Term add(int width, Term.Operation operation, List<Term> sources) {
    if (width > WIDEST && !(operation instanceof Values)) {
      throw new Refusal("a value of " + width + " columns is wider than the limit of " + WIDEST);
    }
    budget.hold(2L * Budget.OBJECT + 8L * sources.size());
    return new Term(width, operation, sources);
  }

  /** The terms that the output needs, each after its sources, with their uses counted. */
  List<Term> neededFor(Term output) {
    List<Term> needed = new ArrayList<>();
    Set<Term> seen = new HashSet<>();
    // Explicit stacks, since a graph may be deeper than a thread's.
    Deque<Term> path = new ArrayDeque<>(List.of(output));
    Deque<Iterator<Term>> pending = new ArrayDeque<>(List.of(output.sources.iterator()));
    output.uses = 1;
    output.onlyReader = null;
    while (!path.isEmpty()) {
      if (!pending.element().hasNext()) {
        pending.pop();
        needed.add(path.pop());
        continue;
      }
      Term source = pending.element().next();
      boolean first = seen.add(source);
      source.uses = first ? 1 : source.uses + 1;
      source.onlyReader = first ? path.element() : null;
      if (first) {
        path.push(source);
        pending.push(source.sources.iterator());
      }
    }
    return needed;
  }

  /** The network that computes one term from the input. */
  Network network(Term input, Term output) {
    if (output == input) {
      return network(input, of(input.width, new Term.Activate(Activation.IDENTITY), input));
    }
    List<Step> steps = new ArrayList<>();
    Map<Term, Integer> numbers = new HashMap<>(Map.of(input, 0));
    for (Term term : neededFor(output)) {
      if (!term.isConstant() || term == output) {
        emit(term, steps, numbers);
      }
    }
    return Network.of(input.width, steps);
  }

  /** Gives the number of a term's value, adding its step if that is not yet done. */
  private int emit(Term term, List<Step> steps, Map<Term, Integer> numbers) {
    Integer known = numbers.get(term);
    if (known != null) {
      return known;
    }
    budget.hold(term.operation.bytes() + scratch(term.width));
    int[] sources = new int[term.sources.size()];
    for (int i = 0; i < sources.length; i++) {
      boolean inline = term.operation instanceof Term.Apply && term.source(i).isConstant();
      sources[i] = inline ? Step.Apply.CONSTANT : emit(term.source(i), steps, numbers);
    }
    steps.add(term.operation.step(term, sources));
    numbers.put(term, steps.size());
    return steps.size();
  }

  /** A generous guess at a predictor's room for one value. */
  private static long scratch(int width) {
    return 4096 + 32L * width;
  }
}
