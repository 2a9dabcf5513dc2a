package io.lanewise.model;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.spi.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The part of a model file that holds a network. */
final class StepCodec {
  private static final int DENSE = 1;
  private static final int ACTIVATE = 2;

  private StepCodec() {}

  static void write(Network network, BlockOutput out) throws IOException {
    List<Step> steps = network.steps();
    out.writeInt(network.inputs());
    out.writeInt(steps.size());
    for (Step step : steps) {
      writeStep(step, out);
    }
  }

  /** Leaves the checking of sizes and weights to the steps and the network. */
  static Network read(BlockInput in) throws IOException {
    int inputs = in.readInt();
    List<Step> steps = new ArrayList<>();
    for (int left = in.readCount(Integer.BYTES); left > 0; left--) {
      steps.add(readStep(in));
    }
    return Network.of(inputs, steps);
  }

  private static void writeStep(Step step, BlockOutput out) throws IOException {
    if (step instanceof Step.Dense dense) {
      out.writeInt(DENSE);
      out.writeInt(dense.source());
      out.writeFloats(dense.weights());
      out.writeFloats(dense.bias());
      out.writeString(dense.activation().toString());
    } else if (step instanceof Step.Activate activate) {
      out.writeInt(ACTIVATE);
      out.writeInt(activate.source());
      out.writeInt(activate.width());
      out.writeString(activate.activation().toString());
    } else {
      throw new AssertionError(step);
    }
  }

  private static Step readStep(BlockInput in) throws IOException {
    int kind = in.readInt();
    return switch (kind) {
      case DENSE -> Step.Dense.of(in.readInt(), in.readFloats(), in.readFloats(), activation(in));
      case ACTIVATE -> new Step.Activate(in.readInt(), in.readInt(), activation(in));
      default -> throw in.damaged("a step is of the unknown kind " + kind);
    };
  }

  private static Activation activation(BlockInput in) throws IOException {
    return Activation.parse(in.readString());
  }
}
