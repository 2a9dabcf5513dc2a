package io.lanewise.kernel;

import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.MANY_REGISTERS;
import static io.lanewise.kernel.Species.PANEL;

import org.jspecify.annotations.Nullable;

/** The products of the vector back end: it covers each with the tiles that fit the registers. */
abstract class VectorProducts extends VectorFormulas implements Kernels {
  // The height of the next tile by the rows left, for two panels and for one.
  private static final int[] PAIR_HEIGHTS = evenHeights(6);
  private static final int[] PANEL_HEIGHTS = evenHeights(7);

  private float @Nullable [] packed;

  @Override
  public int panelWidth() {
    return PANEL;
  }

  @Override
  public boolean hasFewRegisters() {
    return !MANY_REGISTERS;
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
    int done =
        MANY_REGISTERS || width < PANEL || startStride != 0
            ? 0
            : FewRegisters.multiply(
                a, aAt, aStride, rows, depth, b, bAt, start, startAt, floor, c, cAt, cStride);
    int vectors = width <= LANES ? 1 : 2;
    int tallest = vectors == 1 ? 8 : 6;
    for (int row = done, height; row < rows; row += height) {
      int from = aAt + row * aStride;
      int first = startAt + row * startStride;
      int to = cAt + row * cStride;
      boolean even = MANY_REGISTERS && vectors == 2 && startStride == 0;
      height = even ? nextHeight(PANEL_HEIGHTS, rows - row) : Math.min(rows - row, tallest);
      if (even ? height >= 4 : startStride == 0 && height == tallest) {
        Tiles.whole(
            height, vectors, start, first, floor, c, to, cStride, depth, a, from, aStride, b, bAt,
            width);
      } else {
        int size = 2 * height <= tallest ? tallest / 2 : tallest;
        Tiles.part(
            size,
            vectors,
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

  /**
   * A tile over two panels makes fewer broadcasts for each FMA, and two streams of weights come
   * from memory faster than one.
   */
  @Override
  public int multiplyPairs(Weights w, float[] a, int aAt, int rows, float floor, float[] c) {
    int end = w.outputs;
    if (!MANY_REGISTERS || rows < 4) {
      return end;
    }
    for (int column = w.lastColumn() - PANEL; column >= 0; end = column, column -= 2 * PANEL) {
      int vectors = end - column <= PANEL + LANES ? 3 : 4;
      for (int row = 0, height; row < rows; row += height) {
        height = Math.max(4, nextHeight(PAIR_HEIGHTS, rows - row));
        row = Math.min(row, rows - height);
        Tiles.joined(
            height,
            vectors,
            w,
            column,
            a,
            aAt + row * w.inputs,
            floor,
            c,
            row * w.outputs + column);
      }
    }
    return end;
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
      // So low a tile reads B too often for the second-level cache.
      if (packed == null) {
        packed = Kernels.buffer((long) WeightGradient.MOST_ROWS * PANEL);
      }
      VectorCopy.panel(b, bAt, bStride, depth, width, packed, 0, PANEL);
      Tiles.packed6x2(a, aAt, aStride, rows, depth, packed, c, 0, width);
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
    if (!MANY_REGISTERS) {
      FewRegisters.multiplyAcross(a, aAt, rows, depth, biasAt, b, bAt, floor, c, cAt);
      return;
    }
    int height = 8;
    // A tile of under four rows waits on its FMAs, so it shares rows with the one before.
    int rest = rows % 8 + (rows > 8 && rows % 8 != 0 && rows % 8 < 4 ? 8 : 0);
    int row = rows - rest;
    if (row > 0) {
      Tiles.across(height, 2, a, aAt, rows, row, depth, b, bAt, biasAt, floor, c, cAt);
    }
    for (; row < rows; row += height) {
      height = Products.evenPart(rows - row, 8);
      Tiles.across(
          height,
          2,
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
      Tiles.row(1, vectors, w, column, a, aAt, floor, c);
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
          1,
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

  /** Heights that waste no row; a table, since dividing would cost a small tile too much. */
  private static int[] evenHeights(int tallest) {
    int[] heights = new int[tallest * (tallest - 1) + 1];
    for (int left = 1; left < heights.length; left++) {
      heights[left] = Products.evenPart(left, tallest);
    }
    return heights;
  }

  private static int nextHeight(int[] heights, int left) {
    return heights[Math.min(left, heights.length - 1)];
  }

  /** The vectors of a lone row to take next. Fewer than four would wait on the latency of FMA. */
  private static int nextPass(int columns) {
    int left = (columns + LANES - 1) >> Integer.numberOfTrailingZeros(LANES);
    return left <= 8 ? left : left < 12 ? 6 : 8;
  }
}
