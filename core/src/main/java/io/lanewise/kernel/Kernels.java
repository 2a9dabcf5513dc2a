package io.lanewise.kernel;

/**
 * The arithmetic that each back end supplies. An instance may own scratch: one a thread.
 *
 * <p>The contract:
 *
 * <ul>
 *   <li>Matrices are row-major. {@code aAt} is where matrix A starts in its array, and {@code
 *       aStride} the distance between its rows.
 *   <li>Each sum is one chain of fused multiply-adds in index order, so every back end gives the
 *       same bits, whatever its vector width.
 *   <li>Kernels use whole vectors and no masks. They may read up to {@link #SLACK} floats past the
 *       end of a row, and overwrite as many with junk, so arrays come from {@link #buffer}. Rows
 *       are written in order, so a row mends the junk of the one before. The exception is the A of
 *       {@link #multiply}, {@link #multiplyRow}, {@link #multiplyListed}, {@link #listNonZeros} and
 *       {@link #gather}, which is read exactly and may be a user's array.
 * </ul>
 */
public interface Kernels extends Formulas {
  /** The lanes of the widest vector. */
  int SLACK = 16;

  /** The most rows of junk that {@link #multiplyTransposed} writes. */
  int SPARE_ROWS = 8;

  /** An array for {@code length} floats, with the slack that kernels need. */
  static float[] buffer(long length) {
    if (length > Integer.MAX_VALUE - 2 * SLACK) {
      throw new IllegalArgumentException(length + " values do not fit in one array");
    }
    return new float[(int) length + SLACK];
  }

  /**
   * Starts the rows that {@link #gather} would copy on their way to the cache: each line of a short
   * row, and the ends and middle of a long one. It goes a column at a time, since the tighter the
   * loop, the more misses overlap. It writes junk to {@code sink[0]}, or the JIT would drop it all.
   */
  static void fetch(float[] a, int[] order, int from, int rows, int width, float[] sink) {
    int step = width > 4 * SLACK ? width / 2 : SLACK;
    int bits = 0;
    for (int next = 0; next - step < width - 1; next += step) {
      int column = Math.min(next, width - 1);
      for (int i = from; i < from + rows; i++) {
        bits ^= Float.floatToRawIntBits(a[order[i] * width + column]);
      }
    }
    sink[0] = Float.intBitsToFloat(bits);
  }

  /** The floats in one vector; 1 for scalar code. */
  int lanes();

  /** The most columns of B that a product takes at once; a power of two. */
  int panelWidth();

  /** Whether this is vector code for a processor with only 16 vector registers. */
  default boolean hasFewRegisters() {
    return false;
  }

  /**
   * C = max(floor, start + A·B), where A is rows × depth and B is depth × width without gaps. With
   * a {@code startStride} of zero, start is a bias. It may be C itself if the panel is full.
   */
  void multiply(
      float[] a,
      int aAt,
      int aStride,
      int rows,
      int depth,
      float[] b,
      int bAt,
      int width,
      float[] start,
      int startAt,
      int startStride,
      float floor,
      float[] c,
      int cAt,
      int cStride);

  /**
   * As {@link Products#forward} for pairs of panels, from the last down, if they are faster
   * together than apart. Returns the first output that it has done, which is {@code w.outputs} if
   * there is none.
   */
  default int multiplyPairs(Weights w, float[] a, int aAt, int rows, float floor, float[] c) {
    return w.outputs;
  }

  /**
   * C = Aᵀ·B, where A is depth × rows and C is rows × width without gaps, from index 0. The depth
   * is at most {@link WeightGradient#MOST_ROWS}. It may write up to {@link #SPARE_ROWS} more rows
   * of junk.
   */
  void multiplyTransposed(
      float[] a,
      int aAt,
      int aStride,
      int rows,
      int depth,
      float[] b,
      int bAt,
      int bStride,
      int width,
      float[] c);

  /**
   * C = max(floor, bias + Aᵀ·B), where A is depth × rows without gaps, the bias of each row is in
   * the same array, and B and C are two vectors wide. If it {@link #hasFewRegisters}, the rows of A
   * are a panel apart instead, and it may write up to four more rows of junk.
   */
  void multiplyAcross(
      float[] a,
      int aAt,
      int rows,
      int depth,
      int biasAt,
      float[] b,
      int bAt,
      float floor,
      float[] c,
      int cAt);

  /** c = max(floor, a·Wᵀ + b) for one row. */
  void multiplyRow(Weights w, float[] a, int aAt, float floor, float[] c);

  /**
   * c = max(floor, start + Σ a[k]·B[k]) over the first {@code count} indices k in {@code list}. B
   * may span several panels, {@code panelStride} apart; the rows of the last are {@code lastStride}
   * apart.
   */
  void multiplyListed(
      float[] a,
      int aAt,
      int[] list,
      int count,
      float[] b,
      int bAt,
      int bStride,
      int panelStride,
      int lastStride,
      int width,
      float[] start,
      int startAt,
      float floor,
      float[] c,
      int cAt);

  /**
   * B[k] ← B[k] − rate·(a[k]·d) for the listed k. B has no gaps, and its width is a multiple of
   * {@link #lanes}.
   */
  void subtractOuter(
      float[] a,
      int[] list,
      int count,
      float[] d,
      int dAt,
      float rate,
      float[] b,
      int bAt,
      int width);

  /** Lists, in order, the k below {@code count} where a[aAt + k] is not zero; returns how many. */
  int listNonZeros(float[] a, int aAt, int count, int[] list);

  /**
   * C = Aᵀ, where A is rows × columns. It is exact if both are at least {@link #lanes}; a shorter
   * side is taken to be that long, so both arrays need room for the junk.
   */
  void transpose(
      float[] a, int aAt, int aStride, int rows, int columns, float[] c, int cAt, int cStride);

  /** The largest absolute value among the first {@code count}, or NaN if one is NaN. */
  float largestMagnitude(float[] a, int count);

  /** Adds the squares of each column of A, which has no gaps, to {@code sums}, row by row. */
  void addSquares(float[] a, int aAt, int rows, int width, float[] sums, int sumsAt);

  /** Fills each row of {@code out}, rows × width, with that row's entry of {@code values}. */
  void spread(float[] values, int rows, int width, float[] out);

  /** Copies the rows of A that {@code order} lists from index {@code from} to the start of C. */
  default void gather(float[] a, int[] order, int from, int rows, int width, float[] c) {
    fetch(a, order, from, rows, width, c);
    for (int i = 0; i < rows; i++) {
      System.arraycopy(a, order[from + i] * width, c, i * width, width);
    }
  }

  /** The largest value in each row of A, rows × width. For a row with NaN it may be any of them. */
  default void rowMaxima(float[] a, int rows, int width, float[] maxima) {
    for (int row = 0; row < rows; row++) {
      float top = Float.NEGATIVE_INFINITY;
      for (int i = row * width, end = i + width; i < end; i++) {
        top = Math.max(top, a[i]);
      }
      maxima[row] = top;
    }
  }

  /** The sum of each row of A, rows × width, in index order. */
  default void rowSums(float[] a, int rows, int width, float[] sums) {
    for (int row = 0; row < rows; row++) {
      float sum = 0;
      for (int i = row * width, end = i + width; i < end; i++) {
        sum += a[i];
      }
      sums[row] = sum;
    }
  }
}
