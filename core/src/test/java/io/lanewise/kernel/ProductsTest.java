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
      for (int rows = 1; rows <= 33; rows++) {
        check(kernels, rows, 1 + (rows + 3 * outputs) % 19, outputs, 0.2);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void enoughRowsToTurnEachRaggedPanel(Kernels kernels) {
    for (int outputs = 2; outputs <= 44; outputs++) {
      for (int inputs : new int[] {11, 16, 31, 33, 47, 110}) {
        check(kernels, 130, inputs, outputs, 0);
      }
    }
    check(kernels, 60, 1700, 2, 0);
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
    check(kernels, WeightGradient.MOST_ROWS, 50, 70, 0);
    check(kernels, 7, 5300, 70, 0);
    check(kernels, 7, 700, 300, 0);
    check(kernels, 40, 7000, 1, 0);
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void everyRowCountAndDeepLayersWithoutZeros(Kernels kernels) {
    for (int rows = 19; rows <= 99; rows++) {
      check(kernels, rows, 31 + rows % 8, 63 + rows % 19, 0);
      check(kernels, rows, 257 + rows % 8, 256 + rows % 19, 0);
    }
    for (int inputs : new int[] {1023, 1024, 1025, 1026, 2047, 2048, 2049}) {
      check(kernels, 53, inputs, 65 + inputs % 7, 0);
    }
    for (int inputs : new int[] {PaddedPanel.MOST_INPUTS, PaddedPanel.MOST_INPUTS + 1}) {
      check(kernels, 17, inputs, 2 * kernels.panelWidth() - 1, 0);
    }
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void manyRowsWithZerosAtEveryStripWidthAndDepth(Kernels kernels) {
    int lanes = Math.max(4, kernels.lanes());
    int[] depths = {63, 64, 65, 130, 241, 300};
    int[] rowCounts = {63, 64, 65, 129};
    for (int vectors = 4; vectors <= 45; vectors++) {
      int outputs = vectors * lanes - (vectors % 3 == 0 ? 0 : random.nextInt(lanes));
      int rows = rowCounts[vectors % rowCounts.length];
      int inputs = depths[vectors % depths.length];
      assertEquals(kernels.lanes() > 1, Strips.mayPay(kernels.lanes(), rows, inputs, outputs));
      check(kernels, rows, inputs, outputs, 0.85);
    }
    for (int outputs = 15 * lanes - 1; outputs <= 16 * lanes + 1; outputs++) {
      check(kernels, 256, 300, outputs, 0.58);
    }
    check(kernels, 50, 1024, 11 * lanes - 1, 0.8);
    check(kernels, 50, 2100, 11 * lanes - 1, 0.8);
    check(kernels, WeightGradient.MOST_ROWS, 70, 5 * lanes + 1, 0.8);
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

      values[random.nextInt(count)] = Float.NaN;
      assertEquals(Float.NaN, kernels.largestMagnitude(guarded(values), count));
    }
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void rowsAreFoldedAndSpreadAtEverySize(Kernels kernels) {
    for (int width = 1; width <= 50; width++) {
      for (int rows : new int[] {1, 3, 4, 8, 15, 16, 17, 33}) {
        float[] values = integers(rows * width, 0);
        float[] sums = new float[rows];
        float[] maxima = new float[rows];
        Arrays.fill(maxima, -9);
        for (int i = 0; i < values.length; i++) {
          sums[i / width] += values[i];
          maxima[i / width] = Math.max(maxima[i / width], values[i]);
        }
        float[] out = blank(rows);
        kernels.rowSums(guarded(values), rows, width, out);
        assertStartsWith(sums, out, "sums of " + width);
        kernels.rowMaxima(guarded(values), rows, width, out);
        assertStartsWith(maxima, out, "maxima of " + width);
        out = blank(values.length);
        kernels.spread(sums, rows, width, out);
        for (int i = 0; i < values.length; i++) {
          assertEquals(sums[i / width], out[i]);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void listedRowsAreGatheredFromAnArrayWithoutSlack(Kernels kernels) {
    int[] order = {3, 6, 0, 6, 2, 5};
    for (int width = 1; width <= 70; width++) {
      float[] values = integers(7 * width, 0);
      float[] expected = new float[4 * width];
      for (int i = 0; i < expected.length; i++) {
        expected[i] = values[order[1 + i / width] * width + i % width];
      }
      float[] out = blank(expected.length);
      kernels.gather(values, order, 1, 4, width, out);
      assertStartsWith(expected, out, "rows of " + width);
    }
  }

  private void check(Kernels kernels, int rows, int inputs, int outputs, double zeros) {
    String shape = rows + " × " + inputs + " × " + outputs;
    float[] x = integers(rows * inputs, zeros);
    float[] w = integers(outputs * inputs, 0);
    float[] bias = integers(outputs, 0);
    float[] deltas = integers(rows * outputs, rows > 40 ? zeros : 0);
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
    Products products = new Products(kernels, Math.max(inputs, outputs), rows);

    float[] out = blank(sums.length);
    products.forward(weights, x, 0, rows, floor, out);
    assertStartsWith(sums, out, "forward " + shape);

    Weights transposed = weights.blankTransposed();
    weights.transposeInto(transposed, kernels);
    out = blank(inputGradient.length);
    products.forward(transposed, deltas, 0, rows, Products.NO_FLOOR, out);
    assertStartsWith(inputGradient, out, "input gradient " + shape);
    out = blank(inputs);
    new OneRow(kernels, weights).backward(guarded(deltas), out);
    assertStartsWith(Arrays.copyOf(inputGradient, inputs), out, "one row back " + shape);

    Weights actual = weights.blank();
    float[] buffer = Slice.buffer(kernels);
    float[] guardedX = guarded(x);
    float[] guardedDeltas = guarded(deltas);
    WeightGradient gradient = new WeightGradient(kernels, buffer);
    for (Band band : Band.of(weights, kernels)) {
      gradient.begin(weights, band, guardedX, guardedDeltas, rows);
      for (Slice slice : band.slices()) {
        gradient.sum(weights, slice, guardedX, guardedDeltas, rows);
        kernels.sgd(buffer, actual.values, slice.at(), -1, slice.length());
      }
    }
    assertHolds(weightGradient, biasGradient, actual, "weight gradient " + shape);

    if (rows == 1) {
      out = blank(outputs);
      new OneRow(kernels, weights).forward(x, floor, out);
      assertStartsWith(sums, out, "one row forward " + shape);
      actual = weights.blank();
      OneRow oneRow = new OneRow(kernels, actual);
      oneRow.forward(x, floor, out);
      oneRow.update(guardedX, guardedDeltas, -1);
      assertHolds(weightGradient, biasGradient, actual, "one row's step " + shape);
    }
    if (rows % Across.group(kernels) == 0 && inputs <= PaddedPanel.MOST_INPUTS) {
      float[] entered = blank(x.length + Across.ROOM);
      float[] product = blank(sums.length + Across.ROOM);
      out = blank(sums.length + Across.ROOM);
      Across.enter(kernels, guardedX, 0, rows, inputs, entered);
      Across.forward(products, weights, entered, rows, floor, product);
      Across.leave(kernels, product, rows, outputs, out);
      assertStartsWith(sums, out, "across rows " + shape);
    }
  }

  private static void assertHolds(float[] weights, float[] bias, Weights actual, String message) {
    float[] unpacked = new float[weights.length];
    actual.unpackWeights(unpacked, 0);
    assertArrayEquals(weights, unpacked, 0f, message);
    assertStartsWith(bias, actual.values, message);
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
