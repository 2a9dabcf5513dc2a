package io.lanewise.kernel;

import static io.lanewise.kernel.Species.FLOATS;
import static io.lanewise.kernel.Species.INTS;
import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.outOfLine;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The vector back end: its products and formulas, and the kernels that are neither. */
final class VectorKernels extends VectorProducts {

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
  @SuppressWarnings("ReferenceEquality")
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
    assert count >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    FloatVector step = FloatVector.broadcast(FLOATS, -rate);
    int right = width - LANES; // A lone vector is stored twice.
    FloatVector d0 = FloatVector.fromArray(FLOATS, d, dAt);
    FloatVector d1 = FloatVector.fromArray(FLOATS, d, dAt + right);
    if (list == Products.EVERY && width == Species.PANEL) {
      // With no list and a constant stride, the loop needs no bounds checks: half the instructions.
      for (int k = 0; k < count; k++) {
        int row = bAt + k * Species.PANEL;
        FloatVector x = FloatVector.broadcast(FLOATS, a[k]);
        FloatVector b0 = FloatVector.fromArray(FLOATS, b, row);
        FloatVector b1 = FloatVector.fromArray(FLOATS, b, row + LANES);
        x.mul(d0).fma(step, b0).intoArray(b, row);
        x.mul(d1).fma(step, b1).intoArray(b, row + LANES);
      }
      return;
    }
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
    assert count >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    // Magnitudes order as their bits do, with NaN on top; an integer max is one instruction.
    IntVector magnitude = IntVector.broadcast(INTS, Integer.MAX_VALUE);
    IntVector top = IntVector.zero(INTS);
    int i = 0;
    for (; i < count - LANES; i += LANES) {
      top = FloatVector.fromArray(FLOATS, a, i).reinterpretAsInts().and(magnitude).max(top);
    }
    IntVector wanted = IntVector.fromArray(INTS, Species.FIRST_LANES, LANES - (count - i));
    top =
        FloatVector.fromArray(FLOATS, a, i).reinterpretAsInts().and(magnitude).and(wanted).max(top);
    return Float.intBitsToFloat(top.reduceLanes(VectorOperators.MAX));
  }

  @Override
  public void addSquares(float[] a, int aAt, int rows, int width, float[] sums, int sumsAt) {
    assert rows >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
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
    assert rows >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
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

  /** Short rows go a column at a time, which keeps more of their cache misses in flight. */
  @Override
  public void gather(float[] a, int[] order, int from, int rows, int width, float[] c) {
    if (width < LANES || width > 4 * LANES) {
      super.gather(a, order, from, rows, width, c);
      return;
    }
    for (int column = 0; column < width; column += LANES) {
      VectorCopy.listed(a, order, from, rows, width, Math.min(column, width - LANES), c);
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
      super.rowMaxima(a, rows, width, maxima);
    } else {
      squares.foldRows(a, rows, width, true, maxima);
    }
  }

  @Override
  public void rowSums(float[] a, int rows, int width, float[] sums) {
    if (rows < LANES || width == 1) {
      super.rowSums(a, rows, width, sums);
    } else {
      squares.foldRows(a, rows, width, false, sums);
    }
  }

  private static float maximum(float[] a, int at, int count) {
    assert count >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    FloatVector top = FloatVector.fromArray(FLOATS, a, at + count - LANES);
    for (int i = 0; i < count - LANES; i += LANES) {
      FloatVector next = FloatVector.fromArray(FLOATS, a, at + i);
      top = next.blend(top, next.compare(VectorOperators.LT, top));
    }
    return top.reduceLanes(VectorOperators.MAX);
  }
}
