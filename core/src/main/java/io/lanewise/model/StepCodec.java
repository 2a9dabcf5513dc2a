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
  private static final int APPLY = 3;
  private static final int COLUMNS = 4;
  private static final int REDUCE = 5;
  private static final int NORMALIZE = 6;
  private static final int LOOKUP = 7;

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
    } else if (step instanceof Step.Apply apply) {
      out.writeInt(APPLY);
      out.writeString(apply.formula().name());
      out.writeInt(apply.width());
      out.writeInts(apply.operands());
      out.writeFloats(apply.constants());
    } else if (step instanceof Step.Columns columns) {
      out.writeInt(COLUMNS);
      out.writeInts(columns.sources());
      out.writeInts(columns.columns());
    } else if (step instanceof Step.Reduce reduce) {
      out.writeInt(REDUCE);
      out.writeInt(reduce.source());
      out.writeInt(reduce.width());
      out.writeString(reduce.reduction().name());
    } else if (step instanceof Step.Normalize normalize) {
      out.writeInt(NORMALIZE);
      out.writeInt(normalize.source());
      out.writeInt(normalize.width());
      out.writeInt(normalize.group());
      out.writeFloat(normalize.epsilon());
    } else {
      Step.Lookup lookup = (Step.Lookup) step;
      out.writeInt(LOOKUP);
      out.writeInt(lookup.source());
      out.writeInt(lookup.width());
      out.writeInt(lookup.entries());
      out.writeFloats(lookup.table());
    }
  }

  private static Step readStep(BlockInput in) throws IOException {
    int kind = in.readInt();
    return switch (kind) {
      case DENSE -> Step.Dense.of(in.readInt(), in.readFloats(), in.readFloats(), activation(in));
      case ACTIVATE -> new Step.Activate(in.readInt(), in.readInt(), activation(in));
      case APPLY ->
          new Step.Apply(
              Step.Formula.valueOf(in.readString()), in.readInt(), in.readInts(), in.readFloats());
      case COLUMNS -> new Step.Columns(in.readInts(), in.readInts());
      case REDUCE ->
          new Step.Reduce(in.readInt(), in.readInt(), Step.Reduction.valueOf(in.readString()));
      case NORMALIZE ->
          new Step.Normalize(in.readInt(), in.readInt(), in.readInt(), in.readFloat());
      case LOOKUP -> Step.Lookup.of(in.readInt(), in.readInt(), in.readInt(), in.readFloats());
      default -> throw in.damaged("a step is of the unknown kind " + kind);
    };
  }

  private static Activation activation(BlockInput in) throws IOException {
    return Activation.parse(in.readString());
  }
}
