package io.lanewise;

import io.lanewise.engine.Block;
import io.lanewise.engine.Plan;
import io.lanewise.engine.Team;
import io.lanewise.kernel.Products;
import io.lanewise.kernel.Selection;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Runs a network without allocating. It owns its scratch, so it serves one call at a time: keep one
 * for each thread. A call made while another is running throws {@link IllegalStateException}.
 */
public final class Predictor {
  private final Plan plan;
  private final Backend backend;
  private final Team team;
  private final Block[] blocks;
  private final AtomicBoolean busy = new AtomicBoolean();

  Predictor(Plan plan, Backend backend, int threads, @Nullable Executor executor) {
    this.plan = plan;
    this.backend = Objects.requireNonNull(backend, "backend");
    team = new Team(threads, executor);
    blocks = new Block[threads];
    for (int i = 0; i < threads; i++) {
      blocks[i] = block(plan, backend, Integer.MAX_VALUE);
      blocks[i].reserve();
    }
    blocks[0].align();
  }

  static Block block(Plan plan, Backend backend, int mostRows) {
    int capacity = Math.min(mostRows, plan.blockRows());
    return new Block(plan, Selection.kernels(backend == Backend.VECTOR), capacity);
  }

  /** {@return the back end that this predictor uses} */
  public Backend backend() {
    return backend;
  }

  /** {@return the number of values that it writes for each row} */
  public int outputs() {
    return plan.outputs();
  }

  /**
   * Scores rows. A row's output does not depend on the other rows or on their number.
   *
   * @param in holds rows × inputs, row-major
   * @param inOffset where the first row starts
   * @param out receives rows × outputs; nothing else in it is touched
   * @param outOffset where the first row's outputs go
   * @param rows zero or more
   * @throws IllegalArgumentException if an array is too short, or the two ranges overlap
   */
  @SuppressWarnings("ReferenceEquality")
  public void predict(float[] in, int inOffset, float[] out, int outOffset, int rows) {
    int inEnd = requireRange("input", in.length, inOffset, rows, plan.inputs());
    int outEnd = requireRange("output", out.length, outOffset, rows, plan.outputs());
    if (in == out && inOffset < outEnd && outOffset < inEnd) {
      throw new IllegalArgumentException(
          "the input, from "
              + inOffset
              + " to "
              + inEnd
              + ", overlaps the output, from "
              + outOffset
              + " to "
              + outEnd
              + "; use separate arrays or ranges");
    }
    enter();
    try {
      int members =
          blocks.length == 1 ? 1 : Math.min(rows / 12, team.membersFor(rows * plan.parameters()));
      if (members <= 1) {
        blocks[0].predict(in, inOffset, out, outOffset, rows);
      } else {
        share(members, in, inOffset, out, outOffset, rows);
      }
    } finally {
      busy.lazySet(false);
    }
  }

  /**
   * Scores one row that is zero except at the given indices, in time that grows with their number.
   * The output is that of {@link #predict} for the same row.
   *
   * @param indices input positions, ascending
   * @param values the value for each index
   * @param from where the row starts in both arrays
   * @param count the number of indices
   * @param out receives one row of outputs
   * @param outOffset where it goes
   * @throws IllegalArgumentException if an array is too short, or an index is out of range or order
   */
  public void predictSparse(
      int[] indices, float[] values, int from, int count, float[] out, int outOffset) {
    requireRange("index", indices.length, from, 1, count);
    requireRange("value", values.length, from, 1, count);
    requireRange("output", out.length, outOffset, 1, plan.outputs());
    for (int i = from, before = -1; i < from + count; before = indices[i++]) {
      if (indices[i] <= before || indices[i] >= plan.inputs()) {
        throw new IllegalArgumentException(
            "indices["
                + i
                + "] is "
                + indices[i]
                + "; indices must ascend and be from 0 to "
                + (plan.inputs() - 1));
      }
    }
    enter();
    try {
      blocks[0].predictSparse(indices, values, from, count, out, outOffset);
    } finally {
      busy.lazySet(false);
    }
  }

  /**
   * Scores made-up rows until the JIT has compiled the kernels that this network needs, which takes
   * one or two seconds. Until then vector code is hundreds of times slower, and allocates. One call
   * serves all threads and all networks of the same shape.
   */
  public void warmUp() {
    Rehearsal.warmUp(plan, backend);
  }

  private void share(int members, float[] in, int inOffset, float[] out, int outOffset, int rows) {
    // Equal shares, each in as few blocks as hold it.
    int even = Products.evenPart((rows - 1) / members + 1, plan.blockRows());
    int share = Products.roundUp(even, even >= 128 ? 32 : 2);
    team.run(
        members,
        (rows - 1) / share + 1,
        (member, part) -> {
          int first = part * share;
          blocks[member].predict(
              in,
              inOffset + first * plan.inputs(),
              out,
              outOffset + first * plan.outputs(),
              Math.min(share, rows - first));
        });
  }

  private void enter() {
    if (!busy.compareAndSet(false, true)) {
      throw new IllegalStateException(
          "this predictor is in use by another thread; give each thread its own network.predictor()");
    }
  }

  /** Returns the end of a range of rows × width. */
  private static int requireRange(String name, int length, int offset, int rows, int width) {
    long end = offset + (long) rows * width;
    if ((offset | rows | width) < 0 || end > length) {
      throw new IllegalArgumentException(
          "the "
              + name
              + " array has "
              + length
              + " values, which does not hold "
              + rows
              + " rows of "
              + width
              + " ("
              + (long) rows * width
              + " values) from offset "
              + offset);
    }
    return (int) end;
  }
}
