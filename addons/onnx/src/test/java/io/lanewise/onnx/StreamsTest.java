package io.lanewise.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Model;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StreamsTest {
  @TempDir Path folder;

  @Test
  void aWrongExpectationChangesNoByte() throws IOException {
    byte[] bytes = new byte[200_000];
    new Random(1).nextBytes(bytes);
    for (int expected : new int[] {0, 1, 65_536, 199_999, 200_000, 200_001}) {
      assertArrayEquals(bytes, Streams.read(new ByteArrayInputStream(bytes), expected, 300_000));
    }
    assertArrayEquals(
        Arrays.copyOf(bytes, 70_000), Streams.read(new ByteArrayInputStream(bytes), 5, 70_000));
  }

  @Test
  void aStreamNeedNotKnowItsSize() throws IOException {
    Network network = Network.builder(31).dense(23, Activation.RELU).build();
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Onnx.write(Model.of(network), file);
    for (int ready : new int[] {-1, 0, 7, 1 << 20}) {
      InputStream in =
          new FilterInputStream(new ByteArrayInputStream(file.toByteArray())) {
            @Override
            public int available() throws IOException {
              if (ready < 0) {
                throw new IOException("Illegal seek");
              }
              return ready;
            }
          };
      assertArrayEquals(network.weights(0), Onnx.read(in).network().weights(0));
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void bothKindsOfFileAreReadFromAPipe() throws Exception {
    Network network = Network.builder(301).dense(203, Activation.RELU).build();
    Model.of(network).save(folder.resolve("model"));
    Onnx.write(Model.of(network), folder.resolve("onnx"));
    for (String name : new String[] {"model", "onnx"}) {
      Path pipe = folder.resolve(name + ".pipe");
      assertEquals(0, new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor());
      Process writer = new ProcessBuilder("dd", "if=" + folder.resolve(name), "of=" + pipe).start();
      try {
        Model read = name.equals("onnx") ? Onnx.read(pipe) : Model.load(pipe);
        assertArrayEquals(network.weights(0), read.network().weights(0));
      } finally {
        writer.destroyForcibly().waitFor();
      }
    }
  }
}
