package io.lanewise.kernel;

import static io.lanewise.kernel.Species.FLOATS;
import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.PANEL;
import static io.lanewise.kernel.Species.outOfLine;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/** The vector kernels that transpose squares of lanes × lanes. It owns scratch: one a thread. */
final class Squares {
  /** With so many lanes, rows that go a panel apart have a faster kernel. */
  static final int STRIP_LANES = 8;

  private final float[] square = new float[LANES * LANES];

  static void transpose(
      float[] a, int aAt, int aStride, int rows, int columns, float[] c, int cAt, int cStride) {
    boolean strips = LANES == STRIP_LANES && cStride == PANEL && columns >= 2 * LANES;
    int done = strips ? columns & -LANES : 0;
    // A ragged side ends with a square that overlaps the one before.
    for (int i = 0; i < rows; i += LANES) {
      int row = Math.max(0, Math.min(i, rows - LANES));
      if (done > 0) {
        Tiles.strip8(a, aAt + row * aStride, aStride, done, c, cAt + row);
      }
      for (int j = done; j < columns; j += LANES) {
        int column = Math.max(0, Math.min(j, columns - LANES));
        transposeSquare(
            a, aAt + row * aStride + column, aStride, c, cAt + column * cStride + row, cStride);
      }
    }
  }

  /** The sum or maximum of each row. Lanes run across rows, which keeps a sum in index order. */
  void foldRows(float[] a, int rows, int width, boolean maximum, float[] out) {
    for (int i = 0; i < rows; i += LANES) {
      int row = Math.min(i, rows - LANES);
      for (int column = 0; column < width; column += LANES) {
        transposeSquare(a, row * width + column, width, square, 0, LANES);
        int count = Math.min(LANES, width - column);
        if (maximum) {
          foldMaximum(count, column == 0 ? square : out, column == 0 ? 0 : row, out, row);
        } else {
          foldSum(count, column == 0 ? WeightGradient.ZEROS : out, column == 0 ? 0 : row, out, row);
        }
      }
    }
  }

  private void foldSum(int count, float[] start, int startAt, float[] out, int at) {
    assert count >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    FloatVector sum = FloatVector.fromArray(FLOATS, start, startAt);
    for (int i = 0; i < count; i++) {
      sum = FloatVector.fromArray(FLOATS, square, i * LANES).add(sum);
    }
    sum.intoArray(out, at);
  }

  private void foldMaximum(int count, float[] start, int startAt, float[] out, int at) {
    assert count >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    FloatVector top = FloatVector.fromArray(FLOATS, start, startAt);
    for (int i = 0; i < count; i++) {
      FloatVector next = FloatVector.fromArray(FLOATS, square, i * LANES);
      top = next.blend(top, next.compare(VectorOperators.LT, top));
    }
    top.intoArray(out, at);
  }

  private static void transposeSquare(
      float[] a, int aAt, int aStride, float[] c, int cAt, int cStride) {
    if (LANES == 16) {
      Tiles.square16(a, aAt, aStride, c, cAt, cStride);
    } else if (LANES == 8) {
      Tiles.square8(a, aAt, aStride, c, cAt, cStride);
    } else {
      Tiles.square4(a, aAt, aStride, c, cAt, cStride);
    }
  }
}
