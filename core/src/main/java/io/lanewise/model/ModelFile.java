package io.lanewise.model;

import io.lanewise.Network;
import io.lanewise.train.TrainingState;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The order of a model file's parts. The format is described in docs/model-format.md. */
final class ModelFile {
  private ModelFile() {}

  static boolean hasMagic(Path path) throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      return BlockInput.hasMagic(in);
    }
  }

  static void write(Model model, OutputStream stream) throws IOException {
    BlockOutput out = new BlockOutput(stream);
    StepCodec.write(model.network(), out);
    EncodingCodec.write(model.encoding(), out);
    out.writeInt(model.scores().from());
    out.writeInt(model.scores().width());
    out.writeBoolean(model.scores().probabilities());
    writeRanges(model.inputRanges(), out);
    writeRanges(model.outputRanges(), out);
    out.writeProperties(model.properties());
    TrainingState state = model.trainingState().orElse(null);
    out.writeBoolean(state != null);
    if (state != null) {
      StateCodec.write(state, model.network(), out);
    }
    out.finish();
  }

  static Model read(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      throw new ModelFormatException(path + " is a folder, not a model file");
    }
    // The size is the open file's, since a save may replace the path at any moment.
    try (SeekableByteChannel channel = Files.newByteChannel(path)) {
      long size = Files.isRegularFile(path) ? channel.size() : BlockInput.UNKNOWN_SIZE;
      return read(new BlockInput(Channels.newInputStream(channel), path.toString(), size));
    }
  }

  static Model read(InputStream stream) throws IOException {
    return read(new BlockInput(stream, "the stream", BlockInput.UNKNOWN_SIZE));
  }

  private static Model read(BlockInput in) throws IOException {
    try {
      Network network = StepCodec.read(in);
      Encoding encoding = EncodingCodec.read(in, network.inputs());
      Scores scores = new Scores(in.readInt(), in.readInt(), in.readBoolean());
      List<ColumnRange> inputs = readRanges(in);
      List<ColumnRange> outputs = readRanges(in);
      Map<String, String> properties = in.readProperties();
      TrainingState state = in.readBoolean() ? StateCodec.read(in, network) : null;
      in.finish();
      return new Model(network, encoding, scores, inputs, outputs, properties, state);
    } catch (IllegalArgumentException e) {
      throw in.damaged(String.valueOf(e.getMessage()));
    }
  }

  private static void writeRanges(List<ColumnRange> ranges, BlockOutput out) throws IOException {
    out.writeInt(ranges.size());
    for (ColumnRange range : ranges) {
      out.writeString(range.name());
      out.writeInt(range.from());
      out.writeInt(range.width());
    }
  }

  private static List<ColumnRange> readRanges(BlockInput in) throws IOException {
    List<ColumnRange> ranges = new ArrayList<>();
    for (int left = in.readCount(3 * Integer.BYTES); left > 0; left--) {
      ranges.add(new ColumnRange(in.readString(), in.readInt(), in.readInt()));
    }
    return ranges;
  }
}
