package io.lanewise.kernel;

import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.MANY_REGISTERS;
import static io.lanewise.kernel.Species.PANEL;

/** The products of the vector back end: it covers each with the tiles that fit the registers. */
abstract class VectorProducts extends VectorFormulas implements Kernels {
  /** The height of the next tile of a full panel, by the rows left, such that none is wasted. */
  private static final int[] FULL_HEIGHTS = new int[49];

  /**
   * From this depth six rows beat seven or eight, whose loops run short of integer registers. The
   * gain is greatest where the weights come from far.
   */
  private static final int DEEP = 128;

  static {
    // These tiles are unrolled, and would spill with 16 registers.
    for (int left = 1; MANY_REGISTERS && left < FULL_HEIGHTS.length; left++) {
      FULL_HEIGHTS[left] = Products.evenPart(left, 8);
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
    // The last rows are split to waste least: 7 and 8 as 4 + 4, and 9 and 10 as 6 + 4.
    for (int row = 0; row < rows; ) {
      int left = rows - row;
      int from = aAt + row * aStride;
      int first = startAt + row * startStride;
      int to = cAt + row * cStride;
      int height = width == PANEL && startStride == 0 ? fullHeight(left) : 0;
      if (height > 6 && left >= 18 && depth >= DEEP) {
        height = 6;
      }
      if (width <= LANES && left >= 8 && startStride == 0) {
        Tiles.whole8x1(a, from, aStride, depth, b, bAt, width, start, first, floor, c, to, cStride);
        row += 8;
      } else if (width <= LANES && left <= 4) {
        Tiles.part4x1(
            a,
            from,
            aStride,
            left - 1,
            depth,
            b,
            bAt,
            width,
            start,
            first,
            startStride,
            floor,
            c,
            to,
            cStride);
        row += 4;
      } else if (width <= LANES) {
        Tiles.part8x1(
            a,
            from,
            aStride,
            left - 1,
            depth,
            b,
            bAt,
            width,
            start,
            first,
            startStride,
            floor,
            c,
            to,
            cStride);
        row += 8;
      } else if (height == 8) {
        Tiles.full8x2(a, from, aStride, depth, b, bAt, start, first, floor, c, to, cStride);
        row += 8;
      } else if (height == 7) {
        Tiles.full7x2(a, from, aStride, depth, b, bAt, start, first, floor, c, to, cStride);
        row += 7;
      } else if (height == 6) {
        Tiles.full6x2(a, from, aStride, depth, b, bAt, start, first, floor, c, to, cStride);
        row += 6;
      } else if (height == 5) {
        Tiles.full5x2(a, from, aStride, depth, b, bAt, start, first, floor, c, to, cStride);
        row += 5;
      } else if (left <= 4 || left == 7 || left == 8) {
        Tiles.part4x2(
            a,
            from,
            aStride,
            left - 1,
            depth,
            b,
            bAt,
            width,
            start,
            first,
            startStride,
            floor,
            c,
            to,
            cStride);
        row += 4;
      } else if (left >= 6 && startStride == 0) {
        Tiles.whole6x2(a, from, aStride, depth, b, bAt, width, start, first, floor, c, to, cStride);
        row += 6;
      } else {
        Tiles.part6x2(
            a,
            from,
            aStride,
            left - 1,
            depth,
            b,
            bAt,
            width,
            start,
            first,
            startStride,
            floor,
            c,
            to,
            cStride);
        row += 6;
      }
    }
  }

  /** A tile one vector wide waits on its broadcasts, so a narrow panel joins the one before. */
  @Override
  public int multiplyLastPanels(Weights w, float[] a, int aAt, int rows, float floor, float[] c) {
    int column = w.lastColumn() - PANEL;
    if (!MANY_REGISTERS || column < 0 || w.outputs - column > PANEL + LANES || rows < 5) {
      return w.outputs;
    }
    for (int row = 0, height; row < rows; row += height) {
      height = Math.max(5, fullHeight(rows - row));
      row = Math.min(row, rows - height);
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

  private static int fullHeight(int rows) {
    return FULL_HEIGHTS[Math.min(rows, FULL_HEIGHTS.length - 1)];
  }

  /** The vectors of a lone row to take next. Fewer than four would wait on the latency of FMA. */
  private static int nextPass(int columns) {
    int left = (columns + LANES - 1) >> Integer.numberOfTrailingZeros(LANES);
    return left <= 8 ? left : left < 12 ? 6 : 8;
  }
}
