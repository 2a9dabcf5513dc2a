package io.lanewise.kernel;

/**
 * The dense product over a layer's full panels, with 16 vector registers. It owns scratch: one a
 * thread.
 *
 * <p>While another thread shares the core, a tile's time follows its count of instructions. One
 * that reads A in place takes 2.3 for each FMA. Here rows of A are first copied a constant distance
 * apart, which makes their addresses free: 1.9.
 */
final class StagedProduct {
  /** From here on, any number of rows is a sum of fives and sixes. */
  private static final int LEAST_ROWS = 20;

  // A smaller layer does not repay the copy.
  private static final int LEAST_WEIGHTS = 64 * 1024;
  private static final int LEAST_OUTPUTS = 64;

  private static final int DEPTH = 1024;

  /** Not a power of two, so that a tile's rows fall in different sets of the cache. */
  static final int STRIDE = DEPTH + Kernels.SLACK;

  /** They stay in the second-level cache while the weights pass. */
  private static final int MOST_ROWS = 66;

  /** More come from memory, too slowly to be read again for so few rows. */
  private static final int MOST_WEIGHTS = 1 << 21;

  private static final int TALLEST = 6;

  private final float[] staged = Kernels.buffer(MOST_ROWS * STRIDE);

  static boolean pays(Kernels kernels, int rows, int inputs, int outputs) {
    return kernels.hasFewRegisters()
        && rows >= LEAST_ROWS
        && (long) inputs * outputs > LEAST_WEIGHTS
        && outputs >= LEAST_OUTPUTS
        && (long) inputs * outputs <= MOST_WEIGHTS;
  }

  /** As {@link Products#forward}, but a ragged last panel is left out. */
  void forward(Weights w, float[] in, int inAt, int rows, float floor, float[] out) {
    int step = Products.roundUp(Products.evenPart(w.inputs, DEPTH), 8);
    for (int row = 0, count; row < rows; row += count) {
      count = Products.evenPart(rows - row, MOST_ROWS);
      for (int k = 0; k < w.inputs; k += step) {
        int depth = Math.min(step, w.inputs - k);
        float least = k + depth == w.inputs ? floor : Products.NO_FLOOR;
        addPiece(w, k, depth, in, inAt + row * w.inputs + k, count, least, out, row * w.outputs);
      }
    }
  }

  /** Adds inputs {@code k} to {@code k + depth} of some rows to their sums. */
  private void addPiece(
      Weights w, int k, int depth, float[] a, int aAt, int rows, float floor, float[] c, int cAt) {
    int tiles = (rows + TALLEST - 1) / TALLEST;
    int tallRows = TALLEST * (rows - (TALLEST - 1) * tiles);
    for (int column = 0; column <= w.outputs - w.panelWidth; column += w.panelWidth) {
      int weightsAt = w.panelAt(column) + k * w.panelWidth;
      for (int row = 0, height; row < rows; row += height) {
        height = row < tallRows ? TALLEST : TALLEST - 1;
        // Copying between tiles lets the processor fetch the next rows meanwhile.
        for (int i = row; column == 0 && i < row + height; i++) {
          System.arraycopy(a, aAt + i * w.inputs, staged, i * STRIDE, depth);
        }
        int to = cAt + row * w.outputs + column;
        Tiles.staged(
            height,
            2,
            k == 0 ? 0 : w.outputs,
            k == 0 ? w.values : c,
            k == 0 ? column : to,
            floor,
            c,
            to,
            w.outputs,
            depth,
            staged,
            row * STRIDE,
            w.values,
            weightsAt);
      }
    }
  }
}
