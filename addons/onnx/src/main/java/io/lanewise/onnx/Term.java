package io.lanewise.onnx;

import io.lanewise.Activation;
import io.lanewise.spi.Step;
import io.lanewise.spi.Step.Formula;
import io.lanewise.spi.Step.Reduction;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A step in the making: a flat computation on one row, which later passes may rewrite in place. */
@SuppressWarnings("ArrayRecordComponent") // Operations are never compared or changed.
final class Term {
  /** What a term computes from its sources. */
  interface Operation {
    /** Takes the term, and the number of the value that holds each of its sources. */
    Step step(Term term, int[] sources);

    /** The size of the step's own data. */
    default long bytes() {
      return 0;
    }
  }

  record Input() implements Operation {
    @Override
    public Step step(Term term, int[] sources) {
      throw new AssertionError("the input is value 0, not a step");
    }
  }

  record Dense(float[] weights, float[] bias, Activation activation) implements Operation {
    @Override
    public Step step(Term term, int[] sources) {
      return Step.Dense.of(sources[0], weights, bias, activation);
    }

    @Override
    public long bytes() {
      return 4L * (weights.length + bias.length);
    }
  }

  record Activate(Activation activation) implements Operation {
    @Override
    public Step step(Term term, int[] sources) {
      return new Step.Activate(sources[0], term.width, activation);
    }
  }

  record Apply(Formula formula) implements Operation {
    @Override
    public Step step(Term term, int[] sources) {
      FloatBuffer constants = FloatBuffer.allocate(sources.length * term.width);
      for (int i = 0; i < sources.length; i++) {
        if (sources[i] == Step.Apply.CONSTANT) {
          constants.put(term.source(i).values().floats());
        }
      }
      return new Step.Apply(
          formula, term.width, sources, Arrays.copyOf(constants.array(), constants.position()));
    }
  }

  record Columns(int[] columns) implements Operation {
    @Override
    public Step step(Term term, int[] sources) {
      return new Step.Columns(sources, columns);
    }

    @Override
    public long bytes() {
      return 48L * columns.length;
    }
  }

  record Reduce(Reduction reduction) implements Operation {
    @Override
    public Step step(Term term, int[] sources) {
      return new Step.Reduce(sources[0], term.width, reduction);
    }
  }

  record Normalize(int group, float epsilon) implements Operation {
    @Override
    public Step step(Term term, int[] sources) {
      return new Step.Normalize(sources[0], term.width, group, epsilon);
    }
  }

  record Lookup(float[] table, int entries) implements Operation {
    @Override
    public Step step(Term term, int[] sources) {
      return Step.Lookup.of(sources[0], term.width, entries, table);
    }

    @Override
    public long bytes() {
      return 4L * table.length;
    }
  }

  final int width;
  Operation operation;
  List<Term> sources;

  /** How often the output needs this term, as last counted by {@link Terms#neededFor}. */
  int uses;

  /** The term that reads this one, if that is its only use. */
  @Nullable Term onlyReader;

  Term(int width, Operation operation, List<Term> sources) {
    this.width = width;
    this.operation = operation;
    this.sources = sources;
  }

  void become(Operation operation, Term source) {
    this.operation = operation;
    this.sources = List.of(source);
  }

  Term source(int index) {
    return sources.get(index);
  }

  boolean isConstant() {
    return operation instanceof Values;
  }

  Values values() {
    return (Values) operation;
  }

  /** The value of every column of a constant; otherwise NaN. */
  double uniform() {
    return isConstant() ? values().uniform() : Double.NaN;
  }

  boolean is(Formula formula) {
    return operation instanceof Apply apply && apply.formula == formula;
  }

  boolean is(Activation activation) {
    return operation instanceof Activate activate && activate.activation.equals(activation);
  }

  boolean is(Reduction reduction) {
    return operation instanceof Reduce reduce && reduce.reduction == reduction;
  }

  boolean isArithmetic() {
    return is(Formula.ADD) || is(Formula.SUBTRACT) || is(Formula.MULTIPLY) || is(Formula.DIVIDE);
  }
}
