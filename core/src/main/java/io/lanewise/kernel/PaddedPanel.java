package io.lanewise.kernel;

/**
 * A layer's ragged last panel, copied to a full panel's width, since the fast tiles for 16
 * registers need a constant stride. It owns scratch: one a thread.
 */
final class PaddedPanel {
  static final int MOST_INPUTS = 4096;

  /** Where the weights start. The biases come before them. */
  static final int WEIGHTS_AT = Kernels.SLACK;

  private final float[] values;

  PaddedPanel(int mostInputs, int panelWidth) {
    values = Kernels.buffer(WEIGHTS_AT + (long) Math.min(mostInputs, MOST_INPUTS) * panelWidth);
  }

  static boolean suits(Kernels kernels, int inputs, int outputs) {
    return kernels.hasFewRegisters()
        && (outputs & (kernels.panelWidth() - 1)) != 0
        && inputs <= MOST_INPUTS;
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
