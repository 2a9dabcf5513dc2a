package io.lanewise.benchmarks;

import ai.onnxruntime.OrtException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Lanewise and ONNX Runtime in one fork, taking an iteration each in turn. A shared core can lose
 * 40% of its speed for seconds on end, which would hit one engine's fork and spare the other's.
 * JMH's own score mixes the two; {@link Harness#race} takes them apart.
 */
@State(Scope.Thread)
public class RaceBenchmark extends Defaults {
  private boolean peersTurn;

  @Benchmark
  public void byTurns(InferenceBenchmark ours, OnnxRuntimeBenchmark peer, Garbage garbage)
      throws OrtException {
    if (peersTurn) {
      peer.run();
    } else {
      ours.predict(garbage);
    }
  }

  @TearDown(Level.Iteration)
  public void changeSides() {
    peersTurn = !peersTurn;
  }
}
