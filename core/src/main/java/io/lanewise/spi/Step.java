package io.lanewise.spi;

import io.lanewise.Activation;
import io.lanewise.engine.PackedDense;
import io.lanewise.engine.Table;
import java.util.Arrays;

/**
 * One immutable step of a network. It reads earlier values of shape rows × width and writes one.
 * Value 0 is the network's input, step i writes value i + 1, and the last value is the output.
 */
@SuppressWarnings("ArrayRecordComponent") // They are copied on the way in and out.
public sealed interface Step {
  /** {@return the width of the value that this step writes} */
  int width();

  /** {@return the values that this step reads} */
  int[] sources();

  /** A layer of neurons: f(x·Wᵀ + b). */
  sealed interface Dense extends Step permits PackedDense {
    /**
     * {@return a layer with copies of the given arrays}
     *
     * @param source the value that it reads
     * @param weights {@code weights[i * inputs + j]} leads from input j to output i
     * @param bias one for each output
     * @param activation f
     * @throws IllegalArgumentException if the sizes disagree or a number is not finite
     */
    static Dense of(int source, float[] weights, float[] bias, Activation activation) {
      return PackedDense.of("a dense step", source, weights, bias, activation);
    }

    /** {@return the value that this step reads} */
    int source();

    /** {@return the width of that value} */
    int inputs();

    /** {@return a copy of the weights, in the layout that {@link #of} takes} */
    float[] weights();

    /**
     * Copies part of {@link #weights()}, so that a writer needs no second copy of the layer.
     *
     * @param first the first output whose weights are wanted
     * @param count the number of outputs
     * @param into receives count × inputs values, from its start
     * @throws IndexOutOfBoundsException if there are no such outputs, or the array is too short
     */
    void copyWeights(int first, int count, float[] into);

    /** {@return a copy of the biases} */
    float[] bias();

    /** {@return f} */
    Activation activation();
  }

  /**
   * An activation on its own.
   *
   * @param source the value that it reads
   * @param width the width of that value
   * @param activation the function
   */
  record Activate(int source, int width, Activation activation) implements Step {
    @Override
    public int[] sources() {
      return new int[] {source};
    }
  }

  /** A function of the operands a, b and c, column by column. Truth is 1 and falsehood 0. */
  enum Formula {
    ADD(2),
    SUBTRACT(2),
    MULTIPLY(2),
    DIVIDE(2),
    /** NaN if either is. */
    MIN(2),
    /** NaN if either is. */
    MAX(2),
    LESS(2),
    EQUAL(2),
    /** b where a is not zero, else c. */
    SELECT(3),
    EXP(1),
    LOG(1),
    SQRT(1),
    ERF(1),
    /** Rounds towards zero. */
    TRUNCATE(1),
    /**
     * a itself. Scoring throws {@link IllegalArgumentException} unless a is NaN or an integer that
     * a float holds exactly, one smaller than 2²⁴.
     */
    WHOLE(1);

    private final int operands;

    Formula(int operands) {
      this.operands = operands;
    }

    /** {@return the number of operands} */
    public int operands() {
      return operands;
    }
  }

  /**
   * A formula applied to each column of operands of one width.
   *
   * @param formula the function
   * @param width the width of each operand and of the result
   * @param operands for each, the value that it reads, or {@link #CONSTANT}
   * @param constants a row for each constant operand, in order
   */
  record Apply(Formula formula, int width, int[] operands, float[] constants) implements Step {
    /** Marks an operand that is the same for every row. */
    public static final int CONSTANT = -1;

    /** Copies the arrays. */
    public Apply {
      operands = operands.clone();
      constants = constants.clone();
    }

    @Override
    public int[] operands() {
      return operands.clone();
    }

    @Override
    public float[] constants() {
      return constants.clone();
    }

    @Override
    public int[] sources() {
      int[] sources = new int[operands.length];
      int count = 0;
      for (int operand : operands) {
        if (operand != CONSTANT) {
          sources[count++] = operand;
        }
      }
      return Arrays.copyOf(sources, count);
    }
  }

  /**
   * Columns picked, in any order and any number of times, from values laid side by side.
   *
   * @param sources the values
   * @param columns for each column of the result, its place in the joined row
   */
  record Columns(int[] sources, int[] columns) implements Step {
    /** Copies the arrays. */
    public Columns {
      sources = sources.clone();
      columns = columns.clone();
    }

    @Override
    public int[] sources() {
      return sources.clone();
    }

    @Override
    public int[] columns() {
      return columns.clone();
    }

    @Override
    public int width() {
      return columns.length;
    }
  }

  /** What a group of columns is reduced to. Each gives NaN for a group that holds one. */
  enum Reduction {
    SUM,
    MAX,
    /** The position in the group of its first largest value. */
    ARGMAX
  }

  /**
   * Cuts each row into equal groups of adjacent columns, and gives one number for each.
   *
   * @param source the value that it reads
   * @param width the number of groups
   * @param reduction what that number is
   */
  record Reduce(int source, int width, Reduction reduction) implements Step {
    @Override
    public int[] sources() {
      return new int[] {source};
    }
  }

  /**
   * Layer normalisation, (x − mean) / √(variance + epsilon), over groups of adjacent columns.
   *
   * @param source the value that it reads
   * @param width the width of that value
   * @param group the columns in a group
   * @param epsilon zero or more
   */
  record Normalize(int source, int width, int group, float epsilon) implements Step {
    @Override
    public int[] sources() {
      return new int[] {source};
    }
  }

  /**
   * An embedding: replaces each column, an index, by that entry of a table. A negative index counts
   * from the end, and NaN gives an entry of NaNs. For any other index that is not in the table,
   * scoring throws {@link IllegalArgumentException}.
   */
  sealed interface Lookup extends Step permits Table {
    /**
     * {@return a look-up in a copy of the table}
     *
     * @param source the value that it reads
     * @param width the width of that value times the length of an entry
     * @param entries the number of entries
     * @param table the entries, one after another
     * @throws IllegalArgumentException if the sizes disagree or a number is not finite
     */
    static Lookup of(int source, int width, int entries, float[] table) {
      return new Table(source, width, entries, table);
    }

    /** {@return the value that this step reads} */
    int source();

    /** {@return the number of entries} */
    int entries();

    /** {@return a copy of the table} */
    float[] table();
  }
}
