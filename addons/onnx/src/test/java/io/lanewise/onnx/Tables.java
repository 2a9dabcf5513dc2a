package io.lanewise.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.Predictor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** Rows of numbers: reading them, making them up, and comparing them. */
final class Tables {
  static final Path HOME = Path.of(System.getProperty("lanewise.home", "."));
  static final Path FIXTURES = HOME.resolve("src-test-data/onnx");

  private Tables() {}

  static float[] floats(String text) {
    String[] cells = text.strip().split("[,\\s]+", -1);
    float[] values = new float[cells.length];
    for (int i = 0; i < cells.length; i++) {
      values[i] = cells[i].equals("nan") ? Float.NaN : Float.parseFloat(cells[i]);
    }
    return values;
  }

  /** The table that lies beside a model, such as its {@code .input.csv}. */
  static float[] beside(Path model, String ending) throws IOException {
    String name = model.getFileName().toString().replace(".onnx", ending);
    return floats(Files.readString(model.resolveSibling(name)));
  }

  static float[] normal(int count, long seed) {
    Random random = new Random(seed);
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }

  /** Within 1e-4, relative above 1; with the same bits row by row on the scalar back end. */
  static void assertComputes(float[] expected, Network network, float[] x, String what) {
    float[] batch = network.predict(x);
    assertEquals(expected.length, batch.length, what);
    for (int i = 0; i < expected.length; i++) {
      float error = Float.isFinite(expected[i]) ? 1e-4f * Math.max(1, Math.abs(expected[i])) : 0;
      assertEquals(expected[i], batch[i], error, what + ", value " + i);
    }
    float[] single = new float[batch.length];
    Predictor predictor = network.predictor(Backend.SCALAR);
    for (int row = 0; row < x.length / network.inputs(); row++) {
      predictor.predict(x, row * network.inputs(), single, row * network.outputs(), 1);
    }
    assertArrayEquals(batch, single, 0, what);
  }
}
