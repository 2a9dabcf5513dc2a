package io.lanewise.kernel;

/**
 * How {@link SparseProduct} cuts up a product, and what it costs. Unlike that class, this one loads
 * on a JVM without the Vector API.
 */
final class Strips {
  static final int USUAL_VECTORS = 8;
  static final int MOST_VECTORS = 10;

  /** More may come from memory, a wait that the dense tiles hide and a copy does not. */
  private static final int NEAR_WEIGHTS = 1 << 20;

  private Strips() {}

  /** The width of the next strip when so many columns are left: whole panels, unless the last. */
  static int width(int lanes, int columns) {
    return columns <= MOST_VECTORS * lanes
        ? columns
        : (columns <= 12 * lanes ? 6 : USUAL_VECTORS) * lanes;
  }

  /** A width of at most three strips that takes the same tiles. */
  static int narrowestLike(int lanes, int width) {
    return Math.min(width, 13 * lanes + Math.floorMod(width - 13 * lanes, USUAL_VECTORS * lanes));
  }

  /** Whether strips would beat the dense tiles on an A, rows × depth, that is mostly zeros. */
  static boolean mayPay(int lanes, int rows, int depth, int width) {
    return lanes > 1
        && width > 3 * lanes
        && Math.min(rows, depth) >= Kernels.SLACK
        && cost(lanes, rows, depth, width, 0.1) < 1;
  }

  /**
   * The time as a multiple of the dense tiles', if a share of A is not zero. It is fitted on Zen 5.
   * Where FMAs are slower beside loads, as on Zen 4, it errs towards the dense tiles, which are
   * never far from the peak.
   */
  static double cost(int lanes, int rows, int depth, int width, double share) {
    int vectors = (width(lanes, width) + lanes - 1) / lanes;
    double copying = (long) depth * width > NEAR_WEIGHTS ? 10 : 7.5;
    // Marking A, copying B, and starting and storing the sums; few chains wait on their FMAs.
    return 2.0 / vectors + copying / rows + 9.0 / depth + share * Math.max(1.17, 6.5 / vectors);
  }
}
