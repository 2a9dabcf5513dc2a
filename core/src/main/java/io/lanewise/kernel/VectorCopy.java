package io.lanewise.kernel;

import static io.lanewise.kernel.Species.FLOATS;
import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.outOfLine;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/** Copies rows too short to repay a call of {@link System#arraycopy} each. */
final class VectorCopy {
  private VectorCopy() {}

  /** C = A, where A is rows × width and at most a panel wide. */
  static void panel(
      float[] a, int aAt, int aStride, int rows, int width, float[] c, int cAt, int cStride) {
    assert rows >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    int right = width > LANES ? LANES : 0; // A lone vector is stored twice.
    for (int row = 0; row < rows; row++) {
      FloatVector first = FloatVector.fromArray(FLOATS, a, aAt + row * aStride);
      FloatVector second = FloatVector.fromArray(FLOATS, a, aAt + row * aStride + right);
      first.intoArray(c, cAt + row * cStride);
      second.intoArray(c, cAt + row * cStride + right);
    }
  }

  /** Copies one vector, from {@code column}, of each row that {@link Kernels#gather} lists. */
  static void listed(float[] a, int[] order, int from, int rows, int width, int column, float[] c) {
    assert rows >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    for (int i = 0; i < rows; i++) {
      FloatVector.fromArray(FLOATS, a, order[from + i] * width + column)
          .intoArray(c, i * width + column);
    }
  }

  /** C = max(floor, A), where A is rows × width without gaps, in whole vectors. */
  static void raised(
      float[] a, int aAt, int rows, int width, float floor, float[] c, int cAt, int cStride) {
    assert rows >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    FloatVector low = FloatVector.broadcast(FLOATS, floor).add(FloatVector.zero(FLOATS));
    // One flat loop: C2 gives a nested one set-up code that costs more than a row.
    for (int i = 0, end = width, to = cAt; i < rows * width; i += LANES) {
      if (i == end) {
        end += width;
        to += cStride - width;
      }
      FloatVector x = FloatVector.fromArray(FLOATS, a, aAt + i);
      x.blend(low, x.compare(VectorOperators.LT, low)).intoArray(c, to + i);
    }
  }
}
