package io.lanewise.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Small integers make every product exact. Buffers end right after their slack, where the JVM's
 * bounds checks stand guard, and whatever is not data is NaN, so that reading it shows.
 */
@Tag("kernels")
class ProductsTest {
  private final Random random = new Random(5);

  static Stream<Kernels> kernels() {
    return Stream.of(Selection.VECTOR, false).distinct().map(Selection::kernels);
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void everySizeAroundTheTileEdges(Kernels kernels) {
    for (int outputs = 1; outputs <= 67; outputs++) {
      for (int rows = 1; rows <= 26; rows++) {
        check(kernels, rows, 1 + (rows + 3 * outputs) % 19, outputs, 0.2);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void sizesAroundPanelsSlicesAndCacheBlocks(Kernels kernels) {
    int[] edges = {1, 3, 47, 48, 49, 64, 65, 97, 127, 128, 129, 200, 255, 256, 257};
    for (int inputs : edges) {
      for (int outputs : edges) {
        check(kernels, 1 + random.nextInt(9), inputs, outputs, random.nextBoolean() ? 0.95 : 0.3);
      }
    }
    check(kernels, Gradients.MOST_ROWS, 50, 70, 0);
    check(kernels, 7, 5300, 70, 0);
    check(kernels, 7, 700, 300, 0);
    check(kernels, 40, 7000, 1, 0);
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void scansIgnoreWhatFollowsTheirRange(Kernels kernels) {
    for (int count = 1; count <= 70; count++) {
      float[] values = integers(count, 0.5);
      int[] expected = IntStream.range(0, count).filter(i -> values[i] != 0).toArray();
      int[] list = new int[count + Kernels.SLACK];
      assertArrayEquals(
          expected, Arrays.copyOf(list, kernels.listNonZeros(values, 0, count, list)));
      values[random.nextInt(count)] = -9;
      assertEquals(9, kernels.largestMagnitude(guarded(values), count));
      float[] maxima = Kernels.buffer(1);
      values[random.nextInt(count)] = 7;
      kernels.rowMaxima(guarded(values), 1, count, maxima);
      assertEquals(7, maxima[0]);
      values[random.nextInt(count)] = Float.NaN;
      assertEquals(Float.NaN, kernels.largestMagnitude(guarded(values), count));
    }
  }

  private void check(Kernels kernels, int rows, int inputs, int outputs, double zeros) {
    String shape = rows + " × " + inputs + " × " + outputs;
    float[] x = integers(rows * inputs, zeros);
    float[] w = integers(outputs * inputs, 0);
    float[] bias = integers(outputs, 0);
    float[] deltas = integers(rows * outputs, 0);
    float floor = rows % 2 == 0 ? 0 : Products.NO_FLOOR;
    float[] sums = new float[rows * outputs];
    float[] inputGradient = new float[rows * inputs];
    float[] weightGradient = new float[w.length];
    float[] biasGradient = new float[outputs];
    for (int r = 0; r < rows; r++) {
      for (int i = 0; i < outputs; i++) {
        float sum = bias[i];
        for (int j = 0; j < inputs; j++) {
          sum += w[i * inputs + j] * x[r * inputs + j];
          inputGradient[r * inputs + j] += deltas[r * outputs + i] * w[i * inputs + j];
          weightGradient[i * inputs + j] += deltas[r * outputs + i] * x[r * inputs + j];
        }
        sums[r * outputs + i] = Math.max(floor, sum);
        biasGradient[i] += deltas[r * outputs + i];
      }
    }

    Weights weights = new Weights(inputs, outputs, kernels.panelWidth());
    weights.pack(w, 0, bias, 0);
    Products products = new Products(kernels, Math.max(inputs, outputs));
    Gradients gradients = new Gradients(kernels, inputs);
    float[] out = blank(sums.length);
    products.forward(weights, x, 0, rows, floor, out);
    assertStartsWith(sums, out, "forward " + shape);

    Weights transposed = new Weights(outputs, inputs, kernels.panelWidth());
    gradients.transpose(weights, transposed);
    out = blank(inputGradient.length);
    products.forward(transposed, deltas, 0, rows, Products.NO_FLOOR, out);
    assertStartsWith(inputGradient, out, "input gradient " + shape);
    out = blank(inputs);
    gradients.inputGradient(weights, guarded(deltas), out);
    assertStartsWith(Arrays.copyOf(inputGradient, inputs), out, "one row back " + shape);

    Weights expected = weights.blank();
    expected.pack(weightGradient, 0, biasGradient, 0);
    Weights actual = weights.blank();
    float[] buffer = Slice.buffer(kernels);
    float[] guardedX = guarded(x);
    float[] guardedDeltas = guarded(deltas);
    for (Slice slice : Slice.of(weights)) {
      gradients.weightGradient(weights, slice, guardedX, guardedDeltas, rows, buffer);
      kernels.sgd(buffer, actual.values, slice.at(), -1, slice.length());
    }
    assertArrayEquals(expected.values, actual.values, 0f, "weight gradient " + shape);
  }

  private float[] integers(int count, double zeros) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = random.nextDouble() < zeros ? 0 : random.nextInt(9) - 4;
    }
    return values;
  }

  private static float[] blank(int length) {
    float[] buffer = Kernels.buffer(length);
    Arrays.fill(buffer, Float.NaN);
    return buffer;
  }

  private static float[] guarded(float[] values) {
    float[] buffer = blank(values.length);
    System.arraycopy(values, 0, buffer, 0, values.length);
    return buffer;
  }

  private static void assertStartsWith(float[] expected, float[] actual, String message) {
    assertArrayEquals(expected, Arrays.copyOf(actual, expected.length), 0f, message);
  }
}
