package io.lanewise.train;

/** Permutations that depend on a seed and a round alone, so a checkpoint needs no generator. */
final class Shuffle {
  /** The round that splits use; epochs use 0 and up. */
  static final int SPLIT = -1;

  private Shuffle() {}

  static void shuffle(int[] values, long seed, int round) {
    long key = mix(mix(seed) + round);
    for (int i = values.length - 1; i > 0; i--) {
      int other = (int) Math.multiplyHigh(mix(key + i * 0x9e3779b97f4a7c15L) >>> 1, 2L * (i + 1));
      int value = values[i];
      values[i] = values[other];
      values[other] = value;
    }
  }

  /** SplitMix64's hash. The JDK's generators allocate, and may change between releases. */
  private static long mix(long value) {
    long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}
