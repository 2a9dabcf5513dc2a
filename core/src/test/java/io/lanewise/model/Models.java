package io.lanewise.model;

import io.lanewise.Activation;
import io.lanewise.Network;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** Models and files for the tests. */
final class Models {
  private Models() {}

  /** Scores: a = 2·x + red, b = 1 + 3·green, where x = (size - 10) / 2. */
  static Model classifier() {
    Network network =
        Network.builder(3)
            .dense(new float[] {2, 1, 0, 0, 0, 3}, new float[] {0, 1}, Activation.SOFTMAX)
            .build();
    List<Feature> features =
        List.of(
            new Feature.Numeric("Größe cm", 10, 0.5, 12),
            new Feature.Categorical("colour", List.of("red", "grün"), 1));
    Encoding encoding =
        Encoding.of(features, new Target.Classes("kind", List.of("a", "b")))
            .withColumns(List.of("kind", "Größe cm", "colour"));
    return Model.of(network, encoding)
        .withRanges(List.of(new ColumnRange("x", 0, 3)), List.of(new ColumnRange("y", 1, 1)))
        .withProperties(Map.of("source", "test", "rate", "0.5"));
  }

  static Model wide(int width, long seed) {
    return Model.of(Network.builder(width).dense(width, Activation.TANH).seed(seed).build());
  }

  static byte[] bytes(Model model) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    model.save(out);
    return out.toByteArray();
  }

  static Model load(byte[] file) throws IOException {
    return Model.load(new ByteArrayInputStream(file));
  }

  /** A file of one block, built from the manual's description rather than by the writer. */
  static byte[] frame(int version, byte[] values) {
    ByteBuffer file = ByteBuffer.allocate(values.length + 28).order(ByteOrder.LITTLE_ENDIAN);
    file.put(new byte[] {(byte) 0x89, 'L', 'N', 'W', '\r', '\n', 0x1a, '\n'}).putInt(version);
    file.putInt(values.length).put(values);
    CRC32 checksum = new CRC32();
    checksum.update(file.array(), 0, file.position());
    file.putInt((int) checksum.getValue()).putInt(0);
    checksum.update(new byte[4]);
    return file.putInt((int) checksum.getValue()).array();
  }

  /** Starts a test class's main method in a JVM of its own with a heap of 64 MB. */
  static Process start(Class<?> main, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx64m", "-cp", System.getProperty("java.class.path")));
    // The JVM prints its own warnings, such as those of a shared /tmp, on standard output.
    command.addAll(List.of("-Xlog:disable", main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }
}
