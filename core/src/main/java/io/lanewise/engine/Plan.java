package io.lanewise.engine;

import io.lanewise.kernel.AlignedWeights;
import io.lanewise.kernel.Drill;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Products;
import io.lanewise.kernel.Selection;
import io.lanewise.spi.Step;
import java.util.Arrays;
import java.util.List;

/** A checked list of steps, with the buffers that they share and the rows in a block. Immutable. */
public final class Plan {
  /** The widest value; it keeps every index into a block within an int. */
  public static final int MOST_WIDTH = 1 << 24;

  /** Weights that leave room in the first-level cache for a block of few rows. */
  private static final int NEAR_WEIGHTS = 8 * 1024;

  /** Weights that stay in the second-level cache from one block to the next. */
  private static final int CACHED_WEIGHTS = 128 * 1024;

  /** Beyond the second-level cache, a lone row waits for its weights wherever they start. */
  private static final int MOST_ALIGNED = 256 * 1024;

  /** A multiple of each tile's height and of a group. */
  private static final int ROW_UNIT = 96;

  private static final int MOST_FLOATS = 1 << 20;

  final List<Step> steps;
  final int[] widths;

  /** For each value, the buffer that holds it. A buffer is reused once nothing reads its value. */
  final int[] bufferOf;

  final int[] bufferWidths;

  /** Whether a step needs the input in a buffer; dense steps read the caller's array. */
  final boolean copiesInput;

  /** Whether each step is dense and reads the one before. */
  final boolean isChain;

  final int mostDenseInputs;
  private final int blockRows;
  private final long parameters;
  private final Grouping grouping;
  private final Grouping ungrouped;

  /** Throws {@link IllegalArgumentException} if the steps do not fit together. */
  public Plan(int inputs, List<Step> steps) {
    this.steps = List.copyOf(steps);
    if (steps.isEmpty()) {
      throw new IllegalArgumentException("the network has no layers; add at least one");
    }
    widths = new int[steps.size() + 1];
    widths[0] = requireWidth("the input", inputs);
    int[] lastReader = new int[widths.length];
    boolean copies = false;
    boolean chain = true;
    int mostInputs = 0;
    long count = 0;
    for (int i = 0; i < this.steps.size(); i++) {
      Step step = this.steps.get(i);
      for (int source : step.sources()) {
        if (source < 0 || source > i) {
          throw new IllegalArgumentException(
              "step " + i + " reads value " + source + ", but only values 0 to " + i + " exist");
        }
        lastReader[source] = i;
        copies |= source == 0 && !(step instanceof Step.Dense);
      }
      chain &= step instanceof Step.Dense layer && layer.source() == i;
      Operations.check(step, i, widths);
      widths[i + 1] = requireWidth("a step", step.width());
      if (step instanceof Step.Dense dense) {
        mostInputs = Math.max(mostInputs, dense.inputs());
        count += (dense.inputs() + 1L) * dense.width();
      }
    }
    copiesInput = copies;
    isChain = chain;
    mostDenseInputs = mostInputs;
    parameters = count;
    bufferOf = new int[widths.length];
    bufferWidths = assignBuffers(lastReader);
    blockRows = chooseBlockRows();
    ungrouped = new Grouping(this.steps, Selection.kernels(false));
    grouping = new Grouping(this.steps, Selection.kernels(Selection.VECTOR));
  }

  /** Returns {@code width} if a value may be that wide. */
  public static int requireWidth(String name, int width) {
    if (width < 1 || width > MOST_WIDTH) {
      throw new IllegalArgumentException(
          name + " has a width of " + width + "; it must be from 1 to " + MOST_WIDTH);
    }
    return width;
  }

  public List<Step> steps() {
    return steps;
  }

  public int inputs() {
    return widths[0];
  }

  public int outputs() {
    return widths[widths.length - 1];
  }

  /** The weights and biases of the dense steps. */
  public long parameters() {
    return parameters;
  }

  /** The most rows to carry through all steps at once. */
  public int blockRows() {
    return blockRows;
  }

  /** Exercises for every tile that the dense steps may use. */
  public Drill drill(Kernels kernels) {
    Drill drill = new Drill(kernels);
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i) instanceof Step.Dense dense) {
        float floor = Activations.floor(dense.activation());
        drill.oneRow(dense.inputs(), dense.width(), floor);
        drill.batches(dense.inputs(), dense.width(), floor, blockRows);
        Activations.drill(drill, kernels, dense.activation());
        if (dense.inputs() >= Products.LEAST_SCANNED
            && grouping(kernels).mayHaveZeros(dense.source())) {
          drill.sparse(dense.width());
        }
        if (aligns(dense, kernels)) {
          drill.alignment();
        }
        if (grouping(kernels).isAcross(i)) {
          drill.across(dense.inputs(), dense.width(), floor);
        }
      }
    }
    return drill;
  }

  /** Whether a predictor keeps its own copy of a step's weights, for lone rows. */
  boolean aligns(Step.Dense step, Kernels kernels) {
    return suitsLoneRows() && AlignedWeights.pays(kernels.lanes(), step.inputs(), step.width());
  }

  /** Whether the weights are near enough to be read again for each row. */
  boolean suitsLoneRows() {
    return parameters <= MOST_ALIGNED;
  }

  boolean hasCachedWeights() {
    return parameters <= CACHED_WEIGHTS;
  }

  Grouping grouping(Kernels kernels) {
    return kernels.lanes() == 1 ? ungrouped : grouping;
  }

  private int[] assignBuffers(int[] lastReader) {
    int[] sizes = new int[widths.length];
    int[] free = new int[widths.length];
    int freeCount = 0;
    int used = 1; // The input keeps buffer 0 to itself.
    sizes[0] = copiesInput ? widths[0] : 0;
    for (int i = 0; i < steps.size(); i++) {
      int buffer = freeCount > 0 ? free[--freeCount] : used++;
      bufferOf[i + 1] = buffer;
      sizes[buffer] = Math.max(sizes[buffer], widths[i + 1]);
      for (int source : steps.get(i).sources()) {
        if (source > 0 && lastReader[source] == i) {
          lastReader[source] = -1;
          free[freeCount++] = bufferOf[source];
        }
      }
    }
    return Arrays.copyOf(sizes, used);
  }

  private int chooseBlockRows() {
    long perRow = 0;
    for (int width : bufferWidths) {
      perRow += width;
    }
    long fitting = Long.highestOneBit(Math.max(1, MOST_FLOATS / perRow));
    // The further away the weights are, the more rows it takes to repay fetching them.
    long units = parameters <= NEAR_WEIGHTS ? 1 : hasCachedWeights() ? 2 : 4;
    return (int) Math.min(units * ROW_UNIT, fitting);
  }
}
