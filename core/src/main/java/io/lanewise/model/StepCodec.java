package io.lanewise.model;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.engine.PackedDense;
import io.lanewise.engine.Plan;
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

  /** A layer's weights pass through a buffer of this many rows, which stays in cache. */
  private static final int STRIP = 32;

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
      steps.add(readStep(in, inputs, steps));
    }
    return Network.of(inputs, steps);
  }

  @SuppressWarnings("IfChainToSwitch") // Linking a switch on types would slow a short command.
  private static void writeStep(Step step, BlockOutput out) throws IOException {
    if (step instanceof Step.Dense dense) {
      out.writeInt(DENSE);
      out.writeInt(dense.source());
      writeWeights(dense, out);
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

  private static void writeWeights(Step.Dense layer, BlockOutput out) throws IOException {
    out.writeInt(layer.inputs() * layer.width());
    float[] strip = new float[Math.min(STRIP, layer.width()) * layer.inputs()];
    for (int row = 0, rows; row < layer.width(); row += rows) {
      rows = Math.min(STRIP, layer.width() - row);
      layer.copyWeights(row, rows, strip);
      out.writeFloats(strip, rows * layer.inputs());
    }
  }

  private static Step readStep(BlockInput in, int inputs, List<Step> earlier) throws IOException {
    int kind = in.readInt();
    return switch (kind) {
      case DENSE -> readDense(in, inputs, earlier);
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

  private static Step readDense(BlockInput in, int networkInputs, List<Step> earlier)
      throws IOException {
    String name = "step " + earlier.size();
    int source = in.readInt();
    if (source < 0 || source > earlier.size()) {
      throw in.damaged(name + " reads value " + source + ", which does not exist");
    }
    int inputs = source == 0 ? networkInputs : earlier.get(source - 1).width();
    int count = in.readCount(Float.BYTES);
    if (inputs < 1 || count % inputs != 0) {
      throw in.damaged(name + " has " + count + " weights for " + inputs + " inputs");
    }
    int outputs = Plan.requireWidth(name, count / inputs);
    PackedDense.Packer packer = new PackedDense.Packer(name, inputs, outputs);
    float[] strip = new float[Math.min(STRIP, outputs) * inputs];
    for (int row = 0, rows; row < outputs; row += rows) {
      rows = Math.min(STRIP, outputs - row);
      in.readFloats(strip, rows * inputs);
      packer.add(strip, rows);
    }
    return packer.finish(source, in.readFloats(), activation(in));
  }

  private static Activation activation(BlockInput in) throws IOException {
    return Activation.parse(in.readString());
  }
}
