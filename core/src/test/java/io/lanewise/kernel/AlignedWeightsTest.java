package io.lanewise.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kernels")
class AlignedWeightsTest {
  private final Random random = new Random(8);

  @Test
  void theCopyGivesExactSumsWhereverItMoves() {
    assumeTrue(Selection.VECTOR);
    Kernels kernels = Selection.kernels(true);
    for (int outputs = 9; outputs < 150; outputs += 7) {
      int inputs = 1 + random.nextInt(40);
      float[] weights = integers(inputs * outputs);
      float[] bias = integers(outputs);
      float[] x = integers(inputs);
      float[] expected = bias.clone();
      for (int i = 0; i < weights.length; i++) {
        expected[i / inputs] += weights[i] * x[i % inputs];
      }
      Weights w = new Weights(inputs, outputs, kernels.panelWidth());
      w.pack(weights, 0, bias, 0);
      AlignedWeights aligned = new AlignedWeights(w, kernels.lanes());
      for (int move = 0; move < 4; move++) {
        float[] sums = Kernels.buffer(outputs);
        kernels.multiplyRow(
            aligned.at(random.nextInt(kernels.lanes())), x, 0, Products.NO_FLOOR, sums);
        assertArrayEquals(expected, Arrays.copyOf(sums, outputs), 0f);
      }
    }
  }

  private float[] integers(int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = random.nextInt(9) - 4;
    }
    return values;
  }
}
