package io.lanewise.kernel;

/**
 * How {@link SparseProduct} cuts up a product, and what it costs. Unlike that class, this one loads
 * on a JVM without the Vector API.
 *
 * <p>A wide strip has the least work beside its FMAs. With 16 lanes the first-level cache limits
 * it, and with fewer the registers do.
 */
final class Strips {
  /** More may come from memory, a wait that the dense tiles hide and a copy does not. */
  private static final int NEAR_WEIGHTS = 1 << 20;

  private Strips() {}

  /** The width of all strips but the last two. */
  static int usualWidth(int lanes) {
    return (lanes == 16 ? 8 : 14) * lanes;
  }

  static int mostWidth(int lanes) {
    return (lanes == 16 ? 10 : 15) * lanes;
  }

  /** The width of the next strip when so many columns are left: whole panels, unless the last. */
  static int width(int lanes, int columns) {
    int vectors = (columns - 1) / lanes + 1;
    int half = (vectors + 2) / 4 * 2 * lanes;
    return columns <= mostWidth(lanes) ? columns : Math.min(usualWidth(lanes), half);
  }

  /**
   * The columns that strips should take, if a share of A is not zero. A dense panel beside one wide
   * strip costs less than two narrow strips, unless there are very many zeros.
   */
  static int covered(int lanes, int width, double share) {
    int usual = usualWidth(lanes);
    return width > mostWidth(lanes) && width <= usual + 2 * lanes && share > 0.35 ? usual : width;
  }

  /** A width of at most three strips of the usual size that takes the same tiles. */
  static int narrowestLike(int lanes, int usual, int width) {
    int least = 2 * usual - 3 * lanes;
    return Math.min(width, least + Math.floorMod(width - least, usual));
  }

  /** Whether strips would beat the dense tiles on an A, rows × depth, that is mostly zeros. */
  static boolean mayPay(int lanes, int rows, int depth, int width) {
    return lanes > 1
        && width > 3 * lanes
        && Math.min(rows, depth) >= Kernels.SLACK
        && cost(lanes, rows, depth, width, 0.1) < 1;
  }

  /**
   * The time as a multiple of the dense tiles', if a share of A is not zero. It is fitted on Zen 5
   * for 16 lanes, and on Zen 3 for fewer. Where FMAs are slower beside loads, as on Zen 4, it errs
   * towards the dense tiles, which are never far from the peak.
   */
  static double cost(int lanes, int rows, int depth, int width, double share) {
    int vectors = (width(lanes, width) + lanes - 1) / lanes;
    double copying = lanes < 16 || (long) depth * width > NEAR_WEIGHTS ? 10 : 7.5;
    // Few chains wait on their FMAs.
    double each = Math.max(1.17, (lanes < 16 ? 10.0 : 6.5) / vectors);
    // Marking A, copying B, starting and storing the sums, and the FMAs.
    return 2.0 / vectors + copying / rows + 9.0 / depth + share * each;
  }
}
