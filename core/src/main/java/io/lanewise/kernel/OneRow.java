package io.lanewise.kernel;

import static io.lanewise.kernel.Products.EVERY;
import static io.lanewise.kernel.ScalarKernels.fma;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The three products of one layer in online training. It owns scratch: one a thread. */
public final class OneRow {
  /** Up to this many inputs, looking for zeros costs more than it saves in both products. */
  private static final int MOST_UNSCANNED = 64;

  private final Kernels kernels;
  private final Weights w;
  private final Products products;
  private final int inputs;
  private final int outputs;
  private final int firstPanel;

  /** The inputs of the last forward product that count, and how many they are. */
  private final int[] list;

  private int count;
  private final int[] everyOutput;
  private final float[] scratch;

  /** Wᵀ. It gets each update too, which is quicker than transposing again. */
  private @Nullable Weights transposed;

  private boolean transposedIsCurrent;

  public OneRow(Kernels kernels, Weights w) {
    this.kernels = kernels;
    this.w = w;
    inputs = w.inputs;
    outputs = w.outputs;
    firstPanel = w.panelAt(0);
    products = new Products(kernels, outputs, 1);
    list = inputs > MOST_UNSCANNED ? new int[inputs + Kernels.SLACK] : EVERY;
    count = inputs;
    everyOutput = outputs <= EVERY.length ? EVERY : IntStream.range(0, outputs).toArray();
    int widest = Math.min(w.panelWidth, Math.max(inputs, outputs));
    scratch = Kernels.buffer((long) (Slice.ROWS + Kernels.SPARE_ROWS) * widest);
  }

  /** To be called when something else has changed the weights. */
  public void forgetWeights() {
    transposedIsCurrent = false;
  }

  /** As {@link Products#forward}, except in rounding if there is one output. */
  public void forward(float[] in, float floor, float[] out) {
    if (outputs == 1) {
      float sum = unorderedSum(in);
      out[0] = sum < floor ? floor : sum;
      return;
    }
    if (inputs <= MOST_UNSCANNED) {
      kernels.multiplyRow(w, in, 0, floor, out);
      return;
    }
    count = kernels.listNonZeros(in, 0, inputs, list);
    products.forwardListed(w, in, 0, list, count, floor, out, 0);
  }

  /** out = δ·W. */
  public void backward(float[] deltas, float[] out) {
    if (outputs == 1) {
      kernels.times(w.values, firstPanel, deltas[0], out, inputs);
      return;
    }
    if (transposed == null) {
      transposed = w.blankTransposed();
    }
    if (!transposedIsCurrent) {
      w.transposeInto(transposed, kernels);
      transposedIsCurrent = true;
    }
    products.forward(transposed, deltas, 0, 1, Products.NO_FLOOR, out);
  }

  /** W ← W − rate·δᵀ·in in a single pass, for the row of the last forward product. */
  public void update(float[] in, float[] deltas, float rate) {
    if (outputs == 1) {
      w.values[0] = fma(deltas[0], -rate, w.values[0]);
      kernels.scaledSgd(in, deltas[0], w.values, firstPanel, rate, inputs);
      return;
    }
    kernels.sgd(deltas, w.values, 0, rate, outputs);
    subtractOuter(w, in, list, count, deltas, rate);
    if (transposed != null && transposedIsCurrent) {
      subtractOuter(transposed, deltas, everyOutput, outputs, in, rate);
    }
  }

  /** M ← M − rate·aᵀ·d, where a is zero unless listed. */
  private void subtractOuter(
      Weights m, float[] a, int[] listed, int length, float[] d, float rate) {
    for (int column = 0; column < m.outputs; column += m.panelWidth) {
      int width = m.widthAt(column);
      int at = m.panelAt(column);
      if ((width & (kernels.lanes() - 1)) == 0) {
        kernels.subtractOuter(a, listed, length, d, column, rate, m.values, at, width);
        continue;
      }
      // Whole vectors would spill into the next row of a ragged panel, so it is updated flat.
      for (int k = 0; k < m.inputs; k += Slice.ROWS) {
        int rows = Math.min(Slice.ROWS, m.inputs - k);
        kernels.multiplyTransposed(a, k, 0, rows, 1, d, column, 0, width, scratch);
        kernels.sgd(scratch, m.values, at + k * width, rate, rows * width);
      }
    }
  }

  /** Four interleaved chains, since one waits on each FMA. Inference must keep to one. */
  private float unorderedSum(float[] in) {
    float[] values = w.values;
    int at = firstPanel;
    float sum0 = values[0];
    float sum1 = 0;
    float sum2 = 0;
    float sum3 = 0;
    int k = 0;
    for (; k < inputs - 3; k += 4) {
      sum0 = fma(in[k], values[at + k], sum0);
      sum1 = fma(in[k + 1], values[at + k + 1], sum1);
      sum2 = fma(in[k + 2], values[at + k + 2], sum2);
      sum3 = fma(in[k + 3], values[at + k + 3], sum3);
    }
    for (; k < inputs; k++) {
      sum0 = fma(in[k], values[at + k], sum0);
    }
    return (sum0 + sum1) + (sum2 + sum3);
  }
}
