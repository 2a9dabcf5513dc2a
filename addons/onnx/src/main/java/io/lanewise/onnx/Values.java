package io.lanewise.onnx;

import io.lanewise.spi.Step;
import io.lanewise.spi.Step.Formula;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers known at load. Weights stay floats; all else is doubles, which also hold the integers of
 * shape arithmetic. An entry of a shape may be <em>per row</em>: it stands for its value times the
 * number of rows in the batch.
 */
final class Values implements Term.Operation {
  private static final float[] NO_FLOATS = {};
  private static final int LONGEST_LIST = 1 << 16;

  private final float[] floats;
  private final double @Nullable [] doubles;
  private final BitSet perRow;
  private final double uniform;

  private Values(float[] floats, double @Nullable [] doubles, BitSet perRow) {
    this.floats = floats;
    this.doubles = doubles;
    this.perRow = perRow;
    int same = 0;
    while (same < size() && get(same) == get(0)) {
      same++;
    }
    uniform = same > 0 && same == size() && perRow.isEmpty() ? get(0) : Double.NaN;
  }

  static Values of(float[] values) {
    return new Values(values, null, new BitSet());
  }

  static Values of(double[] values) {
    return of(values, new BitSet());
  }

  static Values of(double[] values, BitSet perRow) {
    return new Values(NO_FLOATS, values, perRow);
  }

  int size() {
    return doubles == null ? floats.length : doubles.length;
  }

  int bytesEach() {
    return doubles == null ? Float.BYTES : Double.BYTES;
  }

  double get(int index) {
    return doubles == null ? floats[index] : doubles[index];
  }

  boolean isPerRow(int index) {
    return perRow.get(index);
  }

  boolean hasPerRow() {
    return !perRow.isEmpty();
  }

  /** The value of every entry, or NaN if they differ. */
  double uniform() {
    return uniform;
  }

  /** Refuses numbers that change with the size of the batch. */
  Values fixed() {
    if (hasPerRow()) {
      throw Refusal.acrossRows();
    }
    return this;
  }

  /** The values as floats, not to be changed. */
  float[] floats() {
    fixed();
    if (doubles == null) {
      return floats;
    }
    float[] rounded = new float[doubles.length];
    for (int i = 0; i < rounded.length; i++) {
      rounded[i] = (float) doubles[i];
    }
    return rounded;
  }

  /** The values as a list of axes, sizes or bounds. */
  long[] integers() {
    fixed();
    if (size() > LONGEST_LIST) {
      throw new Refusal("a list of " + size() + " axes or sizes is too long");
    }
    long[] integers = new long[size()];
    for (int i = 0; i < integers.length; i++) {
      integers[i] = (long) get(i);
    }
    return integers;
  }

  Values finite() {
    for (int i = surelyFinite(floats); i < size(); i++) {
      if (!Float.isFinite((float) get(i))) {
        throw new Refusal("it has a non-finite weight, " + (float) get(i));
      }
    }
    return this;
  }

  /** How many of the first floats are finite, tested eight at once by their sum. */
  private static int surelyFinite(float[] f) {
    int count = f.length & -8;
    float sum = 0;
    for (int i = 0; i < count; i += 8) {
      sum +=
          ((f[i] + f[i + 1]) + (f[i + 2] + f[i + 3]))
              + ((f[i + 4] + f[i + 5]) + (f[i + 6] + f[i + 7]));
    }
    return Float.isFinite(sum) ? count : 0;
  }

  /** The transpose of a matrix of that many rows, whose values are floats. */
  Values transposed(int rows) {
    float[] result = new float[floats.length];
    int columns = floats.length / rows;
    // In strips, so that the lines being read stay in cache.
    for (int first = 0; first < rows; first += 16) {
      int count = Math.min(16, rows - first);
      for (int column = 0; column < columns; column++) {
        gather(first * columns + column, columns, result, column * rows + first, count);
      }
    }
    return of(result);
  }

  private void gather(int from, int stride, float[] out, int to, int count) {
    for (int i = 0; i < count; i++) {
      out[to + i] = floats[from + i * stride];
    }
  }

  Values select(int[] indices) {
    if (doubles == null) {
      float[] selected = new float[indices.length];
      for (int i = 0; i < indices.length; i++) {
        selected[i] = floats[indices[i]];
      }
      return of(selected);
    }
    double[] selected = new double[indices.length];
    BitSet flags = new BitSet();
    for (int i = 0; i < indices.length; i++) {
      selected[i] = doubles[indices[i]];
      flags.set(i, perRow.get(indices[i]));
    }
    return of(selected, flags);
  }

  /** Joins the parts in the given room. */
  static Values join(List<Values> parts, double[] room) {
    BitSet flags = new BitSet();
    int at = 0;
    for (Values part : parts) {
      for (int i = 0; i < part.size(); i++, at++) {
        room[at] = part.get(i);
        flags.set(at, part.isPerRow(i));
      }
    }
    return of(room, flags);
  }

  /** Computes a formula other than ERF in the given room, with the precision that shapes need. */
  static Values compute(Formula formula, List<Values> operands, double[] room) {
    Values a = operands.get(0);
    Values b = operands.get(Math.min(1, operands.size() - 1));
    Values c = operands.getLast();
    BitSet flags = new BitSet();
    for (int i = 0; i < room.length; i++) {
      room[i] = compute(formula, a.get(i), b.get(i), c.get(i));
      if (a.isPerRow(i) || b.isPerRow(i) || c.isPerRow(i)) {
        flags.set(i, isResultPerRow(formula, a, b, c, i));
      }
    }
    return of(room, flags);
  }

  private static double compute(Formula formula, double a, double b, double c) {
    return switch (formula) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case LESS -> a < b ? 1 : 0;
      case EQUAL -> a == b ? 1 : 0;
      case SELECT -> a != 0 ? b : c;
      case EXP -> StrictMath.exp(a);
      case LOG -> StrictMath.log(a);
      case SQRT -> Math.sqrt(a);
      case TRUNCATE -> a < 0 ? Math.ceil(a) : Math.floor(a);
      default -> throw new AssertionError(formula);
    };
  }

  /** Refuses a result that is neither a fixed number nor a fixed number per row. */
  private static boolean isResultPerRow(Formula formula, Values a, Values b, Values c, int i) {
    boolean first = a.isPerRow(i);
    boolean second = b.isPerRow(i);
    boolean known =
        switch (formula) {
          case ADD, SUBTRACT, MIN, MAX -> first && second;
          case MULTIPLY -> first != second;
          case DIVIDE -> first;
          case TRUNCATE -> a.get(i) == Math.rint(a.get(i));
          // PyTorch's expand compares each size with -1.
          case EQUAL, LESS -> first == second || a.get(i) * b.get(i) <= 0;
          case SELECT -> !first;
          default -> false;
        };
    if (!known) {
      throw Refusal.acrossRows();
    }
    return switch (formula) {
      case DIVIDE -> !second;
      case EQUAL, LESS -> false;
      case SELECT -> a.get(i) != 0 ? second : c.isPerRow(i);
      default -> true;
    };
  }

  @Override
  public Step step(Term term, int[] sources) {
    // A constant that must fill a value of its own, to be joined with others, is max(c, c).
    int[] operands = {Step.Apply.CONSTANT, Step.Apply.CONSTANT};
    return new Term.Apply(Formula.MAX).step(new Term(size(), this, List.of(term, term)), operands);
  }

  @Override
  public long bytes() {
    return 4L * size();
  }
}
