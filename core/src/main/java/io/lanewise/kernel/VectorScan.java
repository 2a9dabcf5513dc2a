package io.lanewise.kernel;

import static io.lanewise.kernel.Species.FLOATS;
import static io.lanewise.kernel.Species.INTS;
import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.outOfLine;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/** Finds the values that are not zero, without a branch for each. */
final class VectorScan {
  private static final int GROUP = Math.min(LANES, 8);

  /** For each pattern of {@code GROUP} bits, the positions of those that are set. */
  private static final int[] POSITIONS = new int[(1 << GROUP) * GROUP + LANES];

  static {
    for (int pattern = 0; pattern < 1 << GROUP; pattern++) {
      for (int rest = pattern, i = pattern * GROUP; rest != 0; rest &= rest - 1) {
        POSITIONS[i++] = Integer.numberOfTrailingZeros(rest);
      }
    }
  }

  private VectorScan() {}

  static int listNonZeros(float[] a, int aAt, int count, int[] list) {
    assert count >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    FloatVector zero = FloatVector.zero(FLOATS);
    int found = 0;
    int k = 0;
    for (; k <= count - LANES; k += LANES) {
      VectorMask<Float> set =
          FloatVector.fromArray(FLOATS, a, aAt + k).compare(VectorOperators.NE, zero);
      int bits = (int) set.toLong();
      int low = bits & 0xff;
      IntVector.fromArray(INTS, POSITIONS, low * GROUP)
          .add(IntVector.broadcast(INTS, k))
          .intoArray(list, found);
      if (LANES > GROUP) {
        IntVector.fromArray(INTS, POSITIONS, (bits >>> GROUP) * GROUP)
            .add(IntVector.broadcast(INTS, k + GROUP))
            .intoArray(list, found + Integer.bitCount(low));
      }
      found += Integer.bitCount(bits);
    }
    return ScalarKernels.appendNonZeros(a, aAt, k, count, list, found);
  }

  /**
   * Takes A in runs of 64 values. Run i is number {@code first + i * step} in C, and that word of
   * {@code marks} gets a bit for each of its values that is not zero.
   */
  static void copyAndMark(
      float[] a, int aAt, int runs, float[] c, int cAt, long[] marks, int first, int step) {
    assert runs >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    FloatVector zero = FloatVector.zero(FLOATS);
    for (int i = 0, run = first; i < runs; i++, run += step) {
      long word = 0;
      for (int k = 0; k < Long.SIZE; k += LANES) {
        FloatVector x = FloatVector.fromArray(FLOATS, a, aAt + i * Long.SIZE + k);
        x.intoArray(c, cAt + run * Long.SIZE + k);
        VectorMask<Float> set = x.compare(VectorOperators.NE, zero);
        long bits = set.toLong();
        word |= bits << k;
      }
      marks[run] = word;
    }
  }
}
