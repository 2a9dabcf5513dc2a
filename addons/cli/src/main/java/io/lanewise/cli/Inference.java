package io.lanewise.cli;

import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.Predictor;
import io.lanewise.data.Rows;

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

  /** The outputs of some of the rows, in an array that the next call reuses. */
  float[] run(Rows source, int first, int rows) {
    // Sparse rows spare the first layer most of its work.
    double spared =
        network.isChain() ? (1 - source.density()) * network.inputs() * network.width(0) : 0;
    flops += 2 * ((double) network.parameters() - spared) * rows;
    if (backend.forJob(flops) != used()) {
      predictor = network.predictor(backend.forJob(flops));
    }
    int length = Math.multiplyExact(rows, network.outputs());
    if (outputs.length < length) {
      outputs = new float[length];
    }
    source.predict(predictor, first, rows, outputs, network.outputs());
    return outputs;
  }

  Backend used() {
    return predictor.backend();
  }
}
