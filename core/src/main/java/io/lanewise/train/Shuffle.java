package io.lanewise.train;

import java.util.SplittableRandom;

/** Permutations that depend on a seed and a round alone, so a checkpoint needs no generator. */
final class Shuffle {
  /** The round that splits use; epochs use 0 and up. */
  static final int SPLIT = -1;

  private Shuffle() {}

  static void shuffle(int[] values, long seed, int round) {
    SplittableRandom random = new SplittableRandom(new SplittableRandom(seed).nextLong() + round);
    for (int i = values.length - 1; i > 0; i--) {
      // A multiplication in place of nextInt(bound), which divides and may change between JDKs.
      int other = (int) Math.multiplyHigh(random.nextLong() >>> 1, 2L * (i + 1));
      int value = values[i];
      values[i] = values[other];
      values[other] = value;
    }
  }
}
