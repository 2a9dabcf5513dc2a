package io.lanewise.benchmarks;

import java.util.Random;
import java.util.SplittableRandom;

/** Seeded input rows. */
final class Rows {
  private Rows() {}

  /** Fashion-MNIST images for 784 inputs where installed; otherwise standard normal values. */
  static float[] of(int rows, int inputs) {
    return FashionMnist.suits(rows, inputs) ? FashionMnist.images(rows) : normal(rows * inputs);
  }

  static float[] normal(int count) {
    var random = new SplittableRandom(7);
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }

  static float[] uniform(Random random, int count, double bound) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) ((2 * random.nextFloat() - 1) * bound);
    }
    return values;
  }
}
