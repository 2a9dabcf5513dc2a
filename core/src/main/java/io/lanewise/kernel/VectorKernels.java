package io.lanewise.kernel;

import static io.lanewise.kernel.Species.FLOATS;
import static io.lanewise.kernel.Species.INTS;
import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.MANY_REGISTERS;
import static io.lanewise.kernel.Species.PANEL;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The vector back end: it covers each product with the tiles that fit the registers. */
final class VectorKernels extends VectorFormulas implements Kernels {

  private final Squares squares = new Squares();

  /** Loads this class only when called, so that a JVM without the Vector API never sees it. */
  static Kernels create() {
    return new VectorKernels();
  }

  @Override
  public int lanes() {
    return LANES;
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
    for (int row = 0; row < rows; ) {
      int left = rows - row;
      int from = aAt + row * aStride;
      int first = startAt + row * startStride;
      int to = cAt + row * cStride;
      if (width <= LANES) {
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
      } else if (MANY_REGISTERS
          && width == PANEL
          && startStride == 0
          && left >= 8
          && left != 9
          && left != 10) {
        Tiles.full8x2(a, from, aStride, depth, b, bAt, start, first, floor, c, to, cStride);
        row += 8;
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
      // B's rows are far apart and come from the second-level cache: the taller the tile, the
      // better.
      int tall = rows / 24 * 24;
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
    int tall = MANY_REGISTERS ? (rows + 3) & -8 : 0;
    if (tall > 0) {
      Tiles.across8x2(a, aAt, rows, tall, depth, b, bAt, biasAt, floor, c, cAt);
    }
    if (tall < rows) {
      Tiles.across4x2(
          a,
          aAt + tall,
          rows,
          rows - tall,
          depth,
          b,
          bAt,
          biasAt + tall,
          floor,
          c,
          cAt + tall * PANEL);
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
      int left = (width - column + LANES - 1) / LANES;
      // A pass of fewer than four vectors would wait on the latency of FMA.
      vectors = left <= 8 ? left : left < 12 ? 6 : 8;
      Tiles.listed(
          vectors,
          a,
          aAt,
          list,
          count,
          b,
          bAt + column / PANEL * panelStride,
          bStride,
          panelStride,
          vectors == left ? lastStride : bStride,
          start,
          startAt + column,
          floor,
          c,
          cAt + column);
    }
  }

  @Override
  public void subtractOuter(
      float[] a,
      int[] list,
      int count,
      float[] d,
      int dAt,
      float rate,
      float[] b,
      int bAt,
      int width) {
    FloatVector step = FloatVector.broadcast(FLOATS, -rate);
    int right = width - LANES; // A lone vector is stored twice.
    FloatVector d0 = FloatVector.fromArray(FLOATS, d, dAt);
    FloatVector d1 = FloatVector.fromArray(FLOATS, d, dAt + right);
    for (int i = 0; i < count; i++) {
      int k = list[i];
      int row = bAt + k * width;
      FloatVector x = FloatVector.broadcast(FLOATS, a[k]);
      FloatVector b0 = FloatVector.fromArray(FLOATS, b, row);
      FloatVector b1 = FloatVector.fromArray(FLOATS, b, row + right);
      x.mul(d0).fma(step, b0).intoArray(b, row);
      x.mul(d1).fma(step, b1).intoArray(b, row + right);
    }
  }

  @Override
  public int listNonZeros(float[] a, int aAt, int count, int[] list) {
    return VectorScan.listNonZeros(a, aAt, count, list);
  }

  @Override
  public void transpose(
      float[] a, int aAt, int aStride, int rows, int columns, float[] c, int cAt, int cStride) {
    Squares.transpose(a, aAt, aStride, rows, columns, c, cAt, cStride);
  }

  @Override
  public float largestMagnitude(float[] a, int count) {
    if (count == 1) {
      return Math.abs(a[0]);
    }
    // Magnitudes order as their bits do, with NaN on top; an integer max is one instruction.
    IntVector magnitude = IntVector.broadcast(INTS, Integer.MAX_VALUE);
    IntVector top = IntVector.zero(INTS);
    int i = 0;
    for (; i < count - LANES; i += LANES) {
      top = top.max(FloatVector.fromArray(FLOATS, a, i).reinterpretAsInts().and(magnitude));
    }
    IntVector wanted = IntVector.fromArray(INTS, Species.FIRST_LANES, LANES - (count - i));
    top =
        top.max(FloatVector.fromArray(FLOATS, a, i).reinterpretAsInts().and(magnitude).and(wanted));
    return Float.intBitsToFloat(top.reduceLanes(VectorOperators.MAX));
  }

  @Override
  public void addSquares(float[] a, int aAt, int rows, int width, float[] sums, int sumsAt) {
    for (int column = 0; column < width; column += LANES) {
      FloatVector sum = FloatVector.fromArray(FLOATS, sums, sumsAt + column);
      for (int row = 0; row < rows; row++) {
        FloatVector x = FloatVector.fromArray(FLOATS, a, aAt + row * width + column);
        sum = x.fma(x, sum);
      }
      sum.intoArray(sums, sumsAt + column);
    }
  }

  @Override
  public void spread(float[] values, int rows, int width, float[] out) {
    // One flat loop: C2 gives a nested one set-up code that costs more than a narrow row.
    for (int row = 0, column = 0; row < rows; ) {
      FloatVector.broadcast(FLOATS, values[row]).intoArray(out, row * width + column);
      column += LANES;
      if (column >= width) {
        column = 0;
        row++;
      }
    }
  }

  @Override
  public void rowMaxima(float[] a, int rows, int width, float[] maxima) {
    if (width >= 2 * LANES) {
      // A maximum does not depend on the order.
      for (int row = 0; row < rows; row++) {
        maxima[row] = maximum(a, row * width, width);
      }
    } else if (rows < LANES) {
      Kernels.super.rowMaxima(a, rows, width, maxima);
    } else {
      squares.foldRows(a, rows, width, true, maxima);
    }
  }

  @Override
  public void rowSums(float[] a, int rows, int width, float[] sums) {
    if (rows < LANES || width == 1) {
      Kernels.super.rowSums(a, rows, width, sums);
    } else {
      squares.foldRows(a, rows, width, false, sums);
    }
  }

  private static float maximum(float[] a, int at, int count) {
    FloatVector top = FloatVector.fromArray(FLOATS, a, at + count - LANES);
    for (int i = 0; i < count - LANES; i += LANES) {
      FloatVector next = FloatVector.fromArray(FLOATS, a, at + i);
      top = top.blend(next, top.compare(VectorOperators.LT, next));
    }
    return top.reduceLanes(VectorOperators.MAX);
  }
}
