package io.lanewise.kernel;

/**
 * The forward product with lanes across rows instead of outputs, so that no width wastes lanes. It
 * works on groups of two vectors of rows, each stored transposed, width × group. Elementwise
 * kernels need not know, so values can stay in this form from layer to layer.
 */
public final class Across {
  /** Beyond the values, room for the junk of a transposition. */
  public static final int ROOM = 2 * Kernels.SLACK * Kernels.SLACK;

  /** Each group reads all weights, so they must be in the second-level cache. */
  private static final int MOST_WEIGHTS = 256 * 1024;

  /**
   * In a larger layer, skipping zeros gains more, and so do the taller tiles of narrower vectors.
   */
  private static final int FEW_WEIGHTS = 64 * 1024;

  private static final int NEAR_VALUES = 8 * 1024;

  private Across() {}

  /** The rows in a group. */
  public static int group(Kernels kernels) {
    return 2 * kernels.lanes();
  }

  /** Turns whole groups of rows × width into groups; {@code in} needs slack if it is narrow. */
  public static void enter(
      Kernels kernels, float[] in, int inAt, int rows, int width, float[] out) {
    int group = group(kernels);
    for (int at = 0; at < rows * width; at += group * width) {
      kernels.transpose(in, inAt + at, width, group, width, out, at, group);
    }
  }

  /** The reverse of {@link #enter}. */
  public static void leave(Kernels kernels, float[] in, int rows, int width, float[] out) {
    int group = group(kernels);
    for (int at = 0; at < rows * width; at += group * width) {
      kernels.transpose(in, at, group, width, group, out, at, width);
    }
  }

  /** As {@link Products#forward}, on groups. */
  public static void forward(
      Products products, Weights w, float[] in, int rows, float floor, float[] out) {
    Kernels kernels = products.kernels;
    int group = group(kernels);
    boolean pads = PaddedPanel.suits(kernels, w.inputs, w.outputs);
    float[] last = pads ? products.padded().of(w) : w.values;
    for (int row = 0; row < rows; row += group) {
      for (int column = 0; column < w.outputs; column += w.panelWidth) {
        boolean padded = pads && column == w.lastColumn();
        kernels.multiplyAcross(
            padded ? last : w.values,
            padded ? PaddedPanel.WEIGHTS_AT : w.panelAt(column),
            w.widthAt(column),
            w.inputs,
            padded ? 0 : column,
            in,
            row * w.inputs,
            floor,
            out,
            row * w.outputs + column * group);
      }
    }
  }

  /** The time that a layer takes with lanes across outputs, in vector FMAs a row. */
  public static double usualCost(Kernels kernels, int inputs, int outputs) {
    int vectors = (outputs + kernels.lanes() - 1) / kernels.lanes();
    // A tile one vector wide waits for its loads. With few registers, it has addresses to find.
    double each =
        kernels.hasFewRegisters() ? Math.max(1.1 * vectors, 1.8) : Math.max(vectors, 1.45);
    return inputs * each + 8 * vectors;
  }

  /** The time that it saves in this form, in the same unit. It may be negative. */
  public static double saving(Kernels kernels, int inputs, int outputs, boolean mayHaveZeros) {
    int lanes = kernels.lanes();
    boolean few = kernels.hasFewRegisters();
    int most = mayHaveZeros || lanes < Kernels.SLACK ? FEW_WEIGHTS : MOST_WEIGHTS;
    if (lanes == 1 || (long) inputs * outputs > most || (few && inputs > PaddedPanel.MOST_INPUTS)) {
      return Double.NEGATIVE_INFINITY;
    }
    int computed = few ? FewRegisters.rowsAcross(outputs) : Math.max(outputs, 4);
    return usualCost(kernels, inputs, outputs) - (inputs + 2.0) * computed / lanes;
  }

  /** The time to enter or leave this form, in the same unit. One column is both forms at once. */
  public static double turningCost(int lanes, int width) {
    // A wide group does not stay in the first-level cache.
    int each = width * 2 * lanes > NEAR_VALUES ? 24 : 14;
    return width == 1 ? 0 : each * ((width + lanes - 1) / lanes);
  }
}
