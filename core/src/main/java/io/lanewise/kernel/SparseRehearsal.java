package io.lanewise.kernel;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs the tiles of {@link SparseProduct} for the JIT to compile, since made-up rows cannot be
 * relied on to leave enough zeros in a hidden layer.
 */
public final class SparseRehearsal implements Runnable {
  private static final int ROWS = 16;
  private static final int INPUTS = 100;

  private final List<Runnable> products;

  /** For products with so many outputs. It does nothing on the scalar back end. */
  public SparseRehearsal(Kernels kernels, IntStream widths) {
    products =
        widths
            .filter(width -> Strips.mayPay(kernels.lanes(), SparseProduct.MOST_ROWS, INPUTS, width))
            .map(width -> Strips.narrowestLike(kernels.lanes(), width))
            .distinct()
            .mapToObj(width -> product(new Weights(INPUTS, width, kernels.panelWidth())))
            .toList();
  }

  @Override
  public void run() {
    for (int i = 0; i < products.size(); i++) {
      products.get(i).run();
    }
  }

  private static Runnable product(Weights w) {
    float[] in = new float[ROWS * INPUTS];
    // The first row stays empty.
    for (int i = INPUTS; i < in.length; i += 3) {
      in[i] = 1;
    }
    float[] out = Kernels.buffer((long) ROWS * w.outputs);
    SparseProduct product = new SparseProduct(ROWS, INPUTS);
    return () -> {
      product.realign();
      product.forward(w, in, 0, ROWS, 0, out);
    };
  }
}
