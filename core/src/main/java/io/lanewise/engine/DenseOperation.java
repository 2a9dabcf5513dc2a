package io.lanewise.engine;

import io.lanewise.Activation;
import io.lanewise.kernel.Weights;

/** Equations 4.2 and 4.3 for a block of rows: U = f(X·Wᵀ + b). */
final class DenseOperation implements Operation {
  private final Block block;
  private final int source;
  private final Weights weights;
  private final Activation activation;
  private final float floor;
  private final boolean fused;
  private final float[] out;

  DenseOperation(PackedDense step, Block block, float[] out) {
    this.block = block;
    this.out = out;
    source = step.source();
    weights = step.packedFor(block.kernels);
    activation = step.activation();
    floor = Activations.floor(activation);
    fused = Activations.isFused(activation);
    block.activations.reserve(activation, block.capacity, weights.outputs);
  }

  @Override
  public void run(int rows) {
    if (source != 0) {
      block.products.forward(weights, block.value(source), 0, rows, floor, out);
    } else if (block.listed < 0) {
      block.products.forward(weights, block.input, block.inputAt, rows, floor, out);
    } else {
      block.products.forwardListed(
          weights, block.input, 0, block.list, block.listed, floor, out, 0);
    }
    if (!fused) {
      block.activations.forward(activation, out, out, rows, weights.outputs);
    }
  }
}
