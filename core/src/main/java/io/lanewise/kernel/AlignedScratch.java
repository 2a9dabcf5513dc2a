package io.lanewise.kernel;

import static io.lanewise.kernel.Species.FLOATS;
import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.outOfLine;

import jdk.incubator.vector.FloatVector;

/**
 * An array, and an index in it from which no vector straddles two cache lines. Java neither aligns
 * arrays nor tells their address, and the collector moves them, so now and then this times some
 * loads from each index and keeps the fastest. A wrong choice costs speed and nothing else.
 */
final class AlignedScratch {
  /** Floats that a probe reads, again and again; they stay in the first-level cache. */
  private static final int PROBED = 1024;

  /** Enough vectors for the clock to tell one load each from two. */
  private static final int LOADS = 768;

  /** Multiplications between probes: most of a millisecond, of which probing takes about 0.5%. */
  private static final long WORK_BETWEEN_PROBES = 1 << 27;

  final float[] values;

  private int start;
  private long work = WORK_BETWEEN_PROBES;

  AlignedScratch(int length) {
    values = Kernels.buffer(Math.max(PROBED, length) + LANES);
  }

  /** Where to start, for a job of so many multiplications. It may overwrite the values. */
  int start(long multiplications) {
    if (work >= WORK_BETWEEN_PROBES) {
      work = 0;
      start = fastestStart();
    }
    work += multiplications;
    return start;
  }

  /** Makes the next {@link #start} probe. */
  void expire() {
    work = WORK_BETWEEN_PROBES;
  }

  private int fastestStart() {
    int best = 0;
    long least = Long.MAX_VALUE;
    long before = System.nanoTime();
    // The first index comes again at the end, when the lines are in cache.
    for (int at = 0; at <= LANES; at++) {
      load(values, at);
      long now = System.nanoTime();
      if (now - before < least) {
        least = now - before;
        best = at % LANES;
      }
      before = now;
    }
    return best;
  }

  private static void load(float[] a, int at) {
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
    FloatVector.zero(FLOATS).add(sum).intoArray(a, 0);
  }
}
