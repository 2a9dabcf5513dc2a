package io.lanewise.cli;

import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.Predictor;

/** Runs a network over a stream of unknown length, moving to vector code once that pays. */
final class Inference {
  private final Network network;
  private final BackendOption backend;
  private Predictor predictor;
  private float[] outputs = {};
  private double flops;

  /** Counts {@code flopsSoFar}, the work that this JVM has already done, as part of the job. */
  Inference(Network network, BackendOption backend, double flopsSoFar) {
    this.network = network;
    this.backend = backend;
    this.flops = flopsSoFar;
    this.predictor = network.predictor(backend.forJob(flops));
  }

  /** The outputs of the rows, in an array that the next call reuses. */
  float[] run(float[] inputs, int offset, int rows) {
    flops += 2.0 * (double) network.parameters() * rows;
    if (backend.forJob(flops) != used()) {
      predictor = network.predictor(backend.forJob(flops));
    }
    int length = Math.multiplyExact(rows, network.outputs());
    if (outputs.length < length) {
      outputs = new float[length];
    }
    predictor.predict(inputs, offset, outputs, 0, rows);
    return outputs;
  }

  Backend used() {
    return predictor.backend();
  }
}
