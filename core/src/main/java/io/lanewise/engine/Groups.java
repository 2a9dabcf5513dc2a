package io.lanewise.engine;

import io.lanewise.kernel.Kernels;
import io.lanewise.spi.Step;

/**
 * The operations on groups of adjacent columns. Their sums run as four interleaved chains, which
 * hides the adder's latency; the order is fixed here, so it is the same on every back end.
 */
final class Groups {
  private Groups() {}

  static final class Reduce implements Operation {
    private final Step.Reduce step;
    private final int group;
    private final float[] in;
    private final float[] out;

    Reduce(Step.Reduce step, Block block, float[] out) {
      this.step = step;
      this.out = out;
      in = block.value(step.source());
      group = block.width(step.source()) / step.width();
    }

    @Override
    public void run(int rows) {
      Step.Reduction reduction = step.reduction();
      for (int i = 0, at = 0, count = rows * step.width(); i < count; i++, at += group) {
        if (reduction == Step.Reduction.SUM) {
          out[i] = sum(in, at, group, 0);
        } else {
          out[i] = largest(in, at, group, reduction == Step.Reduction.ARGMAX);
        }
      }
    }
  }

  static final class Normalize implements Operation {
    private final Step.Normalize step;
    private final Kernels kernels;
    private final float[] in;
    private final float[] out;

    Normalize(Step.Normalize step, Block block, float[] out) {
      this.step = step;
      this.out = out;
      kernels = block.kernels;
      in = block.value(step.source());
    }

    @Override
    public void run(int rows) {
      int group = step.group();
      for (int at = 0, end = rows * step.width(); at < end; at += group) {
        // Summing the distances from one member keeps the digits of a group with a large mean.
        float mean = in[at] + sum(in, at, group, in[at]) / group;
        float variance = sumOfSquares(in, at, group, mean) / group;
        float scale = 1 / (float) Math.sqrt(variance + step.epsilon());
        kernels.standardize(in, at, mean, scale, out, group);
      }
    }
  }

  /** Σ (x − origin). */
  private static float sum(float[] x, int at, int count, float origin) {
    float a = 0;
    float b = 0;
    float c = 0;
    float d = 0;
    int end = at + count;
    for (; at < end - 3; at += 4) {
      a += x[at] - origin;
      b += x[at + 1] - origin;
      c += x[at + 2] - origin;
      d += x[at + 3] - origin;
    }
    for (; at < end; at++) {
      a += x[at] - origin;
    }
    return (a + b) + (c + d);
  }

  /** Σ (x − origin)². */
  private static float sumOfSquares(float[] x, int at, int count, float origin) {
    float a = 0;
    float b = 0;
    float c = 0;
    float d = 0;
    int end = at + count;
    for (; at < end - 3; at += 4) {
      a += square(x[at] - origin);
      b += square(x[at + 1] - origin);
      c += square(x[at + 2] - origin);
      d += square(x[at + 3] - origin);
    }
    for (; at < end; at++) {
      a += square(x[at] - origin);
    }
    return (a + b) + (c + d);
  }

  private static float square(float x) {
    return x * x;
  }

  /** The largest value or its first position. Neither loop has a branch to mispredict. */
  private static float largest(float[] x, int at, int count, boolean position) {
    float top = x[at];
    for (int i = 1; i < count; i++) {
      top = Math.max(top, x[at + i]);
    }
    if (!position || Float.isNaN(top)) {
      return top;
    }
    int first = 0;
    for (int i = count - 1; i >= 0; i--) {
      first = x[at + i] == top ? i : first;
    }
    return first;
  }
}
