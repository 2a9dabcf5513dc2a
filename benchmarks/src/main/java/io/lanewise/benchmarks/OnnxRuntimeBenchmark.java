package io.lanewise.benchmarks;

import ai.onnxruntime.OrtException;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One call of ONNX Runtime, on the weights and rows of {@link InferenceBenchmark}. */
@State(Scope.Thread)
public class OnnxRuntimeBenchmark extends Defaults {
  /**
   * With thousands of tensors their headers would miss the cache and add a fifth to a small call.
   * Its speed does not depend on the values, so fewer rows only help it.
   */
  private static final int MOST_TENSORS = 64;

  @Param({"tiny", "sigmoid", "ranker", "image", "policy", "wide"})
  String workload;

  @Param({"1", "32", "1024"})
  int rows;

  private OnnxRuntimePeer peer;

  @Setup
  public void setUp() throws IOException, OrtException {
    Subject subject = Subject.of(workload);
    Batches batches = subject.batches(rows);
    peer = new OnnxRuntimePeer(subject, batches);
    peer.prepare(Math.min(batches.count, MOST_TENSORS));
  }

  @Benchmark
  public void run() throws OrtException {
    peer.run();
  }

  @TearDown
  public void tearDown() throws OrtException {
    peer.close();
  }
}
