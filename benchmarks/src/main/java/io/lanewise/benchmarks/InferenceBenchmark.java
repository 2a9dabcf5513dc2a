package io.lanewise.benchmarks;

import io.lanewise.Backend;
import io.lanewise.Predictor;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One call of {@link Predictor#predict}. */
@State(Scope.Thread)
public class InferenceBenchmark extends Defaults {
  /** A name, a shape such as {@code 20-50-1:tanh}, or an ONNX file. */
  @Param({"tiny", "sigmoid", "ranker", "image", "policy", "wide"})
  String workload;

  @Param({"1", "32", "1024"})
  int rows;

  @Param({"VECTOR", "SCALAR"})
  Backend backend;

  @Param("1")
  int threads;

  private Batches batches;
  private Predictor predictor;
  private float[] out;

  @Setup
  public void setUp() throws IOException {
    batches = Subject.of(workload).batches(rows);
    predictor = batches.network.predictor(backend, threads);
    predictor.warmUp();
    out = new float[rows * batches.network.outputs()];
  }

  /** Afterwards, since running the reference would change what the JIT makes of shared code. */
  @TearDown
  public void check() {
    predictor.predict(batches.values, 0, out, 0, rows);
    batches.check("Lanewise", out);
  }

  @Benchmark
  public float[] predict(Garbage garbage) {
    predictor.predict(batches.values, batches.offset(batches.next()), out, 0, rows);
    return out;
  }
}
