package io.lanewise.kernel;

/**
 * A run of a layer's {@link Weights} small enough that its gradient stays in the first-level cache
 * until the update: {@code inputs} rows of one panel, or one panel's biases. It is whole vectors
 * long unless padding follows, so kernels do not disturb its neighbours.
 *
 * @param firstInput the first row of the panel, or −1 for the biases
 * @param at where it starts in {@link Weights#values}
 */
public record Slice(int firstInput, int inputs, int column, int width, int at) {
  /** A multiple of the lanes and of each tile's height. */
  static final int ROWS = 48;

  static final int FLOATS = ROWS * 64;

  /** The most rows of a panel that a slice takes. */
  static int mostInputs(int width) {
    return ROWS * Math.max(1, FLOATS / (ROWS * width));
  }

  /** An array that holds the gradient of any slice. */
  public static float[] buffer(Kernels kernels) {
    int panelWidth = kernels.panelWidth();
    return Kernels.buffer(Math.max(FLOATS, ROWS * panelWidth) + Kernels.SPARE_ROWS * panelWidth);
  }

  /** The number of floats. */
  public int length() {
    return inputs * width;
  }
}
