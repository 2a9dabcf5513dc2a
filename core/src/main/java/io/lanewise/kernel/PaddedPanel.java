package io.lanewise.kernel;

/**
 * A layer's ragged last panel, copied to a full panel's width, since the fast tiles for 16
 * registers need a constant stride. It owns scratch: one a thread.
 */
final class PaddedPanel {
  static final int MOST_INPUTS = 4096;

  /** Where the weights start. The biases come before them. */
  static final int WEIGHTS_AT = 2 * Kernels.SLACK;

  private final float[] values;

  PaddedPanel(int mostInputs, int panelWidth) {
    values =
        Kernels.buffer(WEIGHTS_AT + (long) Math.min(mostInputs, MOST_INPUTS) * panelWidth * 3 / 2);
  }

  static boolean suits(Kernels kernels, int inputs, int outputs) {
    return kernels.hasFewRegisters()
        && (outputs & (kernels.panelWidth() - 1)) != 0
        && inputs <= MOST_INPUTS;
  }

  /** Whether the last panel is one vector at most, and so is better joined to the one before. */
  static boolean joins(Kernels kernels, int inputs, int outputs) {
    return suits(kernels, inputs, outputs)
        && outputs > kernels.panelWidth()
        && (outputs & (kernels.panelWidth() - 1)) <= kernels.lanes()
        && !StagedProduct.pays(kernels, Integer.MAX_VALUE, inputs, outputs);
  }

  /**
   * As {@link Kernels#multiplyPairs} for the last two panels of a layer that {@link #joins} them.
   */
  int forwardJoined(Weights w, float[] in, int inAt, int rows, float floor, float[] out) {
    int panel = w.panelWidth;
    int stride = panel * 3 / 2;
    int column = w.lastColumn() - panel;
    int width = w.widthAt(column + panel);
    System.arraycopy(w.values, column, values, 0, panel + width);
    VectorCopy.panel(
        w.values, w.panelAt(column), panel, w.inputs, panel, values, WEIGHTS_AT, stride);
    VectorCopy.panel(
        w.values,
        w.panelAt(column + panel),
        width,
        w.inputs,
        width,
        values,
        WEIGHTS_AT + panel,
        stride);
    // The last tile overlaps the one before.
    for (int next = 0; Integer.compareUnsigned(next, rows) < 0; next += 4) {
      int row = Math.min(next, rows - 4);
      Tiles.direct(
          4,
          3,
          values,
          0,
          floor,
          out,
          row * w.outputs + column,
          w.outputs,
          w.inputs,
          in,
          inAt + row * w.inputs,
          w.inputs,
          values,
          WEIGHTS_AT);
    }
    return column;
  }

  /** The copy, which holds until the next. Its padding is junk. */
  float[] of(Weights w) {
    int column = w.lastColumn();
    int width = w.widthAt(column);
    System.arraycopy(w.values, column, values, 0, width);
    VectorCopy.panel(
        w.values, w.panelAt(column), width, w.inputs, width, values, WEIGHTS_AT, w.panelWidth);
    return values;
  }
}
