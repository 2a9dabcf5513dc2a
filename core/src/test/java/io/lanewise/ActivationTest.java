package io.lanewise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.spi.Step;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("kernels")
class ActivationTest {
  /** Every so many floats are tried; 1 tries them all. */
  private static final int STRIDE = Integer.getInteger("lanewise.activation.stride", 40_009);

  private static float[] apply(Activation f, Backend backend, float... sums) {
    int width = f.equals(Activation.SOFTMAX) ? sums.length : 1;
    return Samples.predict(
        Network.of(width, List.of(new Step.Activate(0, width, f))), backend, sums);
  }

  /** The bounds are those in docs/architecture.md. Error is absolute up to 1 and relative above. */
  @ParameterizedTest
  @CsvSource({
    "sigmoid, 1e-7, 2e-7", "tanh, 4e-7, 4e-7", "relu, 0, 0", "leaky-relu(0.1), 6e-8, 6e-8",
    "elu, 2e-7, 7e-7", "selu, 4e-7, 8e-7", "silu, 3e-7, 5e-7", "softplus, 3e-7, 6e-7",
    "gelu, 3e-7, 5e-6", "gelu-tanh, 3e-7, 2e-5", "sign, 0, 0", "step, 0, 0"
  })
  void staysWithinItsDocumentedError(String name, double mostError, double mostRelative) {
    Activation f = Activation.parse(name);
    double worst = 0;
    double worstRelative = 0;
    float[] sums = new float[1 << 14];
    for (long bits = 0; bits < 0x7f800000; ) {
      for (int i = 0; i < sums.length; i += 2, bits += STRIDE) {
        sums[i] = Float.intBitsToFloat((int) Math.min(bits, 0x7e000000));
        sums[i + 1] = -sums[i];
      }
      float[] actual = apply(f, Backend.active(), sums);
      assertArrayEquals(apply(f, Backend.SCALAR, sums), actual, Float.MIN_VALUE);
      for (int i = 0; i < sums.length; i++) {
        double exact = Samples.exact(f, sums[i]);
        double error = Math.abs(actual[i] - exact);
        worst = Math.max(worst, error / Math.max(1, Math.abs(exact)));
        worstRelative =
            Math.max(worstRelative, Math.abs(exact) > 1e-30 ? error / Math.abs(exact) : 0);
      }
    }
    String measured = name + ": error " + worst + ", relative " + worstRelative;
    assertTrue(worst <= mostError && worstRelative <= mostRelative, measured);
  }

  @Test
  void softmaxIsStableAtLargeSums() {
    for (Backend backend : Samples.BACKENDS) {
      float[] expected = {0.0900f, 0.2447f, 0.6652f};
      assertArrayEquals(expected, apply(Activation.SOFTMAX, backend, 1000, 1001, 1002), 5e-5f);
      assertArrayEquals(new float[] {0, 1}, apply(Activation.SOFTMAX, backend, -3e38f, 3e38f));
    }
  }

  @Test
  void sigmoidAndTanhKeepTheirTailsAndBounds() {
    float infinity = Float.POSITIVE_INFINITY;
    for (Backend backend : Samples.BACKENDS) {
      assertEquals(1.523e-8, apply(Activation.SIGMOID, backend, -18)[0], 1e-11);
      assertArrayEquals(
          new float[] {0, 0.5f, 1}, apply(Activation.SIGMOID, backend, -infinity, 0, infinity));
      assertArrayEquals(
          new float[] {-1, 0, 1}, apply(Activation.TANH, backend, -infinity, 0, infinity), 3e-7f);
      assertTrue(apply(Activation.TANH, backend, infinity)[0] <= 1);
    }
  }

  @Test
  void everyActivationPassesNaNOnAndReadsBackFromItsName() {
    Stream.concat(Samples.ACTIVATIONS.stream(), Stream.of(Activation.SIGN, Activation.STEP))
        .forEach(f -> {
          assertEquals(f, Activation.parse(f.toString()));
          for (Backend backend : Samples.BACKENDS) {
            assertTrue(Float.isNaN(apply(f, backend, Float.NaN, 1)[0]), f.toString());
          }
        });
    assertThrows(IllegalArgumentException.class, () -> Activation.parse("relu(2)"));
    assertThrows(IllegalArgumentException.class, () -> Activation.leakyRelu(Float.NaN));
  }
}
