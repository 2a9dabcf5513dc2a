package io.lanewise.kernel;

import static io.lanewise.kernel.Species.FLOATS;
import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.outOfLine;

import jdk.incubator.vector.FloatVector;

/**
 * Finds an index in an array from which no vector straddles two cache lines. Java neither aligns
 * arrays nor tells their address, and the collector moves them, so now and then this times some
 * loads from each index. A wrong choice costs speed and nothing else. One for each array.
 */
final class Alignment {
  /** Floats that a probe reads, again and again; they stay in the first-level cache. */
  private static final int PROBED = 1024;

  /** The shortest array that can be probed. */
  static final int LEAST_LENGTH = PROBED + 2 * Kernels.SLACK;

  /** Enough vectors for the clock to tell one load each from two. */
  private static final int LOADS = 768;

  private final float[] values;
  private final long workBetweenProbes;
  private final float[] sink = new float[LANES];
  private int start;
  private long work;

  /** A probe takes some microseconds; one is made after each so many multiplications. */
  Alignment(float[] values, long workBetweenProbes) {
    this.values = values;
    this.workBetweenProbes = workBetweenProbes;
    work = workBetweenProbes;
  }

  /** The index, below the number of lanes, for a job of so many multiplications. */
  int start(long multiplications) {
    if (work >= workBetweenProbes) {
      work = 0;
      probe();
    }
    work += multiplications;
    return start;
  }

  /** Moves the start only to an index that is clearly faster. */
  void probe() {
    load(values, start, sink);
    long least = time(start);
    least -= least / 8;
    for (int at = 0, present = start; at < LANES; at++) {
      long taken = at == present ? Long.MAX_VALUE : time(at);
      // The present index gets a second chance, in case its first was interrupted.
      if (taken < least && taken < time(present) * 7 / 8) {
        least = taken;
        start = at;
      }
    }
  }

  private long time(int at) {
    long before = System.nanoTime();
    load(values, at, sink);
    return System.nanoTime() - before;
  }

  private static void load(float[] a, int at, float[] sink) {
    assert at >= 0
        : outOfLine(
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
            2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    FloatVector sum = FloatVector.fromArray(FLOATS, a, at);
    for (int i = 0; i < LOADS; i += 8) {
      int from = at + (i * LANES & (PROBED - 1));
      FloatVector s0 =
          FloatVector.fromArray(FLOATS, a, from)
              .add(FloatVector.fromArray(FLOATS, a, from + LANES));
      FloatVector s1 =
          FloatVector.fromArray(FLOATS, a, from + 2 * LANES)
              .add(FloatVector.fromArray(FLOATS, a, from + 3 * LANES));
      FloatVector s2 =
          FloatVector.fromArray(FLOATS, a, from + 4 * LANES)
              .add(FloatVector.fromArray(FLOATS, a, from + 5 * LANES));
      FloatVector s3 =
          FloatVector.fromArray(FLOATS, a, from + 6 * LANES)
              .add(FloatVector.fromArray(FLOATS, a, from + 7 * LANES));
      sum = s0.add(s1).add(s2.add(s3)).add(sum);
    }
    FloatVector.zero(FLOATS).add(sum).intoArray(sink, 0);
  }
}
