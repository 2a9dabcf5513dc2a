package io.lanewise.kernel;

import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.MANY_REGISTERS;
import static io.lanewise.kernel.Species.PANEL;

/** The products of the vector back end: it covers each with the tiles that fit the registers. */
abstract class VectorProducts extends VectorFormulas implements Kernels {
  /** With 16 registers a seventh row would spill. */
  private static final int TALLEST = MANY_REGISTERS ? 7 : 6;

  /** The height of the next tile, by the rows left, such that none is wasted. */
  private static final int[] HEIGHTS = new int[TALLEST * (TALLEST - 1) + 1];

  static {
    for (int left = 1; left < HEIGHTS.length; left++) {
      HEIGHTS[left] = Products.evenPart(left, TALLEST);
    }
  }

  @Override
  public int panelWidth() {
    return PANEL;
  }

  @Override
  public void multiply(
      float[] a,
      int aAt,
      int aStride,
      int rows,
      int depth,
      float[] b,
      int bAt,
      int width,
      float[] start,
      int startAt,
      int startStride,
      float floor,
      float[] c,
      int cAt,
      int cStride) {
    boolean narrow = width <= LANES;
    for (int row = 0, height; row < rows; row += height) {
      int left = rows - row;
      int from = aAt + row * aStride;
      int first = startAt + row * startStride;
      int to = cAt + row * cStride;
      height = narrow ? Math.min(left, 8) : startStride == 0 ? nextHeight(left) : Math.min(left, 6);
      if (startStride == 0 && height >= (narrow ? 8 : 4)) {
        Tiles.whole(
            height, start, first, floor, c, to, cStride, depth, a, from, aStride, b, bAt, width);
      } else {
        int size = narrow ? (height <= 4 ? 4 : 8) : (height <= 3 ? 3 : 6);
        Tiles.part(
            size,
            height - 1,
            startStride,
            start,
            first,
            floor,
            c,
            to,
            cStride,
            depth,
            a,
            from,
            aStride,
            b,
            bAt,
            width);
      }
    }
  }

  /** A tile one vector wide waits on its broadcasts, so a narrow panel joins the one before. */
  @Override
  public int multiplyLastPanels(Weights w, float[] a, int aAt, int rows, float floor, float[] c) {
    int column = w.lastColumn() - PANEL;
    if (!MANY_REGISTERS || column < 0 || w.outputs - column > PANEL + LANES || rows < 4) {
      return w.outputs;
    }
    for (int row = 0, height; row < rows; row += height) {
      height = nextHeight(rows - row);
      Tiles.joined(height, w, column, a, aAt + row * w.inputs, floor, c, row * w.outputs + column);
    }
    return column;
  }

  @Override
  public void multiplyTransposed(
      float[] a,
      int aAt,
      int aStride,
      int rows,
      int depth,
      float[] b,
      int bAt,
      int bStride,
      int width,
      float[] c) {
    if (width <= LANES) {
      Tiles.transposed8x1(a, aAt, aStride, rows, depth, b, bAt, bStride, c, 0, width);
    } else if (MANY_REGISTERS) {
      // B's rows come from the second-level cache, and a taller tile reads them less often.
      // Tiles of 12, then up to two of 8, make any multiple of 4 from 8.
      int fours = (rows + 3) / 4;
      int tall = Math.max(0, 4 * fours - 8 * (fours % 3 == 2 ? 1 : fours % 3 == 1 ? 2 : 0));
      if (tall > 0) {
        Tiles.transposed12x2(a, aAt, aStride, tall, depth, b, bAt, bStride, c, 0, width);
      }
      if (tall < rows) {
        Tiles.transposed8x2(
            a, aAt + tall, aStride, rows - tall, depth, b, bAt, bStride, c, tall * width, width);
      }
    } else {
      Tiles.transposed4x2(a, aAt, aStride, rows, depth, b, bAt, bStride, c, 0, width);
    }
  }

  @Override
  public void multiplyAcross(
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
    int height = MANY_REGISTERS ? 8 : 4;
    // A tile of under four rows waits on its FMAs, so it shares rows with the one before.
    int rest =
        rows % height + (MANY_REGISTERS && rows > 8 && rows % 8 != 0 && rows % 8 < 4 ? 8 : 0);
    int row = rows - rest;
    if (row > 0) {
      Tiles.across(height, a, aAt, rows, row, depth, b, bAt, biasAt, floor, c, cAt);
    }
    for (; row < rows; row += height) {
      height = Products.evenPart(rows - row, 8);
      Tiles.across(
          height,
          a,
          aAt + row,
          rows,
          height,
          depth,
          b,
          bAt,
          biasAt + row,
          floor,
          c,
          cAt + row * PANEL);
    }
  }

  @Override
  public void multiplyRow(Weights w, float[] a, int aAt, float floor, float[] c) {
    for (int column = 0, vectors; column < w.outputs; column += vectors * LANES) {
      vectors = nextPass(w.outputs - column);
      Tiles.row(vectors, w, column, a, aAt, floor, c);
    }
  }

  @Override
  public void multiplyListed(
      float[] a,
      int aAt,
      int[] list,
      int count,
      float[] b,
      int bAt,
      int bStride,
      int panelStride,
      int lastStride,
      int width,
      float[] start,
      int startAt,
      float floor,
      float[] c,
      int cAt) {
    for (int column = 0, vectors; column < width; column += vectors * LANES) {
      vectors = nextPass(width - column);
      int from = bAt + column / PANEL * panelStride;
      int stride = column + vectors * LANES >= width ? lastStride : bStride;
      int first = startAt + column;
      int to = cAt + column;
      Tiles.listed(
          vectors,
          a,
          aAt,
          list,
          count,
          b,
          from,
          bStride,
          panelStride,
          stride,
          start,
          first,
          floor,
          c,
          to);
    }
  }

  private static int nextHeight(int rows) {
    return HEIGHTS[Math.min(rows, HEIGHTS.length - 1)];
  }

  /** The vectors of a lone row to take next. Fewer than four would wait on the latency of FMA. */
  private static int nextPass(int columns) {
    int left = (columns + LANES - 1) >> Integer.numberOfTrailingZeros(LANES);
    return left <= 8 ? left : left < 12 ? 6 : 8;
  }
}
