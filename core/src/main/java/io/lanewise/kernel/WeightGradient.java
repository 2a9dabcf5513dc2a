package io.lanewise.kernel;

import static io.lanewise.kernel.Products.EVERY;
import static io.lanewise.kernel.Products.NO_FLOOR;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** ∂E/∂W = δᵀ·in and ∂E/∂b = Σ δ, a slice at a time. It owns scratch: one a thread. */
public final class WeightGradient {
  /** The most rows that are summed at once. */
  public static final int MOST_ROWS = 512;

  /** Transposing a gradient takes as long as adding so many rows to it. */
  private static final int TURNING_COST = 14;

  static final float[] ZEROS = Kernels.buffer(Slice.FLOATS);
  private static final float[] ONES = new float[MOST_ROWS];

  static {
    Arrays.fill(ONES, 1);
  }

  private final Kernels kernels;
  private final float[] gradient;
  private final float[] turned =
      Kernels.buffer(2 * Kernels.SLACK * (2 * Kernels.SLACK + Kernels.SPARE_ROWS));
  private final int[] list = new int[SparseProduct.MOST_ROWS + Kernels.SLACK];
  private @Nullable SparseProduct sparse;

  /** The layer and the first of the inputs that {@link #sparse} has taken, or −1. */
  private @Nullable Weights takenLayer;

  private int takenInput = -1;

  /** The band at hand, if {@link #sparse} has summed it. */
  private @Nullable Band summed;

  /** Slices go to {@code gradient}, a {@link Slice#buffer}. */
  public WeightGradient(Kernels kernels, float[] gradient) {
    this.kernels = kernels;
    this.gradient = gradient;
  }

  /** To be called whenever the rows have changed. */
  public void forgetRows() {
    takenInput = -1;
  }

  /** To be called before the slices of a band. */
  @SuppressWarnings("ReferenceEquality")
  public void begin(Weights w, Band band, float[] in, float[] deltas, int rows) {
    summed = null;
    int first = band.firstInput();
    if (!Strips.mayPay(kernels.lanes(), band.inputs(), rows, band.width())) {
      return;
    }
    if (sparse == null) {
      sparse = new SparseProduct(SparseProduct.MOST_ROWS, MOST_ROWS);
    }
    if (takenInput != first || takenLayer != w) {
      double share =
          Products.nonZeroShare(
              kernels, in, first, w.inputs, rows, band.inputs(), band.width(), list);
      if (Strips.cost(kernels.lanes(), band.inputs(), rows, band.width(), share) >= 1) {
        return;
      }
      sparse.takeInputs(w, band, in, rows);
      takenLayer = w;
      takenInput = first;
    }
    sparse.weightGradient(w, band, deltas, rows);
    summed = band;
  }

  /** Sums one slice over the rows. */
  public void sum(Weights w, Slice slice, float[] in, float[] deltas, int rows) {
    if (slice.firstInput() < 0) {
      sumRows(ONES, rows, deltas, slice.column(), w.outputs, slice.width());
    } else if (sparse != null && summed != null) {
      sparse.copyGradient(summed, slice, gradient);
    } else if (w.outputs == 1) {
      // Lanes run across the inputs instead.
      sumRows(deltas, rows, in, slice.firstInput(), w.inputs, slice.inputs());
    } else if (turningPays(slice, rows)) {
      sumTurned(w, slice, in, deltas, rows);
    } else {
      kernels.multiplyTransposed(
          in,
          slice.firstInput(),
          w.inputs,
          slice.inputs(),
          rows,
          deltas,
          slice.column(),
          w.outputs,
          slice.width(),
          gradient);
    }
  }

  /** Whether lanes across the inputs would save enough FMAs to repay a transposition. */
  private boolean turningPays(Slice slice, int rows) {
    int lanes = kernels.lanes();
    int wholeWidth = Products.roundUp(slice.width(), lanes);
    int wholeInputs = Products.roundUp(slice.inputs(), lanes);
    int tileRows = Math.max(lanes / 2, Products.roundUp(slice.width(), 4));
    int saved = slice.inputs() * wholeWidth - wholeInputs * tileRows;
    return saved * rows >= TURNING_COST * wholeInputs * wholeWidth;
  }

  /** Sums with lanes across the inputs, a panel of them at a time. */
  private void sumTurned(Weights w, Slice slice, float[] in, float[] deltas, int rows) {
    int width = slice.width();
    for (int done = 0; done < slice.inputs(); done += w.panelWidth) {
      int count = Math.min(w.panelWidth, slice.inputs() - done);
      int input = slice.firstInput() + done;
      kernels.multiplyTransposed(
          deltas, slice.column(), w.outputs, width, rows, in, input, w.inputs, count, turned);
      kernels.transpose(turned, 0, count, width, count, gradient, done * width, width);
    }
  }

  /** gradient = Σ factors[r]·B[r] */
  private void sumRows(float[] factors, int rows, float[] b, int bAt, int bStride, int width) {
    int panel = kernels.panelWidth();
    kernels.multiplyListed(
        factors, 0, EVERY, rows, b, bAt, bStride, panel, bStride, width, ZEROS, 0, NO_FLOOR,
        gradient, 0);
  }
}
