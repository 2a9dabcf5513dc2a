package io.lanewise.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.lanewise.model.Feature.Numeric;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class EncodingTest {
  @Test
  void anOriginRoundsValuesButNotTheFill() throws IOException {
    // Floats near 2^24 are 2 apart.
    double far = 1000 + 0x1p24;
    Numeric exact = new Numeric("x", far, 1, far + 0.25);
    Numeric rounded = exact.withOrigin(1000);
    assertEquals(2.5f, exact.encode(far + 2.5));
    assertEquals(2, rounded.encode(far + 2.5));
    assertEquals(0.25f, rounded.encode(Double.NaN));
    Encoding encoding = Encoding.of(List.of(rounded, Numeric.unscaled("y")), Target.NONE);
    Model model = Model.of(Models.wide(2, 1).network(), encoding);
    assertEquals(encoding, Models.load(Models.bytes(model)).encoding());
    assertThrows(IllegalArgumentException.class, () -> new Target.Values(List.of(rounded)));
  }

  @Test
  void aFittedColumnIsStandardisedUnlessConstantOrMostlyZero() {
    assertEquals(1.5f, Numeric.fitted("x", 10, 4, 1, 10).encode(13));
    assertEquals(0, Numeric.fitted("x", 10, 0, 1, 10).encode(13));
    // The column 0, 0, 0, 8.
    Numeric rare = Numeric.fitted("x", 2, 12, 0.25, 0);
    assertEquals(0, rare.encode(0));
    assertEquals(1, rare.encode(8));
  }

  @Test
  void aSparseRowIsEncodedAsItsDenseForm() {
    int width = 96;
    List<Numeric> features = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      features.add(new Numeric("x" + i, i % 19 == 0 ? 3 : 0, i + 1, 7));
    }
    SplittableRandom random = new SplittableRandom(1);
    for (Encoding encoding :
        List.of(Encoding.of(features, Target.NONE), Encoding.identity(width))) {
      for (int trial = 0; trial < 200; trial++) {
        int[] indices = random.ints(trial % 7, 0, width).distinct().sorted().toArray();
        double[] values =
            random.doubles(indices.length).map(x -> x < 0.1 ? Double.NaN : x).toArray();
        double[] raw = new double[width];
        for (int i = 0; i < indices.length; i++) {
          raw[indices[i]] = values[i];
        }
        float[] expected = new float[width];
        encoding.encode(raw, 0, expected, 0, 1);
        int[] places = new int[width / 8];
        float[] inputs = new float[width / 8];
        int count = encoding.encodeSparse(indices, values, indices.length, places, inputs);
        float[] actual = new float[width];
        for (int i = 0; i < count; i++) {
          actual[places[i]] += inputs[i];
        }
        assertArrayEquals(expected, actual);
      }
    }
  }

  @Test
  void sparseRowsAreDeclinedIfDenseAndRefusedIfOutOfOrder() {
    int[] places = new int[2];
    float[] inputs = new float[2];
    double[] ones = {1, 1, 1};
    Encoding plain = Encoding.identity(16);
    assertEquals(-1, plain.encodeSparse(new int[] {1, 2, 3}, ones, 3, places, inputs));
    assertEquals(-1, Models.classifier().encoding().encodeSparse(places, ones, 0, places, inputs));
    for (int[] indices : new int[][] {{2, 2}, {-1, 0}, {0, 16}, {0}}) {
      assertThrows(
          IllegalArgumentException.class,
          () -> plain.encodeSparse(indices, ones, 2, places, inputs));
    }
  }
}
