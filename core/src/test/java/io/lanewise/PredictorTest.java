package io.lanewise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kernels")
class PredictorTest {
  private final Random random = new Random(11);

  /** A tolerance of zero ignores only the sign of a zero. */
  private static void assertSameBits(float[] expected, float[] actual) {
    assertArrayEquals(expected, actual, 0f);
  }

  @Test
  void randomNetworksMatchTheOracleOnBothBackEnds() {
    for (int trial = 0; trial < 52; trial++) {
      Activation f = Samples.ACTIVATIONS.get(trial % Samples.ACTIVATIONS.size());
      Network network = Samples.network(random, f, random.ints(2 + trial % 3, 1, 150).toArray());
      int rows = 1 + random.nextInt(trial < 4 ? 300 : 20);
      float[] x = Samples.normal(random, rows * network.inputs(), random.nextDouble());
      float[] y = network.predict(x);
      assertSameBits(Samples.predict(network, Backend.SCALAR, x), y);
      for (int row = 0; row < rows; row++) {
        double[] exact = Samples.exact(network, x, row);
        for (int i = 0; i < exact.length; i++) {
          assertEquals(exact[i], y[row * exact.length + i], 1e-5, network.toString());
        }
      }
    }
  }

  @Test
  void aRowHasTheSameBitsAloneAndInAnyBatch() {
    Network network = Samples.network(random, Activation.TANH, 53, 100, 37, 17, 3);
    float[] x = Samples.normal(random, 65 * 53, 0.3);
    for (Backend backend : Samples.BACKENDS) {
      Predictor predictor = network.predictor(backend);
      float[] alone = new float[65 * 3];
      for (int row = 0; row < 65; row++) {
        predictor.predict(x, row * 53, alone, row * 3, 1);
      }
      for (int rows = 2; rows <= 65; rows++) {
        int first = 65 - rows;
        float[] batch = new float[65 * 3 + 2];
        predictor.predict(x, first * 53, batch, first * 3, rows);
        float[] expected = Arrays.copyOf(alone, batch.length);
        Arrays.fill(expected, 0, first * 3, 0);
        assertSameBits(expected, batch);
      }
    }
  }

  @Test
  void whatPadsAGroupDoesNotReachItsRows() {
    for (int trial = 0; trial < 6; trial++) {
      int inputs = 3 + random.nextInt(20);
      Network network = Samples.network(random, Activation.TANH, inputs, 17 + trial, 18, 1);
      Predictor predictor = network.predictor();
      float[] x = Samples.normal(random, 63 * inputs, 0);
      float[] expected = Samples.predict(network, Backend.SCALAR, x);
      float[] poison = new float[x.length];
      Arrays.fill(poison, Float.NaN);
      predictor.predict(poison, 0, new float[63], 0, 63);
      for (int rows = 2 + trial; rows <= 63; rows += 3) {
        // Both arrays end with the last row.
        float[] y = new float[rows];
        predictor.predict(Arrays.copyOf(x, rows * inputs), 0, y, 0, rows);
        assertSameBits(Arrays.copyOf(expected, rows), y);
      }
    }
  }

  @Test
  void blocksWithAndWithoutZerosMayAlternate() {
    for (int hidden : new int[] {50, 100, 115, 200}) {
      Network network = Samples.network(random, Activation.RELU, 90, hidden, 37, 1);
      Predictor predictor = network.predictor();
      for (double zeros : new double[] {0, 0.95, 0, 0.7}) {
        for (int rows : new int[] {31, 32, 400}) {
          float[] x = Samples.normal(random, rows * 90, zeros);
          float[] y = new float[rows];
          predictor.predict(x, 0, y, 0, rows);
          assertSameBits(Samples.predict(network, Backend.SCALAR, x), y);
        }
      }
    }
  }

  @Test
  void nanStaysInItsRow() {
    for (int width = 1; width <= 65; width++) {
      Network network = Samples.network(random, Activation.RELU, width, width, 2);
      // Every second row has a NaN, each at another position.
      float[] x = Samples.normal(random, 2 * width * width, width % 2 == 0 ? 0 : 0.9);
      float[] expected = network.predict(x);
      for (int position = 0; position < width; position++) {
        x[2 * position * width + position] = Float.NaN;
        Arrays.fill(expected, 4 * position, 4 * position + 2, Float.NaN);
      }
      for (Backend backend : Samples.BACKENDS) {
        assertSameBits(expected, Samples.predict(network, backend, x));
      }
      assertTrue(Float.isNaN(network.predict(Arrays.copyOf(x, width))[0]));
    }
  }

  @Test
  void sparseRowsScoreAsTheirDenseForms() {
    Network network = Samples.network(random, Activation.RELU, 300, 70, 5);
    for (Backend backend : Samples.BACKENDS) {
      Predictor predictor = network.predictor(backend);
      for (double zeros : new double[] {0, 0.5, 1, 0.98}) {
        float[] x = Samples.normal(random, 300, zeros);
        int[] indices = IntStream.range(-1, 300).filter(i -> i < 0 || x[i] != 0).toArray();
        float[] values = new float[indices.length];
        for (int i = 1; i < indices.length; i++) {
          values[i] = x[indices[i]];
        }
        float[] y = new float[5];
        predictor.predictSparse(indices, values, 1, indices.length - 1, y, 0);
        assertSameBits(network.predict(x), y);
      }
    }
  }

  @Test
  void threadsGiveTheBitsOfASerialRun() throws Exception {
    Network network = Samples.network(random, Activation.RELU, 200, 130, 10);
    float[] x = Samples.normal(random, 701 * 200, 0);
    float[] serial = network.predict(x);
    ExecutorService pool = Executors.newFixedThreadPool(16);
    try {
      Callable<float[]> task = () -> network.predict(x);
      for (Future<float[]> result : pool.invokeAll(Collections.nCopies(16, task))) {
        assertSameBits(serial, result.get());
      }
      AtomicInteger borrowed = new AtomicInteger();
      Predictor shared =
          network.predictor(
              Backend.active(),
              3,
              helper -> {
                borrowed.incrementAndGet();
                pool.execute(helper);
              });
      float[] y = new float[serial.length];
      shared.predict(x, 0, y, 0, 8);
      assertEquals(0, borrowed.get(), "small work stays on the calling thread");
      shared.predict(x, 0, y, 0, 701);
      assertEquals(2, borrowed.get());
      assertSameBits(serial, y);
    } finally {
      pool.shutdown();
    }
    float[] y = new float[serial.length];
    network.predictor(Backend.active(), 2, pool).predict(x, 0, y, 0, 701);
    assertSameBits(serial, y);
  }

  @Test
  void compiledCodeKeepsTheBitsAndAllocatesNothing() {
    Network network =
        Network.builder(70)
            .dense(150, Activation.RELU)
            .dense(40, Activation.GELU)
            .dense(20, Activation.TANH)
            .dense(10, Activation.SOFTMAX)
            .build();
    float[] x = Samples.normal(random, 40 * 70, 0.5);
    float[] expected = Samples.predict(network, Backend.SCALAR, x);
    float[] y = new float[expected.length];
    Predictor predictor = network.predictor();
    predictor.warmUp();
    Runnable sweep =
        () -> {
          for (int rows = 1; rows <= 40; rows++) {
            predictor.predict(x, 0, y, 0, rows);
          }
        };
    Garbage.assertSettlesAt(0, sweep);
    assertSameBits(expected, y);
  }
}
