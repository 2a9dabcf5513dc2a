package io.lanewise.spi;

import io.lanewise.Activation;
import io.lanewise.engine.PackedDense;

/**
 * One immutable step of a network. It reads earlier values of shape rows × width and writes one.
 * Value 0 is the network's input, step i writes value i + 1, and the last value is the output.
 */
public sealed interface Step {
  /** {@return the width of the value that this step writes} */
  int width();

  /** {@return the values that this step reads} */
  int[] sources();

  /** A layer of neurons: f(x·Wᵀ + b). */
  sealed interface Dense extends Step permits PackedDense {
    /**
     * {@return a layer with copies of the given arrays}
     *
     * @param source the value that it reads
     * @param weights {@code weights[i * inputs + j]} leads from input j to output i
     * @param bias one for each output
     * @param activation f
     * @throws IllegalArgumentException if the sizes disagree or a number is not finite
     */
    static Dense of(int source, float[] weights, float[] bias, Activation activation) {
      return PackedDense.of("a dense step", source, weights, bias, activation);
    }

    /** {@return the value that this step reads} */
    int source();

    /** {@return the width of that value} */
    int inputs();

    /** {@return a copy of the weights, in the layout that {@link #of} takes} */
    float[] weights();

    /** {@return a copy of the biases} */
    float[] bias();

    /** {@return f} */
    Activation activation();
  }

  /**
   * An activation on its own.
   *
   * @param source the value that it reads
   * @param width the width of that value
   * @param activation the function
   */
  record Activate(int source, int width, Activation activation) implements Step {
    @Override
    public int[] sources() {
      return new int[] {source};
    }
  }
}
