package io.lanewise;

import io.lanewise.engine.Plan;
import io.lanewise.engine.WarmUp;
import io.lanewise.kernel.Selection;
import java.util.Arrays;

/**
 * Calls on made-up rows, for the JIT to compile. It leaves out branches that it has not seen taken,
 * so the calls vary as real ones do.
 */
final class Rehearsal implements Runnable {
  /** Batch sizes that between them reach every tile, and each way of choosing one. */
  private static final int[] BATCHES = {1, 1, 1, 2, 3, 5, 7, 9, 13, 16, 18, 31, 32, 33};

  /** The fewest rows that always go as a block. */
  private static final int FEW = 3;

  private final Predictor predictor;
  private final int mostRows;
  private final float[] dense;
  private final float[] sparse;
  private final float[] out;

  static void warmUp(Plan plan, Backend backend) {
    WarmUp.compileKernels(plan.drill(Selection.kernels(backend == Backend.VECTOR)));
    // On one thread, because handing work to another allocates, which would look cold.
    WarmUp.repeat(new Rehearsal(new Predictor(plan, backend, 1, null), plan), true);
  }

  private Rehearsal(Predictor predictor, Plan plan) {
    this.predictor = predictor;
    mostRows = Math.min(33, plan.blockRows());
    dense = new float[mostRows * plan.inputs()];
    sparse = new float[FEW * plan.inputs()];
    out = new float[Math.max(FEW, mostRows) * plan.outputs()];
    Arrays.fill(dense, 1);
    for (int i = 0; i < sparse.length; i += 7) {
      sparse[i] = 1;
    }
    try {
      predictor.predict(dense, 0, out, 0, 1);
      predictor.predict(sparse, 0, out, 0, FEW);
    } catch (IllegalArgumentException noSuchEntry) {
      // Every embedding takes NaN.
      Arrays.fill(dense, Float.NaN);
      Arrays.fill(sparse, Float.NaN);
    }
  }

  @Override
  public void run() {
    predictor.predict(sparse, 0, out, 0, FEW);
    for (int rows : BATCHES) {
      predictor.predict(dense, 0, out, 0, Math.min(rows, mostRows));
    }
  }
}
