package io.lanewise.kernel;

import static io.lanewise.kernel.Species.PANEL;

/** Covers products two vectors wide with the tiles for 16 vector registers. */
final class FewRegisters {
  /**
   * The next tile's height by the rows left, or 0 if one tile of another kind suits them better.
   * Past the table's end, its last height repeats.
   */
  private static final int[] HEIGHTS = {0, 0, 0, 0, 4, 5, 0, 4, 4, 5, 5, 5, 4, 5, 5, 5, 4, 5};

  private FewRegisters() {}

  /**
   * As {@link Kernels#multiply} for a full panel that starts from a bias. Returns the rows done:
   * all but six at most.
   */
  static int multiply(
      float[] a,
      int aAt,
      int aStride,
      int rows,
      int depth,
      float[] b,
      int bAt,
      float[] start,
      int startAt,
      float floor,
      float[] c,
      int cAt,
      int cStride) {
    int row = 0;
    for (int height;
        (height = HEIGHTS[Math.min(rows - row, HEIGHTS.length - 1)]) > 0;
        row += height) {
      int from = aAt + row * aStride;
      int to = cAt + row * cStride;
      Tiles.direct(
          height, 2, start, startAt, floor, c, to, cStride, depth, a, from, aStride, b, bAt);
    }
    return row;
  }

  /** As {@link Kernels#multiplyAcross}. */
  static void multiplyAcross(
      float[] a,
      int aAt,
      int rows,
      int depth,
      int biasAt,
      float[] b,
      int bAt,
      float floor,
      float[] c,
      int cAt) {
    int row = 0;
    if (startsWithSix(rows)) {
      Tiles.full6x2(a, aAt, depth, b, bAt, biasAt, floor, c, cAt);
      row = 6;
    }
    // Unsigned, so that C2 does not count the loop and give it set-up code.
    for (; Integer.compareUnsigned(row, rows) < 0; row += 5) {
      Tiles.full5x2(a, aAt + row, depth, b, bAt, biasAt + row, floor, c, cAt + row * PANEL);
    }
  }

  /** The rows, junk included, that {@link #multiplyAcross} computes for all of a layer's panels. */
  static int rowsAcross(int outputs) {
    int last = outputs % PANEL;
    return outputs - last + (startsWithSix(last) ? last : Products.roundUp(last, 5));
  }

  private static boolean startsWithSix(int rows) {
    return rows == 6 || rows == 11 || rows == 16;
  }
}
