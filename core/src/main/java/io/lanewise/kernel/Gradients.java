package io.lanewise.kernel;

import static io.lanewise.kernel.Products.EVERY;
import static io.lanewise.kernel.ScalarKernels.fma;

import java.util.Arrays;

/** The input gradient of a layer, and the fused step of one row. It owns scratch: one a thread. */
public final class Gradients {
  private final Kernels kernels;
  private final int[] list;

  /** For layers of up to {@code mostInputs} inputs. */
  public Gradients(Kernels kernels, int mostInputs) {
    this.kernels = kernels;
    list = new int[mostInputs + Kernels.SLACK];
  }

  /** Fills {@code transposed}, whose forward product is then the input gradient δ·W. */
  public void transpose(Weights w, Weights transposed) {
    for (int column = 0; column < w.outputs; column += w.panelWidth) {
      int width = w.widthAt(column);
      for (int input = 0; input < w.inputs; input += w.panelWidth) {
        int inputs = transposed.widthAt(input);
        int from = w.panelAt(column) + input * width;
        int to = transposed.panelAt(input) + column * inputs;
        if (Math.min(inputs, width) < kernels.lanes()) {
          ScalarKernels.copyTransposed(
              w.values, from, width, inputs, width, transposed.values, to, inputs);
        } else {
          kernels.transpose(w.values, from, width, inputs, width, transposed.values, to, inputs);
        }
      }
    }
  }

  /** Whether so many rows repay {@link #transpose}; if not, use {@link #inputGradient}. */
  public boolean repaysTransposing(Weights w, int rows) {
    return rows > 1 || (kernels.lanes() > 1 && Math.min(w.inputs, w.outputs) >= kernels.lanes());
  }

  /** out = δ·W for one row, read from the weights as they lie, four chains at a time. */
  public void inputGradient(Weights w, float[] deltas, float[] out) {
    if (w.outputs == 1) {
      kernels.times(w.values, w.panelAt(0), deltas[0], out, w.inputs);
      return;
    }
    float[] values = w.values;
    Arrays.fill(out, 0, w.inputs, 0f);
    for (int column = 0; column < w.outputs; column += w.panelWidth) {
      int width = w.widthAt(column);
      for (int k = 0; k < w.inputs; k += 4) {
        int row0 = w.panelAt(column) + k * width;
        int row1 = row0 + Math.min(1, w.inputs - 1 - k) * width;
        int row2 = row0 + Math.min(2, w.inputs - 1 - k) * width;
        int row3 = row0 + Math.min(3, w.inputs - 1 - k) * width;
        float sum0 = out[k];
        float sum1 = out[k + 1];
        float sum2 = out[k + 2];
        float sum3 = out[k + 3];
        for (int j = 0; j < width; j++) {
          float delta = deltas[column + j];
          sum0 = fma(delta, values[row0 + j], sum0);
          sum1 = fma(delta, values[row1 + j], sum1);
          sum2 = fma(delta, values[row2 + j], sum2);
          sum3 = fma(delta, values[row3 + j], sum3);
        }
        out[k] = sum0;
        out[k + 1] = sum1;
        out[k + 2] = sum2;
        out[k + 3] = sum3;
      }
    }
  }

  /**
   * The plain rule for one row in a single pass, W ← W − rate·δᵀ·in, skipping zero inputs. {@code
   * scratch} is a {@link Slice#buffer}.
   */
  public void stepOneRow(Weights w, float[] in, float[] deltas, float rate, float[] scratch) {
    kernels.sgd(deltas, w.values, 0, rate, w.outputs);
    if (w.outputs == 1) {
      kernels.scaledSgd(in, deltas[0], w.values, w.panelAt(0), rate, w.inputs);
      return;
    }
    boolean scan = w.inputs > 64;
    int count = scan ? kernels.listNonZeros(in, 0, w.inputs, list) : w.inputs;
    for (int column = 0; column < w.outputs; column += w.panelWidth) {
      int width = w.widthAt(column);
      int at = w.panelAt(column);
      if ((width & (kernels.lanes() - 1)) == 0) {
        kernels.subtractOuter(
            in, scan ? list : EVERY, count, deltas, column, rate, w.values, at, width);
        continue;
      }
      // Whole vectors would spill into the next row of a ragged panel, so it is updated flat.
      for (int k = 0; k < w.inputs; k += Slice.ROWS) {
        int inputs = Math.min(Slice.ROWS, w.inputs - k);
        kernels.multiplyTransposed(in, k, 0, inputs, 1, deltas, column, 0, width, scratch);
        kernels.sgd(scratch, w.values, at + k * width, rate, inputs * width);
      }
    }
  }
}
