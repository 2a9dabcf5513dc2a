package io.lanewise.kernel;

import org.jspecify.annotations.Nullable;

/**
 * The forward product of a layer, cut into pieces that suit the caches. It owns scratch: one a
 * thread.
 */
public final class Products {
  /** The floor that changes nothing. */
  public static final float NO_FLOOR = Float.NEGATIVE_INFINITY;

  /** 0, 1, 2 and so on: the list that leaves nothing out. */
  static final int[] EVERY = new int[WeightGradient.MOST_ROWS];

  /** Floats of one panel that stay in the second-level cache while all rows pass over them. */
  private static final int CACHED_WEIGHTS = 64 * 1024;

  /** Below this many inputs, looking for zeros costs more than it saves. */
  public static final int LEAST_SCANNED = 48;

  /** A weight costs this many times as much for a lone row as in a tile of several. */
  private static final int LONE_ROW_COST = 5;

  /** The time to list the inputs that are not zero, as a multiple of the dense product's. */
  private static final double LISTING_COST = 0.15;

  /** No dense form takes so little time, as a multiple of the usual one's. */
  private static final double CLEAR_GAIN = 0.8;

  /** Fewer do not repay the copy of a {@link PaddedPanel}. */
  private static final int LEAST_PADDED_ROWS = 16;

  /** The same for two panels. */
  static final int LEAST_JOINED_ROWS = 28;

  static {
    for (int i = 0; i < EVERY.length; i++) {
      EVERY[i] = i;
    }
  }

  final Kernels kernels;
  private final int[] list;
  private final int mostInputs;
  private final int mostRows;
  private @Nullable SparseProduct sparse;
  private @Nullable StagedProduct staged;
  private @Nullable PaddedPanel padded;

  /** For layers of up to {@code mostInputs} inputs, and up to {@code mostRows} rows at a time. */
  public Products(Kernels kernels, int mostInputs, int mostRows) {
    this.kernels = kernels;
    this.mostInputs = mostInputs;
    this.mostRows = mostRows;
    list = new int[mostInputs + Kernels.SLACK];
  }

  /** Makes the scratch that a layer may need, which is otherwise made on first use. */
  public void reserve(int inputs, int outputs) {
    if (inputs >= LEAST_SCANNED && Strips.mayPay(kernels.lanes(), mostRows, inputs, outputs)) {
      sparse();
    }
    if (StagedProduct.pays(kernels, mostRows, inputs, outputs)) {
      staged();
    }
    if (mostRows >= LEAST_PADDED_ROWS && PaddedPanel.suits(kernels, inputs, outputs)) {
      padded();
    }
  }

  /**
   * out = max(floor, in·Wᵀ + b), the sums of equations 4.2 and 4.3. {@code in} is rows × inputs and
   * {@code out} is rows × outputs, from index 0.
   */
  public void forward(Weights w, float[] in, int inAt, int rows, float floor, float[] out) {
    if (rows == 1 && w.inputs < LEAST_SCANNED) {
      kernels.multiplyRow(w, in, inAt, floor, out);
      return;
    }
    if (rows == 1) {
      forwardRow(w, in, inAt, floor, out, 0);
      return;
    }
    double share =
        w.inputs < LEAST_SCANNED
            ? 1
            : nonZeroShare(kernels, in, inAt, w.inputs, rows, w.inputs, w.outputs, list);
    // Times as multiples of the dense tiles'. Few rows wait for the weights either way.
    double oneByOne = share * Math.min(rows, LONE_ROW_COST);
    if (share < 1
        && Strips.mayPay(kernels.lanes(), rows, w.inputs, w.outputs)
        && Strips.cost(kernels.lanes(), rows, w.inputs, w.outputs, share)
            < Math.min(1, LISTING_COST + oneByOne)) {
      int covered = Strips.covered(kernels.lanes(), w.outputs, share);
      forwardPanels(w, covered, w.outputs, in, inAt, rows, floor, out);
      sparse().forward(w, covered, in, inAt, rows, floor, out);
    } else if (oneByOne < 1) {
      for (int row = 0; row < rows; row++) {
        forwardRow(w, in, inAt + row * w.inputs, floor, out, row * w.outputs);
      }
    } else {
      forwardDense(w, in, inAt, rows, floor, out);
    }
  }

  /**
   * Whether these rows have so many zeros that {@link #forward} beats lanes {@link Across} rows.
   */
  public boolean areMostlyZeros(Weights w, float[] in, int inAt, int rows) {
    int lanes = kernels.lanes();
    if (!Strips.mayPay(lanes, rows, w.inputs, w.outputs)) {
      return false;
    }
    double share = nonZeroShare(kernels, in, inAt, w.inputs, rows, w.inputs, w.outputs, list);
    return Strips.cost(lanes, rows, w.inputs, w.outputs, share) < CLEAR_GAIN;
  }

  /** {@link #forward} for one row, without its zeros. Returns how many of its inputs counted. */
  public int forwardRow(Weights w, float[] in, int inAt, float floor, float[] out, int outAt) {
    int count = kernels.listNonZeros(in, inAt, w.inputs, list);
    forwardListed(w, in, inAt, list, count, floor, out, outAt);
    return count;
  }

  private void forwardDense(Weights w, float[] in, int inAt, int rows, float floor, float[] out) {
    // The last panel goes first, so that the first mends its junk.
    boolean cached = w.inputs <= CACHED_WEIGHTS / w.panelWidth;
    int end = cached ? kernels.multiplyPairs(w, in, inAt, rows, floor, out) : w.outputs;
    boolean stages = StagedProduct.pays(kernels, rows, w.inputs, w.outputs);
    if (rows >= LEAST_JOINED_ROWS && PaddedPanel.joins(kernels, w.inputs, w.outputs)) {
      end = padded().forwardJoined(w, in, inAt, rows, floor, out);
    }
    forwardPanels(w, stages ? w.outputs & -w.panelWidth : 0, end, in, inAt, rows, floor, out);
    if (stages) {
      staged().forward(w, in, inAt, rows, floor, out);
    }
  }

  /** Does the outputs from {@code first}, which begins a panel or is the end, up to {@code end}. */
  private void forwardPanels(
      Weights w, int first, int end, float[] in, int inAt, int rows, float floor, float[] out) {
    for (int column = (end - 1) & -w.panelWidth; column >= first; column -= w.panelWidth) {
      int width = w.widthAt(column);
      // Junk would spoil the partial sums of a ragged panel, so that one is done in one go.
      // With few registers, only the tiles that start from a bias are fast.
      boolean atOnce = width < w.panelWidth || kernels.hasFewRegisters();
      int step = atOnce ? w.inputs : evenPart(w.inputs, CACHED_WEIGHTS / width);
      boolean pads =
          width > kernels.lanes()
              && width < w.panelWidth
              && rows >= LEAST_PADDED_ROWS
              && PaddedPanel.suits(kernels, w.inputs, w.outputs);
      for (int k = 0; k < w.inputs; k += step) {
        int depth = Math.min(step, w.inputs - k);
        kernels.multiply(
            in,
            inAt + k,
            w.inputs,
            rows,
            depth,
            pads ? padded().of(w) : w.values,
            pads ? PaddedPanel.WEIGHTS_AT : w.panelAt(column) + k * width,
            pads ? w.panelWidth : width,
            k == 0 ? w.values : out,
            column,
            k == 0 ? 0 : w.outputs,
            k + depth == w.inputs ? floor : NO_FLOOR,
            out,
            column,
            w.outputs);
      }
    }
  }

  /** {@link #forward} for one row whose values are zero unless listed. */
  public void forwardListed(
      Weights w,
      float[] in,
      int inAt,
      int[] listed,
      int count,
      float floor,
      float[] out,
      int outAt) {
    kernels.multiplyListed(
        in,
        inAt,
        listed,
        count,
        w.values,
        w.panelAt(0),
        w.panelWidth,
        w.inputs * w.panelWidth,
        w.widthAt(w.lastColumn()),
        w.outputs,
        w.values,
        0,
        floor,
        out,
        outAt);
  }

  /**
   * The share of A, rows × columns, that is not zero. It is judged by as many rows as cost little
   * beside a product of that width.
   */
  static double nonZeroShare(
      Kernels kernels,
      float[] a,
      int aAt,
      int aStride,
      int rows,
      int columns,
      int width,
      int[] list) {
    int samples = (int) Math.min(Math.min(12, 1 + rows / 4), 1 + (long) rows * width / 2048);
    double found = 0;
    for (int i = 0; i < samples; i++) {
      found +=
          kernels.listNonZeros(
              a, aAt + (2 * i + 1) * rows / (2 * samples) * aStride, columns, list);
      if (i == 0 && found == columns) {
        return 1;
      }
    }
    return found / samples / columns;
  }

  private SparseProduct sparse() {
    if (sparse == null) {
      sparse = new SparseProduct(mostRows, mostInputs);
    }
    return sparse;
  }

  PaddedPanel padded() {
    if (padded == null) {
      padded = new PaddedPanel(mostInputs, kernels.panelWidth());
    }
    return padded;
  }

  private StagedProduct staged() {
    if (staged == null) {
      staged = new StagedProduct();
    }
    return staged;
  }

  /** The size of the fewest equal parts of {@code total} that are no larger than {@code most}. */
  public static int evenPart(int total, int most) {
    return total <= most ? total : (total - 1) / ((total - 1) / most + 1) + 1;
  }

  /** The least multiple of {@code unit} that is at least {@code value}. */
  public static int roundUp(int value, int unit) {
    return (value + unit - 1) / unit * unit;
  }
}
