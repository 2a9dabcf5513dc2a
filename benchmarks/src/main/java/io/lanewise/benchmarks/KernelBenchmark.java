package io.lanewise.benchmarks;

import io.lanewise.Backend;
import io.lanewise.engine.WarmUp;
import io.lanewise.kernel.Band;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Products;
import io.lanewise.kernel.Selection;
import io.lanewise.kernel.Slice;
import io.lanewise.kernel.WeightGradient;
import io.lanewise.kernel.Weights;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The three products of one layer, on values with no zeros to skip. */
@State(Scope.Thread)
public class KernelBenchmark extends Defaults {
  /** INPUTS-OUTPUTS. */
  @Param("512-512")
  String workload;

  /** At most {@link WeightGradient#MOST_ROWS}. */
  @Param("256")
  int rows;

  @Param({"VECTOR", "SCALAR"})
  Backend backend;

  private Products products;
  private Kernels kernels;
  private Weights weights;
  private Weights transposed;
  private Band[] bands;
  private WeightGradient weightGradient;
  private float[] in;
  private float[] deltas;
  private float[] out;
  private float[] gradient;

  @Setup
  public void setUp() {
    Workload shape = Workload.parse(workload);
    int inputs = shape.inputs();
    int outputs = shape.outputs();
    int widest = Math.max(inputs, outputs);
    kernels = Selection.kernels(backend == Backend.VECTOR);
    products = new Products(kernels, widest, rows);

    weights = new Weights(inputs, outputs, kernels.panelWidth());
    weights.pack(Rows.normal(inputs * outputs), 0, Rows.normal(outputs), 0);
    transposed = weights.blankTransposed();
    bands = Band.of(weights, kernels).toArray(Band[]::new);
    in = Rows.normal(rows * inputs + Kernels.SLACK);
    deltas = Rows.normal(rows * outputs + Kernels.SLACK);
    out = Kernels.buffer((long) rows * widest);
    gradient = Slice.buffer(kernels);
    weightGradient = new WeightGradient(kernels, gradient);
    if (backend == Backend.VECTOR) {
      Garbage unused = new Garbage();
      WarmUp.repeat(
          () -> {
            inputGradient(unused);
            weightGradient(unused);
          },
          true);
    }
  }

  @Benchmark
  public float[] forward(Garbage garbage) {
    products.forward(weights, in, 0, rows, Products.NO_FLOOR, out);
    return out;
  }

  /** With the transposition, which a training step pays too. */
  @Benchmark
  public float[] inputGradient(Garbage garbage) {
    weights.transposeInto(transposed, kernels);
    products.forward(transposed, deltas, 0, rows, Products.NO_FLOOR, out);
    return out;
  }

  /** Slice by slice into one small buffer, as a training step computes it. */
  @Benchmark
  public float[] weightGradient(Garbage garbage) {
    weightGradient.forgetRows();
    for (Band band : bands) {
      weightGradient.begin(weights, band, in, deltas, rows);
      for (int i = 0; i < band.slices().size(); i++) {
        weightGradient.sum(weights, band.slices().get(i), in, deltas, rows);
      }
    }
    return gradient;
  }
}
