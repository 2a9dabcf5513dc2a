package io.lanewise.engine;

import io.lanewise.spi.Step;

/** Knows each kind of step: what it requires of its sources, and how to run it. */
final class Operations {
  private Operations() {}

  /** Throws unless step {@code index} fits the widths of the values that it reads. */
  static void check(Step step, int index, int[] widths) {
    if (step instanceof Step.Dense dense) {
      requireWidth(index, dense.source(), dense.inputs(), widths);
    } else if (step instanceof Step.Activate activate) {
      requireWidth(index, activate.source(), activate.width(), widths);
    }
  }

  /** Binds a step that writes {@code out}, which is never the buffer of one of its sources. */
  static Operation bind(Step step, Block block, float[] out) {
    if (step instanceof PackedDense dense) {
      return new DenseOperation(dense, block, out);
    }
    Step.Activate activate = (Step.Activate) step;
    float[] in = block.value(activate.source());
    block.activations.reserve(activate.activation(), block.capacity, activate.width());
    return rows ->
        block.activations.forward(activate.activation(), in, out, rows, activate.width());
  }

  private static void requireWidth(int index, int source, int width, int[] widths) {
    if (widths[source] != width) {
      throw new IllegalArgumentException(
          "step "
              + index
              + " needs "
              + width
              + " inputs, but value "
              + source
              + " has "
              + widths[source]);
    }
  }
}
