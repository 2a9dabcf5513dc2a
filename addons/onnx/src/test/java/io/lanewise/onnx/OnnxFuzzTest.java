package io.lanewise.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.model.Model;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Any input gives an IOException, or a model that scores each row on its own and can be written. An
 * input that starts with a space is a {@link Sketch}: its mutations are still valid protobuf, so
 * they reach the operators. To fuzz: {@code .ci/fuzz addons/onnx io.lanewise.onnx.OnnxFuzzTest}.
 */
public final class OnnxFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    exercise(input);
  }

  /** Writes the seeds to a folder. */
  public static void main(String[] arguments) throws IOException {
    List<byte[]> seeds = seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(arguments[0], "seed-" + i), seeds.get(i));
    }
  }

  @Test
  void changedSeedsAreReadOrRefused() throws IOException {
    Random random = new Random(1);
    int read = 0;
    int tried = 0;
    for (byte[] seed : seeds()) {
      for (int i = 0; i < 10; i++, tried++) {
        byte[] changed = seed.clone();
        changed[random.nextInt(seed.length)] += (byte) (random.nextInt(7) - 3);
        read += exercise(changed) ? 1 : 0;
      }
    }
    assertTrue(read > tried / 10 && read < tried, read + " of " + tried + " were read");
  }

  private static List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (Path fixture : RealModelsTest.fixtures()) {
      seeds.add(Files.readAllBytes(fixture));
    }
    seeds.add(Sketch.export(RealModelsTest.fixture("sklearn_classifier")));
    for (String sketch : OperatorsTest.sketches()) {
      seeds.add((" " + sketch).getBytes(StandardCharsets.UTF_8));
    }
    return seeds;
  }

  private static boolean exercise(byte[] input) throws IOException {
    byte[] file = input;
    if (input.length > 0 && input[0] == ' ') {
      try {
        file = Sketch.file(new String(input, StandardCharsets.UTF_8));
      } catch (RuntimeException notASketch) {
        return false;
      }
    }
    Model model;
    try {
      model = Sketch.read(file);
    } catch (IOException refused) {
      return false;
    }
    model.save(OutputStream.nullOutputStream());
    Onnx.write(model, OutputStream.nullOutputStream());
    Network network = model.network();
    float[] x = new float[2 * network.inputs()];
    Arrays.fill(x, 0, network.inputs(), Float.NaN);
    float[] both = new float[2 * network.outputs()];
    float[] second = new float[network.outputs()];
    try {
      network.predictor(Backend.SCALAR).predict(x, 0, both, 0, 2);
      network.predictor(Backend.SCALAR).predict(x, network.inputs(), second, 0, 1);
    } catch (IllegalArgumentException badIndex) {
      assertTrue(badIndex.getMessage().matches("(embedding index|the integer) .*"));
      return true;
    }
    assertArrayEquals(second, Arrays.copyOfRange(both, second.length, both.length), 0);
    return true;
  }
}
