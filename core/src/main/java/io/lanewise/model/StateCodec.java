package io.lanewise.model;

import io.lanewise.Network;
import io.lanewise.train.TrainingState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The part of a checkpoint that holds the trainer's state. */
final class StateCodec {
  private StateCodec() {}

  static void write(TrainingState state, Network model, BlockOutput out) throws IOException {
    out.writeProperties(state.properties());
    List<Network> written = new ArrayList<>(List.of(model));
    writeNetwork(state.latest(), written, out);
    out.writeBoolean(state.best().isPresent());
    if (state.best().isPresent()) {
      writeNetwork(state.best().get(), written, out);
    }
    float[][] moments = state.moments();
    out.writeInt(moments.length);
    for (float[] moment : moments) {
      out.writeFloats(moment);
    }
  }

  static TrainingState read(BlockInput in, Network model) throws IOException {
    Map<String, String> properties = in.readProperties();
    List<Network> read = new ArrayList<>(List.of(model));
    Network latest = readNetwork(in, read);
    Network best = in.readBoolean() ? readNetwork(in, read) : null;
    List<float[]> moments = new ArrayList<>();
    for (int left = in.readCount(Integer.BYTES); left > 0; left--) {
      moments.add(in.readFloats());
    }
    return TrainingState.of(properties, latest, best, moments.toArray(new float[0][]));
  }

  // The model's, the latest and the best network are often the same one, which is stored once.
  private static void writeNetwork(Network network, List<Network> written, BlockOutput out)
      throws IOException {
    int index = written.indexOf(network);
    out.writeInt(index);
    if (index < 0) {
      StepCodec.write(network, out);
      written.add(network);
    }
  }

  private static Network readNetwork(BlockInput in, List<Network> read) throws IOException {
    int index = in.readInt();
    if (index < -1 || index >= read.size()) {
      throw in.damaged("it refers to network " + index + " of " + read.size());
    }
    if (index >= 0) {
      return read.get(index);
    }
    Network network = StepCodec.read(in);
    read.add(network);
    return network;
  }
}
