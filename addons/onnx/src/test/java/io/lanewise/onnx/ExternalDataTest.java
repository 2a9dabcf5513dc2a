package io.lanewise.onnx;

import static io.lanewise.onnx.RefusalTest.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ExternalDataTest {
  @TempDir Path outside;
  private Path folder;

  @BeforeEach
  void writeWeights() throws IOException {
    folder = Files.createDirectories(outside.resolve("model/data")).getParent();
    ByteBuffer weights = ByteBuffer.allocate(12).order(ByteOrder.LITTLE_ENDIAN);
    weights.putFloat(9).putFloat(2).putFloat(3);
    Files.write(folder.resolve("data/w.bin"), weights.array());
    Files.write(outside.resolve("w.bin"), weights.array());
  }

  @Test
  void weightsAreReadFromTheirOffset() throws IOException {
    float[] y = Onnx.read(model("data/w.bin", 4)).network().predict(new float[] {1});
    assertArrayEquals(new float[] {2, 3}, y);
  }

  @Test
  void anAbsentOrShortFileIsNamed() {
    assertRefused(() -> Onnx.read(model("gone.bin", 0)), "'gone.bin' is missing");
    assertRefused(() -> Onnx.read(model("data/w.bin", 8)), "'data/w.bin' has 12 bytes");
    assertRefused(() -> Onnx.read(model("data", 0)), "not a regular file");
    assertRefused(() -> Sketch.read(Files.readAllBytes(model("data/w.bin", 0))), "from its path");
  }

  @Test
  void aPathOutOfTheFolderIsRefused() {
    for (String path : new String[] {"../w.bin", "data/../../w.bin", outside + "/w.bin"}) {
      assertRefused(() -> Onnx.read(model(path, 0)), path, "inside the model's folder");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aLinkOutOfTheFolderIsRefused() throws IOException {
    Files.createSymbolicLink(folder.resolve("w.bin"), outside.resolve("w.bin"));
    Files.createSymbolicLink(folder.resolve("up"), outside);
    assertRefused(() -> Onnx.read(model("w.bin", 0)), "leads outside");
    assertRefused(() -> Onnx.read(model("up/w.bin", 0)), "leads outside");
  }

  private Path model(String location, int offset) throws IOException {
    MessageWriter weights =
        GraphWriter.tensor(Type.FLOAT, 1, 2)
            .integer(Schema.TENSOR_IS_EXTERNAL, 1)
            .child(Schema.TENSOR_EXTERNAL, GraphWriter.entry("location", location))
            .child(Schema.TENSOR_EXTERNAL, GraphWriter.entry("offset", Integer.toString(offset)));
    Sketch sketch = new Sketch();
    sketch.aliases.put("w", sketch.graph.initializer(weights));
    return Files.write(folder.resolve("model.onnx"), sketch.finish("x:N,1; MatMul x w"));
  }
}
