package io.lanewise.engine;

import io.lanewise.kernel.Across;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Products;
import io.lanewise.spi.Step;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One thread's buffers, and the forward pass over them. A block of rows goes through all steps
 * while it is in cache. Each value is rows × width without gaps, from index 0 of its buffer.
 */
public final class Block {
  private static final float[] NO_INPUT = {};

  final Kernels kernels;
  final Products products;
  final Activations activations;

  /** The most rows in a block. */
  final int capacity;

  /** Where dense steps find the network's input. */
  float[] input = NO_INPUT;

  int inputAt;

  /** For a sparse row, the inputs that count, and how many they are; otherwise −1. */
  int[] list = {};

  int listed = -1;

  /** Whether the rows at hand are whole groups, so that steps may run {@link Across} them. */
  boolean grouped;

  /** Scratch for a value that has just been turned into groups, and one about to be turned back. */
  final float[] entered;

  final float[] leaving;

  /** The rows in a group, or 0 if no step runs across rows. */
  private final int group;

  /** From so many rows, a part of a group is copied to {@link #padded} and run as a whole one. */
  private final int leastPadded;

  private final float[] padded;
  private final Plan plan;
  private final float[][] values;
  private final Operation[] operations;

  /** The operations if the plan is a chain; otherwise null. */
  private final DenseOperation @Nullable [] chain;

  private float[] scattered = NO_INPUT;

  public Block(Plan plan, Kernels kernels, int capacity) {
    this.plan = plan;
    this.kernels = kernels;
    this.capacity = capacity;
    products = new Products(kernels, plan.mostDenseInputs, capacity);
    activations = new Activations(kernels);
    Grouping grouping = plan.grouping(kernels);
    int turned = capacity < Across.group(kernels) ? 0 : grouping.widestTurned();
    group = turned == 0 ? 0 : Across.group(kernels);
    leastPadded = group > 0 && plan.isChain ? grouping.leastPadded(group, plan.inputs()) : group;
    padded = leastPadded < group ? new float[group * plan.inputs()] : NO_INPUT;
    int room = turned == 0 ? 0 : Across.ROOM;
    entered = Kernels.buffer((long) capacity * turned + room);
    leaving = Kernels.buffer((long) capacity * turned + room);
    float[][] buffers = new float[plan.bufferWidths.length][];
    for (int i = 0; i < buffers.length; i++) {
      buffers[i] = Kernels.buffer((long) capacity * plan.bufferWidths[i] + room);
    }
    values = new float[plan.widths.length][];
    for (int i = 0; i < values.length; i++) {
      values[i] = buffers[plan.bufferOf[i]];
    }
    operations = new Operation[plan.steps.size()];
    for (int i = 0; i < operations.length; i++) {
      operations[i] =
          plan.steps.get(i) instanceof PackedDense dense
              ? new DenseOperation(dense, i, grouping, this)
              : Operations.bind(plan.steps.get(i), this, values[i + 1]);
    }
    chain =
        plan.isChain ? Arrays.copyOf(operations, operations.length, DenseOperation[].class) : null;
  }

  /** Makes the scratch that only some rows need, which is otherwise made on first use. */
  public void reserve() {
    for (Step step : plan.steps) {
      if (step instanceof Step.Dense dense) {
        products.reserve(dense.inputs(), dense.width());
      }
    }
  }

  /** Copies the layers that lone rows read faster from a copy of their own. */
  public void align() {
    for (int i = 0; i < operations.length; i++) {
      if (plan.steps.get(i) instanceof Step.Dense dense && plan.aligns(dense, kernels)) {
        ((DenseOperation) operations[i]).align();
      }
    }
  }

  /** Scores any number of rows, a block at a time. The ranges must be valid. */
  public void predict(float[] in, int inAt, float[] out, int outAt, int rows) {
    if (rows != 1 || chain == null) {
      predictBlocks(in, inAt, out, outAt, rows);
      return;
    }
    // A small network takes so little time that the bookkeeping of blocks would show.
    float[] value = in;
    int at = inAt;
    for (DenseOperation layer : chain) {
      value = layer.runRow(value, at);
      at = 0;
    }
    System.arraycopy(value, 0, out, outAt, plan.outputs());
  }

  private void predictBlocks(float[] in, int inAt, float[] out, int outAt, int rows) {
    if (rows == 2 && chain != null && plan.suitsLoneRows()) {
      // The shortest tile of a batch is four rows high.
      for (int row = 0; row < rows; row++) {
        predict(in, inAt + row * plan.inputs(), out, outAt + row * plan.outputs(), 1);
      }
      return;
    }
    input = in;
    try {
      for (int done = 0, count; done < rows; done += count) {
        count = Math.min(capacity, rows - done);
        // The rest goes as a block of its own, unless fetching the weights again would cost more.
        if (group > 0 && count > group && plan.hasCachedWeights()) {
          count &= -group;
        }
        inputAt = inAt + done * plan.inputs();
        if (plan.copiesInput) {
          System.arraycopy(in, inputAt, values[0], 0, count * plan.inputs());
        }
        boolean pads = count >= leastPadded && count < group;
        if (pads) {
          // Only the last block is padded. Its extra rows hold whatever was there, and are dropped.
          System.arraycopy(in, inputAt, padded, 0, count * plan.inputs());
          input = padded;
          inputAt = 0;
        }
        grouped = pads || (group > 0 && (count & (group - 1)) == 0);
        forward(pads ? group : count);
        copyOutputs(count, out, outAt + done * plan.outputs());
      }
    } finally {
      input = NO_INPUT; // Do not keep the caller's array alive.
    }
  }

  /** Scores one row given by valid, ascending indices and their values. */
  public void predictSparse(
      int[] indices, float[] given, int from, int count, float[] out, int outAt) {
    if (scattered.length == 0) {
      scattered = plan.copiesInput ? values[0] : new float[plan.inputs()];
      list = new int[plan.inputs()];
    }
    if (plan.copiesInput) {
      Arrays.fill(scattered, 0f);
    }
    System.arraycopy(indices, from, list, 0, count);
    for (int i = 0; i < count; i++) {
      scattered[list[i]] = given[from + i];
    }
    input = scattered;
    listed = count;
    grouped = false;
    try {
      forward(1);
      copyOutputs(1, out, outAt);
    } finally {
      listed = -1;
    }
  }

  /** The buffer of a value. */
  float[] value(int index) {
    return values[index];
  }

  /** The width of a value. */
  int width(int index) {
    return plan.widths[index];
  }

  private void forward(int rows) {
    for (Operation operation : operations) {
      operation.run(rows);
    }
  }

  private void copyOutputs(int rows, float[] out, int outAt) {
    System.arraycopy(values[operations.length], 0, out, outAt, rows * plan.outputs());
  }
}
