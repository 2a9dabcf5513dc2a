package io.lanewise;

import io.lanewise.engine.Block;
import io.lanewise.engine.PackedDense;
import io.lanewise.engine.Plan;
import io.lanewise.spi.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * An immutable neural network, safe to share between threads. Layers are numbered from 0.
 *
 * <p>Rows are flat: row r of an input is {@code x[r * inputs()]} onwards, and likewise for outputs.
 */
public final class Network {
  private final Plan plan;
  private final List<Step.Dense> layers = new ArrayList<>();

  /**
   * Scratch for one row, which would cost as much to make as to use; one thread takes it at a time.
   */
  private final AtomicReference<@Nullable Block> spare = new AtomicReference<>();

  private Network(Plan plan) {
    this.plan = plan;
    for (Step step : plan.steps()) {
      if (step instanceof Step.Dense dense) {
        layers.add(dense);
      }
    }
  }

  /**
   * {@return a builder of a multilayer perceptron}
   *
   * @param inputs the values in a row
   */
  public static Builder builder(int inputs) {
    return new Builder(inputs);
  }

  /**
   * {@return a network of any steps}
   *
   * @param inputs the values in a row
   * @param steps the steps in order; the last gives the output
   * @throws IllegalArgumentException if they do not fit together
   */
  public static Network of(int inputs, List<Step> steps) {
    return new Network(new Plan(inputs, steps));
  }

  /** {@return the values in a row of input} */
  public int inputs() {
    return plan.inputs();
  }

  /** {@return the values in a row of output} */
  public int outputs() {
    return plan.outputs();
  }

  /** {@return the number of dense layers} */
  public int layers() {
    return layers.size();
  }

  /** {@return the number of weights and biases in the dense layers} */
  public long parameters() {
    return plan.parameters();
  }

  /**
   * {@return a layer's number of outputs}
   *
   * @param layer from 0
   */
  public int width(int layer) {
    return layers.get(layer).width();
  }

  /**
   * {@return a copy of a layer's weights; {@code [i * inputs + j]} leads from input j to output i}
   *
   * @param layer from 0
   */
  public float[] weights(int layer) {
    return layers.get(layer).weights();
  }

  /**
   * {@return a copy of a layer's biases}
   *
   * @param layer from 0
   */
  public float[] bias(int layer) {
    return layers.get(layer).bias();
  }

  /**
   * {@return a layer's activation}
   *
   * @param layer from 0
   */
  public Activation activation(int layer) {
    return layers.get(layer).activation();
  }

  /** {@return the steps, in order} */
  public List<Step> steps() {
    return plan.steps();
  }

  /**
   * {@return whether this is only dense layers, each reading the one before, and so can be trained}
   */
  public boolean isChain() {
    for (int i = 0; i < steps().size(); i++) {
      if (!(steps().get(i) instanceof Step.Dense dense) || dense.source() != i) {
        return false;
      }
    }
    return true;
  }

  /**
   * {@return the outputs for any number of rows} It allocates the result and, for several rows, its
   * scratch; a {@link Predictor} allocates nothing.
   *
   * @param x rows × {@link #inputs()}
   * @throws IllegalArgumentException if {@code x} is not whole rows
   */
  public float[] predict(float[] x) {
    int rows = x.length / inputs();
    if (rows * inputs() != x.length) {
      throw new IllegalArgumentException(
          "the input has " + x.length + " values, which is not whole rows of " + inputs());
    }
    if ((long) rows * outputs() > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          rows + " rows of " + outputs() + " outputs do not fit in one array; pass fewer rows");
    }
    float[] y = new float[rows * outputs()];
    Block block = rows == 1 ? spare.getAndSet(null) : null;
    if (block == null) {
      block = Predictor.block(plan, Backend.active(), rows);
    }
    block.predict(x, 0, y, 0, rows);
    if (rows == 1) {
      spare.setRelease(block);
    }
    return y;
  }

  /** {@return a new predictor on the active back end} */
  public Predictor predictor() {
    return predictor(Backend.active());
  }

  /**
   * {@return a new predictor}
   *
   * @param backend the kernels to use
   * @throws IllegalStateException if that is the vector back end and it is not available
   */
  public Predictor predictor(Backend backend) {
    return predictor(backend, 1);
  }

  /**
   * {@return a new predictor that shares large batches with threads of the common pool}
   *
   * @param backend the kernels to use
   * @param threads the most threads to use, counting the caller
   */
  public Predictor predictor(Backend backend, int threads) {
    return new Predictor(plan, backend, threads, null);
  }

  /**
   * {@return a new predictor that shares large batches with threads of {@code executor}}
   *
   * @param backend the kernels to use
   * @param threads the most threads to use, counting the caller
   * @param executor lends the other threads
   */
  public Predictor predictor(Backend backend, int threads, Executor executor) {
    return new Predictor(plan, backend, threads, Objects.requireNonNull(executor, "executor"));
  }

  /**
   * Has the JIT compile this network's kernels now, for all threads; see {@link Predictor#warmUp}.
   */
  public void warmUp() {
    predictor().warmUp();
  }

  @Override
  public String toString() {
    return "Network" + steps();
  }

  /** Builds a multilayer perceptron, a layer at a time. Not thread-safe. */
  public static final class Builder {
    /** A layer either has its weights, or draws them when the seed is known. */
    private record Layer(int width, Activation activation, Step.@Nullable Dense given) {}

    private final int inputs;
    private final List<Layer> layers = new ArrayList<>();
    private long seed;

    private Builder(int inputs) {
      this.inputs = Plan.requireWidth("the input", inputs);
    }

    /**
     * Adds a layer with random weights that suit the activation, and zero biases.
     *
     * @param outputs the number of neurons
     * @param activation their function
     * @return this builder
     */
    public Builder dense(int outputs, Activation activation) {
      Plan.requireWidth(nextName(), outputs);
      if ((nextInputs() + 1L) * outputs > Integer.MAX_VALUE - 64) {
        throw new IllegalArgumentException(
            nextName()
                + " would have "
                + nextInputs()
                + " × "
                + outputs
                + " weights, more than one array holds");
      }
      layers.add(new Layer(outputs, Objects.requireNonNull(activation, "activation"), null));
      return this;
    }

    /**
     * Adds a layer with copies of the given weights.
     *
     * @param weights {@code weights[i * inputs + j]} leads from input j to output i
     * @param bias one for each output
     * @param activation the neurons' function
     * @return this builder
     * @throws IllegalArgumentException if the sizes disagree or a number is not finite
     */
    public Builder dense(float[] weights, float[] bias, Activation activation) {
      long needed = (long) nextInputs() * bias.length;
      if (weights.length != needed) {
        throw new IllegalArgumentException(
            nextName()
                + " has "
                + nextInputs()
                + " inputs and "
                + bias.length
                + " biases, so it needs "
                + needed
                + " weights, but "
                + weights.length
                + " were given");
      }
      Step.Dense given = PackedDense.of(nextName(), layers.size(), weights, bias, activation);
      layers.add(new Layer(bias.length, activation, given));
      return this;
    }

    /**
     * Sets the seed of the random weights; the default is 0.
     *
     * @param seed any number
     * @return this builder
     */
    public Builder seed(long seed) {
      this.seed = seed;
      return this;
    }

    /**
     * {@return the network}
     *
     * @throws IllegalArgumentException if it has no layer
     */
    public Network build() {
      SplittableRandom random = new SplittableRandom(seed);
      List<Step> steps = new ArrayList<>();
      int fanIn = inputs;
      for (Layer layer : layers) {
        steps.add(layer.given != null ? layer.given : draw(steps.size(), fanIn, layer, random));
        fanIn = layer.width;
      }
      return of(inputs, steps);
    }

    /** Uniform weights with the variance of He for rectifiers, LeCun for SELU, else Glorot. */
    private static Step draw(int source, int fanIn, Layer layer, SplittableRandom random) {
      double variance =
          switch (layer.activation.kind()) {
            case RELU, LEAKY_RELU, ELU, SILU, GELU, GELU_TANH, SOFTPLUS -> 2.0 / fanIn;
            case SELU -> 1.0 / fanIn;
            case IDENTITY, SIGMOID, TANH, SOFTMAX, SIGN, STEP -> 2.0 / (fanIn + layer.width);
          };
      double bound = Math.sqrt(3 * variance);
      float[] weights = new float[fanIn * layer.width];
      for (int i = 0; i < weights.length; i++) {
        weights[i] = (float) ((2 * random.nextDouble() - 1) * bound);
      }
      return Step.Dense.of(source, weights, new float[layer.width], layer.activation);
    }

    private int nextInputs() {
      return layers.isEmpty() ? inputs : layers.getLast().width;
    }

    private String nextName() {
      return "layer " + layers.size();
    }
  }
}
