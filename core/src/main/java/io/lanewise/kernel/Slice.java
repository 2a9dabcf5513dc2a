package io.lanewise.kernel;

import java.util.ArrayList;
import java.util.List;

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

  /** Cuts up a layer. Within a panel, the biases come first and the inputs are in order. */
  public static List<Slice> of(Weights w) {
    List<Slice> slices = new ArrayList<>();
    for (int column = 0; column < w.outputs; column += w.panelWidth) {
      int width = w.widthAt(column);
      int step = ROWS * Math.max(1, FLOATS / (ROWS * width));
      slices.add(new Slice(-1, 1, column, width, column));
      for (int k = 0; k < w.inputs; k += step) {
        int inputs = Math.min(step, w.inputs - k);
        slices.add(new Slice(k, inputs, column, width, w.panelAt(column) + k * width));
      }
    }
    return slices;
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
