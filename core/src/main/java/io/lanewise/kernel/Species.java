package io.lanewise.kernel;

import java.util.Arrays;
import java.util.List;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** This processor's vectors. C2 compiles vector code well only for a constant species. */
final class Species {
  static final VectorSpecies<Float> FLOATS =
      FloatVector.SPECIES_PREFERRED.length() > Kernels.SLACK
          ? FloatVector.SPECIES_512
          : FloatVector.SPECIES_PREFERRED;

  static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);

  static final int LANES = FLOATS.length();

  /** Only x86 without AVX-512 has 16 vector registers; the others have 32. */
  static final boolean MANY_REGISTERS =
      LANES == 16 || !List.of("amd64", "x86_64").contains(System.getProperty("os.arch"));

  /**
   * The width of a panel of weights, and of a tile. Java cannot align an array, so many vector
   * loads straddle two cache lines; tall tiles make the fewest for each FMA.
   */
  static final int PANEL = 2 * LANES;

  static final int[] IOTA = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

  /** Loaded from {@code LANES - n}, it has all bits set in the first n lanes. */
  static final int[] FIRST_LANES = new int[2 * LANES];

  /** For each bit of a lane's number, a vector that is not zero where that bit is set. */
  static final float[] LANE_HAS_BIT = new float[4 * LANES];

  static final VectorShuffle<Float> FLIP_BIT_0 = flip(1);
  static final VectorShuffle<Float> FLIP_BIT_1 = flip(2);
  static final VectorShuffle<Float> FLIP_BIT_2 = flip(4);
  static final VectorShuffle<Float> FLIP_BIT_3 = flip(8);

  static {
    Arrays.fill(FIRST_LANES, 0, LANES, -1);
    for (int i = 0; i < LANE_HAS_BIT.length; i++) {
      LANE_HAS_BIT[i] = (i % LANES >> (i / LANES)) & 1;
    }
  }

  private Species() {}

  /**
   * An assertion's message whose arguments only make the calling method longer than the 325
   * bytecodes that C2 inlines. A vector operation takes about 9 of C2's 15 levels of inlining, so a
   * kernel inlined deep into its caller would run out of levels and allocate its vectors for good.
   */
  static String outOfLine(double... padding) {
    return "a size is negative";
  }

  private static VectorShuffle<Float> flip(int bit) {
    int[] sources = new int[LANES];
    for (int lane = 0; lane < LANES; lane++) {
      sources[lane] = (lane ^ bit) % LANES;
    }
    return VectorShuffle.fromArray(FLOATS, sources, 0);
  }
}
