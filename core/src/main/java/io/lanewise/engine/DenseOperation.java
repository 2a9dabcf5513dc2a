package io.lanewise.engine;

import io.lanewise.Activation;
import io.lanewise.kernel.Across;
import io.lanewise.kernel.AlignedWeights;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Products;
import io.lanewise.kernel.Weights;
import org.jspecify.annotations.Nullable;

/** Equations 4.2 and 4.3 for a block of rows: U = f(X·Wᵀ + b). */
final class DenseOperation implements Operation {
  /** More weights come from memory, which gives them much faster in order than with gaps. */
  private static final int FAR_WEIGHTS = 1 << 22;

  private final Block block;
  private final Kernels kernels;
  private final int source;
  private final Weights weights;
  private final Activation activation;
  private final float floor;
  private final boolean fused;
  private final float[] out;
  private final boolean across;
  private final boolean enters;
  private final boolean leaves;
  private final boolean neverScans;

  /** A lone row with more inputs that count is faster if none is skipped. */
  private final int mostListed;

  /** The lone rows to go before the next is scanned for zeros. */
  private int unscanned;

  /** One dense row says little about the next, so it takes two. */
  private boolean wasDense;

  private @Nullable AlignedWeights aligned;

  DenseOperation(PackedDense step, int index, Grouping grouping, Block block) {
    this.block = block;
    kernels = block.kernels;
    out = block.value(index + 1);
    source = step.source();
    weights = step.packedFor(block.kernels);
    activation = step.activation();
    floor = Activations.floor(activation);
    fused = Activations.isFused(activation);
    neverScans = weights.inputs < Products.LEAST_SCANNED || !grouping.mayHaveZeros(source);
    int inputs = weights.inputs;
    boolean far = (long) inputs * weights.outputs > FAR_WEIGHTS;
    mostListed = far ? inputs / 4 : source == 0 ? inputs - inputs / 6 : inputs;
    across = grouping.isAcross(index);
    enters = !grouping.staysGrouped(source);
    leaves = !grouping.staysGrouped(index + 1) && weights.outputs > 1;
    block.activations.reserve(activation, block.capacity, weights.outputs);
  }

  /** Gives lone rows a copy of the weights. */
  void align() {
    aligned = new AlignedWeights(weights, kernels.lanes());
  }

  private Weights forOneRow() {
    return aligned == null ? weights : aligned.next();
  }

  @Override
  public void run(int rows) {
    float[] in = source == 0 ? block.input : block.value(source);
    int inAt = source == 0 ? block.inputAt : 0;
    if (across && enters && block.grouped && !neverScans) {
      block.grouped = !block.products.areMostlyZeros(weights, in, inAt, rows);
    }
    if (across && block.grouped) {
      sumAcross(in, inAt, rows);
    } else if (source == 0 && block.listed >= 0) {
      block.products.forwardListed(forOneRow(), in, 0, block.list, block.listed, floor, out, 0);
    } else if (rows == 1) {
      sumOneRow(in, inAt);
    } else {
      block.products.forward(weights, in, inAt, rows, floor, out);
    }
    activate(rows);
  }

  /** As {@link #run} for one row that is given; returns the buffer that holds the result. */
  float[] runRow(float[] in, int inAt) {
    sumOneRow(in, inAt);
    activate(1);
    return out;
  }

  private void activate(int rows) {
    if (!fused) {
      block.activations.forward(activation, out, out, rows, weights.outputs);
    }
  }

  /** Looks for zeros where there may be some, but seldom once there are too few to pay. */
  private void sumOneRow(float[] in, int inAt) {
    if (neverScans || unscanned-- > 0) {
      kernels.multiplyRow(forOneRow(), in, inAt, floor, out);
      return;
    }
    int count = block.products.forwardRow(forOneRow(), in, inAt, floor, out, 0);
    unscanned = count > mostListed && wasDense ? 15 : 0;
    wasDense = count > mostListed;
  }

  private void sumAcross(float[] in, int inAt, int rows) {
    if (enters && source == 0 && weights.inputs < kernels.lanes()) {
      // The caller's array has no slack.
      System.arraycopy(in, inAt, block.leaving, 0, rows * weights.inputs);
      Across.enter(kernels, block.leaving, 0, rows, weights.inputs, block.entered);
    } else if (enters) {
      Across.enter(kernels, in, inAt, rows, weights.inputs, block.entered);
    }
    Across.forward(
        block.products,
        weights,
        enters ? block.entered : in,
        rows,
        floor,
        leaves ? block.leaving : out);
    if (leaves) {
      Across.leave(kernels, block.leaving, rows, weights.outputs, out);
    }
  }
}
