package io.lanewise.train;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One layer of threshold neurons, y = sign(s), that learns pair by pair with w ← w + η·e·x. {@link
 * Adaline} and {@link Perceptron} differ only in the error e.
 *
 * <p>One unit tells two classes apart, and several classes take one unit each. Targets are 1 for a
 * unit's class and -1 otherwise; 0 is read as -1. Threads that share one take turns.
 */
public abstract sealed class ThresholdUnits permits Adaline, Perceptron {
  private final TrainerBuilder builder;
  private final boolean rateChosen;

  /** Made at the first use, since the default rate depends on the first rows seen. */
  private @Nullable Trainer trainer;

  ThresholdUnits(Builder<?> options, Loss loss) {
    TrainingState state = options.resumed;
    if (state == null) {
      builder = Trainer.builder(options.start()).loss(loss).mode(Mode.ONLINE);
      builder.seed(options.seed).shuffle(options.shuffle);
    } else if (state.settings.loss.equals(loss) && isLinear(state.latest())) {
      builder = Trainer.builder(state);
    } else {
      throw new IllegalArgumentException(
          "the checkpoint trains "
              + state.latest()
              + " with "
              + state.settings.loss
              + ", not one linear layer with "
              + loss
              + "; resume it with Trainer.builder");
    }
    builder.listener = options.listener;
    builder.backend = options.backend;
    if (options.targetError != Settings.NO_TARGET) {
      builder.targetError(options.targetError);
    }
    builder.settings.untilAllCorrect = builder.settings.targetError == Settings.NO_TARGET;
    if (options.rule != null) {
      builder.optimizer(options.rule);
    }
    rateChosen = options.rule != null || state != null;
  }

  private static boolean isLinear(Network network) {
    return network.isChain()
        && network.layers() == 1
        && network.activation(0).equals(Activation.IDENTITY);
  }

  /**
   * Learns until it converges or has run {@code maxEpochs} more epochs; {@link History#converged()}
   * says which. Converged means that no row is misclassified or, if a target error was set, that it
   * is reached.
   *
   * @throws IllegalArgumentException if a width is wrong or a target is not 1, -1 or 0
   * @throws DivergenceException if the rate is too high for these inputs
   */
  public final synchronized History fit(Dataset data, int maxEpochs) {
    Dataset signed = signed(data);
    return trainer(signed).fit(signed, maxEpochs);
  }

  /**
   * Applies the rule once, to one row of inputs and its target for each unit.
   *
   * @throws IllegalArgumentException if a width is wrong or a target is not 1, -1 or 0
   * @throws DivergenceException if the rate is too high for these inputs
   */
  public final synchronized void step(float[] inputs, float... targets) {
    Dataset pair = signed(Dataset.of(inputs, targets, 1));
    trainer(pair).step(inputs, pair.targets, 1);
  }

  private Dataset signed(Dataset data) {
    data.requireWidths(builder.start.inputs(), builder.start.outputs());
    int width = data.targetWidth();
    float[] signs = new float[data.targets.length];
    for (int row = 0; row < data.rows(); row++) {
      int start = data.arrayRow(row) * width;
      for (int i = start; i < start + width; i++) {
        if (!Targets.isMark(data.targets[i])) {
          throw new IllegalArgumentException(
              Require.cell("targets", data.targets, i, width)
                  + "; give 1 for the class and -1 otherwise, or fit numbers with a Trainer");
        }
        signs[i] = data.targets[i] == 1 ? 1 : -1;
      }
    }
    return data.withTargets(signs);
  }

  private Trainer trainer(Dataset first) {
    if (trainer == null) {
      if (!rateChosen) {
        builder.optimizer(Optimizer.sgd(stableRate(first)));
      }
      trainer = builder.build();
    }
    return trainer;
  }

  /** A step multiplies its row's error by 1 - η·|x|², so this rate overshoots on no row. */
  private static float stableRate(Dataset data) {
    double total = 0;
    double most = 0;
    for (int row = 0; row < data.rows(); row++) {
      int start = data.arrayRow(row) * data.inputWidth();
      double squares = 1;
      for (int i = start; i < start + data.inputWidth(); i++) {
        squares += (double) data.inputs[i] * data.inputs[i];
      }
      total += squares;
      most = Math.max(most, squares);
    }
    return (float) Math.max(Math.min(0.1 * data.rows() / total, 1 / most), Float.MIN_NORMAL);
  }

  /**
   * The continuous sum s of each unit, for any number of rows: rows × units, row-major.
   *
   * @throws IllegalArgumentException if the inputs are not whole rows
   */
  public final float[] sum(float... inputs) {
    return network().predict(inputs);
  }

  /** The binary output y = sign(s) of each unit, 1 or -1, laid out and checked as {@link #sum}. */
  public final float[] output(float... inputs) {
    float[] outputs = sum(inputs);
    for (int i = 0; i < outputs.length; i++) {
      outputs[i] = outputs[i] == 0 ? 1 : Math.signum(outputs[i]);
    }
    return outputs;
  }

  /**
   * The class of one row: the unit with the greatest sum or, for a single unit, 1 if it fires and 0
   * if not.
   *
   * @throws IllegalArgumentException unless the inputs are one row and its sums are finite
   */
  public final int classify(float... inputs) {
    float[] sums = Neuron.predictOne(network(), inputs);
    Require.finite("sums", sums, 1, sums.length);
    if (sums.length == 1) {
      return sums[0] >= 0 ? 1 : 0;
    }
    return Targets.greatest(sums, 0, sums.length);
  }

  /** An immutable snapshot of the weights, as one linear layer whose outputs are the sums. */
  public final synchronized Network network() {
    return trainer == null ? builder.start : trainer.network();
  }

  /**
   * A checkpoint, for {@link Builder#resume}.
   *
   * @throws IllegalStateException if no rate was given and nothing has been learnt yet
   */
  public final synchronized TrainingState state() {
    if (trainer == null && !rateChosen) {
      throw new IllegalStateException("the rate is not known yet; give one, or fit first");
    }
    return (trainer == null ? builder.build() : trainer).state();
  }

  /**
   * The settings of an {@link Adaline} or a {@link Perceptron}. Not thread-safe.
   *
   * @param <T> what it builds
   */
  public abstract static class Builder<T extends ThresholdUnits> {
    private static final float START_RANGE = 0.01f;

    private final int inputs;
    private int units = 1;
    private long seed;
    private boolean shuffle = true;
    private double targetError = Settings.NO_TARGET;
    private @Nullable Optimizer rule;
    private @Nullable Network given;
    private @Nullable TrainingState resumed;
    private @Nullable EpochListener listener;
    private @Nullable Backend backend;

    Builder(int inputs) {
      this.inputs = Require.atLeastOne("the number of inputs", inputs);
    }

    /** The number of units: one for two classes, which is the default, or one for each class. */
    public Builder<T> units(int units) {
      this.units = Require.atLeastOne("the number of units", units);
      return this;
    }

    /**
     * Starts from these weights, units × inputs, and one bias a unit, in place of small random
     * ones.
     */
    public Builder<T> weights(float[] weights, float... bias) {
      given = Network.builder(inputs).dense(weights, bias, Activation.IDENTITY).build();
      return units(bias.length);
    }

    /** The rate η. The default is one that is stable for the first rows it learns from. */
    public Builder<T> rate(float rate) {
      rule = Optimizer.sgd(rate);
      return this;
    }

    /** Decides the starting weights and the shuffle. The default is 0. */
    public Builder<T> seed(long seed) {
      this.seed = seed;
      return this;
    }

    /** Whether each epoch takes the rows in a new order, as it does by default. */
    public Builder<T> shuffle(boolean shuffle) {
      this.shuffle = shuffle;
      return this;
    }

    /**
     * Goes on until the mean error of a row is at most this, however many rows are classified
     * rightly. The error is ½·Σ(d − s)² for Adaline, and the number of wrong units for the
     * perceptron.
     */
    public Builder<T> targetError(double error) {
      Require.notNegative("the target error", error);
      targetError = error;
      return this;
    }

    /** Hears of each epoch, and may cancel the fit. */
    public Builder<T> listener(EpochListener listener) {
      this.listener = listener;
      return this;
    }

    /** The kernels to learn with. The default is {@link Backend#active()}. */
    public Builder<T> backend(Backend backend) {
      this.backend = backend;
      return this;
    }

    /** Goes on from a checkpoint, with its weights, units, seed and shuffle. */
    public Builder<T> resume(TrainingState state) {
      resumed = state;
      return this;
    }

    /**
     * Makes the units.
     *
     * @throws IllegalArgumentException if the weights or the checkpoint do not suit the rest
     */
    public abstract T build();

    private Network start() {
      if (given != null) {
        if (given.outputs() != units) {
          throw new IllegalArgumentException(
              "there are " + units + " units, but weights for " + given.outputs() + " were given");
        }
        return given;
      }
      SplittableRandom random = new SplittableRandom(seed);
      float[] weights = Require.newRows("weights", units, inputs);
      for (int i = 0; i < weights.length; i++) {
        weights[i] = START_RANGE * (float) (2 * random.nextDouble() - 1);
      }
      return Network.builder(inputs).dense(weights, new float[units], Activation.IDENTITY).build();
    }
  }
}
