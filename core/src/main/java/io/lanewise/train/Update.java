package io.lanewise.train;

import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Slice;
import io.lanewise.train.Optimizer.Rule;

/** One step of the optimiser, applied a slice at a time. Threads share it once it is prepared. */
final class Update {
  private final Optimizer optimizer;
  private final float l2;
  private final float meanGain;
  private final float squareGain;

  private float rate;
  private float epsilon;
  private float shrink;

  Update(Optimizer optimizer, float l2) {
    if (optimizer.rate() * l2 >= 1 && !optimizer.needsOffline()) {
      throw new IllegalArgumentException(
          "an L2 decay of "
              + l2
              + " at a rate of "
              + optimizer.rate()
              + " would overshoot zero; lower either");
    }
    this.optimizer = optimizer;
    this.l2 = l2;
    meanGain = complement(optimizer.keepMean);
    squareGain = complement(optimizer.keepSquare);
  }

  /** Whether this is w ← w − rate·gradient and no more. */
  boolean isPlain() {
    return optimizer.rule == Rule.SGD && l2 == 0;
  }

  float rate() {
    return rate;
  }

  /** Works out the coefficients of update number {@code step}, from 1. */
  void prepare(long step, float rateScale) {
    rate = optimizer.rule == Rule.IRPROP ? rateScale : optimizer.rate() * rateScale;
    epsilon = optimizer.epsilon;
    shrink = 1 - rate * optimizer.weightDecay;
    if (optimizer.rule == Rule.ADAM || optimizer.rule == Rule.ADAMW) {
      double root = Math.sqrt(1 - power(1.0 - squareGain, step));
      rate = (float) (rate * root / (1 - power(1.0 - meanGain, step)));
      epsilon = (float) (epsilon * root);
    }
  }

  /** Changes a slice of the layer by {@code gradient}, which it may overwrite. */
  void apply(Kernels kernels, Layer layer, Slice slice, float[] gradient) {
    float[] weights = layer.weights.values;
    int at = slice.at();
    int count = slice.length();
    if (l2 != 0) {
      kernels.addDecay(gradient, weights, at, l2, count);
    }
    if (shrink != 1) {
      kernels.scale(weights, at, shrink, weights, at, count);
    }
    if (optimizer.rule == Rule.SGD) {
      kernels.sgd(gradient, weights, at, rate, count);
      return;
    }
    float[] first = layer.moments[0].values;
    float[] second = layer.moments[layer.moments.length - 1].values;
    float keep = optimizer.keepMean;
    switch (optimizer.rule) {
      case MOMENTUM -> kernels.momentum(gradient, first, at, keep, 0, 1, weights, rate, count);
      case NESTEROV -> kernels.momentum(gradient, first, at, keep, 1, keep, weights, rate, count);
      case RMSPROP ->
          kernels.rmsProp(gradient, first, at, squareGain, epsilon, weights, rate, count);
      case IRPROP ->
          kernels.irprop(gradient, first, at, second, optimizer.rate(), weights, rate, count);
      default ->
          kernels.adam(
              gradient, first, at, meanGain, second, squareGain, epsilon, weights, rate, count);
    }
  }

  /** 1 − x for the decimal that the user wrote: in floats, 1 − 0.999f is off by a part in 10⁵. */
  private static float complement(float x) {
    double decimal = Math.rint(x * 1e7) / 1e7;
    return (float) (1 - ((float) decimal == x ? decimal : x));
  }

  /** By squaring, since the bits of Math.pow may differ between JVMs. */
  private static double power(double base, long exponent) {
    double result = 1;
    double square = base;
    for (long rest = exponent; rest > 0; rest >>= 1) {
      if (square < 1e-20) {
        return 0;
      }
      result *= (rest & 1) == 0 ? 1 : square;
      square *= square;
    }
    return result;
  }
}
