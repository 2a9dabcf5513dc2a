package io.lanewise.train;

import io.lanewise.Backend;
import io.lanewise.Network;
import org.jspecify.annotations.Nullable;

/**
 * Trains a chain of dense layers by backpropagation, on its own copy of the weights.
 *
 * <p>Threads that share a trainer take turns: a call waits while another thread's {@link #fit} or
 * {@link #step} runs. Only {@link #published()} never waits, so serving threads should use that.
 */
public final class Trainer {
  final @Nullable Dataset validationRows;
  final @Nullable EpochListener listener;
  final Settings settings;
  final Progress progress;
  final TargetRule targetRule;

  private final Recipe recipe;
  private final int inputWidth;
  private final int outputWidth;

  Trainer(TrainerBuilder builder, Settings settings) {
    this.settings = settings;
    recipe =
        new Recipe(
            settings.loss,
            settings.optimizer,
            settings.l2,
            settings.dropout,
            settings.clipNorm,
            settings.classWeights,
            settings.seed,
            builder.backend == null ? Backend.active() : builder.backend,
            builder.threads,
            builder.executor);
    progress = new Progress(builder, settings, recipe);
    inputWidth = builder.start.inputs();
    outputWidth = builder.start.outputs();
    targetRule = TargetRule.of(settings, Settings.endsInSoftmax(builder.start));
    validationRows = builder.validationRows;
    listener = builder.listener;
    if (validationRows != null) {
      check(validationRows);
    }
  }

  /** Starts from the weights of {@code network}, which stays as it is. */
  public static TrainerBuilder builder(Network network) {
    return new TrainerBuilder(network);
  }

  /**
   * Goes on from a checkpoint. The builder starts with the settings of the trainer that made it;
   * the listener, validation rows, publishing, back end and threads are the caller's to give again.
   * An optimiser of another kind starts with fresh moments.
   */
  public static TrainerBuilder builder(TrainingState state) {
    return new TrainerBuilder(state);
  }

  /**
   * Runs up to {@code epochs} more passes over the data, then publishes the result. Two fits on the
   * same data give the bits of one fit of their joint length. If the thread is interrupted, the fit
   * ends after the current epoch and leaves the flag set.
   *
   * @throws IllegalArgumentException if {@code epochs} is negative or the data does not suit the
   *     network and the loss; nothing has changed then
   * @throws DivergenceException if the run overflows or its loss grows a millionfold; the last
   *     finite weights are kept
   */
  public synchronized History fit(Dataset data, int epochs) {
    if (epochs < 0) {
      throw new IllegalArgumentException("the number of epochs is " + epochs + "; give 0 or more");
    }
    check(data);
    try {
      return new Fit(this, data).run(epochs);
    } finally {
      progress.learner.release();
    }
  }

  /**
   * Makes exactly one update, on the mean gradient of the first {@code rows} rows, whatever the
   * mode. Once warm, on one thread, it allocates nothing.
   *
   * @param inputs row-major; it may have room for more rows if {@code targets} has the same room
   * @param targets rows × the network's outputs
   * @return the mean loss of the rows before the update
   * @throws IllegalArgumentException if a size is wrong, a value is not finite or a target does not
   *     suit the loss; the weights stay as they were
   * @throws DivergenceException if the update overflows; the weights stay as they were
   */
  public double step(float[] inputs, float[] targets, int rows) {
    return checkedStep(inputs, targets, null, rows);
  }

  /**
   * As {@link #step(float[], float[], int)}, on the weighted mean gradient. A single row has no
   * others to be weighed against, so its weight multiplies its gradient and its loss.
   *
   * @param weights one for each row, finite and not negative
   */
  public double step(float[] inputs, float[] targets, float[] weights, int rows) {
    Require.holds("sample weights", weights, rows, 1);
    Require.weights("sample weight", weights, rows);
    return checkedStep(inputs, targets, weights, rows);
  }

  private synchronized double checkedStep(
      float[] inputs, float[] targets, float @Nullable [] weights, int rows) {
    Require.atLeastOne("the number of rows", rows);
    if (inputs.length != (long) rows * inputWidth || targets.length != (long) rows * outputWidth) {
      requireEqualRoom(inputs, targets, rows);
    }
    if (!targetRule.allowsAnything()) {
      for (int row = 0; row < rows; row++) {
        targetRule.check(targets, row, outputWidth);
      }
    }
    if (progress.best != null) {
      progress.forgetBest();
    }
    double meanWeight = rows == 1 ? 1 : 0;
    double loss =
        progress.learner.step(
            inputs, targets, null, weights, null, 0, rows, progress.rateScale, meanWeight);
    progress.stepped();
    return loss;
  }

  /** Spare room in one array alone is more likely a wrong width than a reused buffer. */
  private void requireEqualRoom(float[] inputs, float[] targets, int rows) {
    Require.holds("inputs", inputs, rows, inputWidth);
    Require.holds("targets", targets, rows, outputWidth);
    long room = Math.min(inputs.length / inputWidth, targets.length / outputWidth);
    if (inputs.length != room * inputWidth) {
      throw Require.wrongLength("inputs", inputs, rows, inputWidth);
    }
    if (targets.length != room * outputWidth) {
      throw Require.wrongLength("targets", targets, rows, outputWidth);
    }
  }

  /**
   * The weighted mean loss of {@link #network()} on the data, without dropout or the L2 term.
   *
   * @throws IllegalArgumentException if the data does not suit the network and the loss
   */
  public synchronized double loss(Dataset data) {
    check(data);
    try {
      progress.meanWeight("given", data);
      return progress.restored ? progress.lossOf(network(), data) : progress.loss(data);
    } finally {
      progress.learner.release();
    }
  }

  private void check(Dataset data) {
    data.requireWidths(inputWidth, outputWidth);
    data.requireTargets(targetRule);
  }

  /** An immutable snapshot of the weights: after a fit with early stopping, the best ones. */
  public synchronized Network network() {
    return progress.network();
  }

  /** Makes {@link #network()} the snapshot that {@link #published()} gives. */
  public synchronized void publish() {
    progress.publish();
  }

  /**
   * The snapshot last published; at first, the starting network. Any thread may call this at any
   * time: it is one volatile read.
   */
  public Network published() {
    return progress.published;
  }

  /** An immutable checkpoint. Take it between fits or steps, or from the listener. */
  public synchronized TrainingState state() {
    return progress.state();
  }

  /** The number of complete epochs so far, those before a checkpoint included. */
  public synchronized int epochs() {
    return progress.epochs;
  }

  /** The number of updates that the optimiser has made, those before a checkpoint included. */
  public synchronized long steps() {
    return progress.learner.steps();
  }

  /** The back end that does the arithmetic. */
  public Backend backend() {
    return recipe.backend();
  }

  /**
   * Trains a throwaway copy on made-up rows until the JIT has compiled the kernels for this mode,
   * which takes about two seconds. The weights, the optimiser and the results of later calls do not
   * change.
   */
  public void warmUp() {
    Rehearsal.warmUp(this);
  }
}
