package io.lanewise.train;

import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.train.History.Stop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Trains a chain of dense layers by backpropagation, on its own copy of the weights.
 *
 * <p>Threads that share a trainer take turns: a call waits while another thread's {@link #fit} or
 * {@link #step} runs. Only {@link #published()} never waits, so serving threads should use that.
 */
public final class Trainer {
  /** The loss of fewer rows says more about those rows than about the network. */
  private static final int FEWEST_VALIDATION_ROWS = 5;

  private final Settings settings;
  private final Recipe recipe;
  private final Learner learner;
  private final int inputWidth;
  private final int outputWidth;
  private final TargetRule targetRule;
  private final @Nullable Dataset validationRows;
  private final @Nullable EpochListener listener;
  private final int publishEvery;

  private int epochs;
  private float rateScale;
  private @Nullable Best best;

  /**
   * Whether {@link #network()} gives the best weights. The learner keeps the latest meanwhile, so
   * that two fits in a row give the bits of one long fit.
   */
  private boolean restored;

  /** A snapshot of the learner's weights, until the next update. */
  private @Nullable Network latest;

  private volatile Network published;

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
    learner = new Learner(builder.start, recipe);
    inputWidth = builder.start.inputs();
    outputWidth = builder.start.outputs();
    targetRule = new TargetRule(settings, Settings.endsInSoftmax(builder.start));
    validationRows = builder.validationRows;
    listener = builder.listener;
    publishEvery = builder.publishEvery;
    latest = builder.start;
    TrainingState state = builder.resumed;
    if (state != null) {
      epochs = state.epochs();
      best = state.best;
      restored = state.restored;
      if (settings.optimizer.rule == state.settings.optimizer.rule) {
        learner.restore(state.steps(), state.moments());
      }
    }
    published = state == null ? builder.start : state.network();
    rateScale = settings.schedule.scale(epochs);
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
   * @throws DivergenceException if the run overflows; the last finite weights are kept
   */
  public synchronized History fit(Dataset data, int epochs) {
    if (epochs < 0) {
      throw new IllegalArgumentException("the number of epochs is " + epochs + "; give 0 or more");
    }
    check(data);
    Dataset.Split split =
        settings.validation > 0
            ? data.splitIfEnough(settings.validation, settings.seed, FEWEST_VALIDATION_ROWS)
            : null;
    Dataset training = split == null ? data : split.training();
    Dataset validation = split == null ? validationRows : split.heldOut();
    Batches batches = new Batches(training, settings, learner);
    if (validation != null) {
      Batches.meanWeight("validation", validation, learner);
    }
    takeUp(validation == null ? training : validation);

    List<Epoch> log = new ArrayList<>();
    Stop stop = goal(training, Double.NaN);
    while (stop == null && log.size() < epochs) {
      stop = runEpoch(batches, training, validation, log);
    }
    // Weights that meet a goal on the training rows are the ones that were asked for.
    restored = best != null && stop != Stop.TARGET_ERROR && stop != Stop.ALL_CORRECT;
    publish();
    int kept = restored && best != null ? best.epoch() : this.epochs;
    return new History(log, stop == null ? Stop.EPOCH_LIMIT : stop, kept);
  }

  private @Nullable Stop runEpoch(
      Batches batches, Dataset training, @Nullable Dataset validation, List<Epoch> log) {
    long started = System.nanoTime();
    float rate = settings.optimizer.rate() * rateScale;
    int rows = training.rows();
    int[] order = batches.order(epochs);
    double total = 0;
    for (int from = 0; from < rows; ) {
      int count = Math.min(settings.mode.batchRows(), rows - from);
      total +=
          count
              * update(
                  training.inputs,
                  training.targets,
                  training.weights,
                  order,
                  from,
                  count,
                  batches.meanWeight);
      from += count;
    }
    long nanos = System.nanoTime() - started;
    rateScale = settings.schedule.scale(++epochs);

    double validationLoss = validation == null ? Double.NaN : loss(learner, validation);
    double trainingLoss = Double.NaN;
    if (settings.patience > 0) {
      trainingLoss = validation == null ? loss(learner, training) : Double.NaN;
      remember(validation == null ? trainingLoss : validationLoss);
    }
    Epoch epoch = new Epoch(epochs, total / rows, validationLoss, rate, rows, nanos);
    log.add(epoch);
    Stop stop = goal(training, trainingLoss);
    boolean goOn = listener == null || listener.onEpoch(epoch, this);
    boolean cancelled = !goOn || Thread.currentThread().isInterrupted();
    return stop == null && cancelled ? Stop.CANCELLED : stop;
  }

  /** The stopping rule that holds now, if any. {@code trainingLoss} is NaN if not yet measured. */
  private @Nullable Stop goal(Dataset training, double trainingLoss) {
    if (settings.targetError != Settings.NO_TARGET) {
      double error = Double.isNaN(trainingLoss) ? loss(learner, training) : trainingLoss;
      if (error <= settings.targetError) {
        return Stop.TARGET_ERROR;
      }
    }
    if (settings.untilAllCorrect && Metrics.allCorrect(latest(), training, recipe.backend())) {
      return Stop.ALL_CORRECT;
    }
    boolean stale = best != null && epochs - best.markEpoch() >= settings.patience;
    return stale ? Stop.NO_IMPROVEMENT : null;
  }

  private void remember(double loss) {
    if (best == null || loss < best.mark() - settings.minImprovement) {
      best = new Best(latest(), epochs, loss, loss, epochs);
    } else if (loss < best.loss()) {
      best = new Best(latest(), epochs, loss, best.mark(), best.markEpoch());
    }
  }

  /**
   * Keeps early stopping's memory only if it is about these rows, which the best weights show by
   * giving the same loss again. A best loss from other rows might never be beaten.
   */
  private void takeUp(Dataset watched) {
    if (best != null
        && (settings.patience == 0 || lossOf(best.network(), watched) != best.loss())) {
      forgetBest();
    }
    restored = false;
  }

  private double lossOf(Network other, Dataset data) {
    Network current = latest();
    learner.setWeights(other);
    try {
      return loss(learner, data);
    } finally {
      learner.setWeights(current);
    }
  }

  /** Goes on from the weights that {@link #network()} gives. */
  private void forgetBest() {
    if (restored && best != null) {
      latest = best.network();
      learner.setWeights(latest);
    }
    best = null;
    restored = false;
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
    if (best != null) {
      forgetBest();
    }
    return update(inputs, targets, weights, null, 0, rows, rows == 1 ? 1 : 0);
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

  private double update(
      float[] inputs,
      float[] targets,
      float @Nullable [] weights,
      int @Nullable [] order,
      int from,
      int count,
      double meanWeight) {
    double loss = learner.step(inputs, targets, weights, order, from, count, rateScale, meanWeight);
    latest = null;
    if (publishEvery > 0 && learner.steps() % publishEvery == 0) {
      publish();
    }
    return loss;
  }

  /**
   * The weighted mean loss of {@link #network()} on the data, without dropout or the L2 term.
   *
   * @throws IllegalArgumentException if the data does not suit the network and the loss
   */
  public synchronized double loss(Dataset data) {
    check(data);
    Batches.meanWeight("data's", data, learner);
    return restored ? lossOf(network(), data) : loss(learner, data);
  }

  private static double loss(Learner learner, Dataset data) {
    return learner.loss(data.inputs, data.targets, data.weights, data.selection, 0, data.rows());
  }

  private void check(Dataset data) {
    data.requireWidths(inputWidth, outputWidth);
    data.requireTargets(targetRule);
  }

  /** An immutable snapshot of the weights: after a fit with early stopping, the best ones. */
  public synchronized Network network() {
    return restored && best != null ? best.network() : latest();
  }

  private Network latest() {
    if (latest == null) {
      latest = learner.network();
    }
    return latest;
  }

  /** Makes {@link #network()} the snapshot that {@link #published()} gives. */
  public synchronized void publish() {
    published = network();
  }

  /**
   * The snapshot last published; at first, the starting network. Any thread may call this at any
   * time: it is one volatile read.
   */
  public Network published() {
    return published;
  }

  /** An immutable checkpoint. Take it between fits or steps, or from the listener. */
  public synchronized TrainingState state() {
    return new TrainingState(
        settings, latest(), learner.moments(), learner.steps(), epochs, best, restored);
  }

  /** The number of complete epochs so far, those before a checkpoint included. */
  public synchronized int epochs() {
    return epochs;
  }

  /** The number of updates that the optimiser has made, those before a checkpoint included. */
  public synchronized long steps() {
    return learner.steps();
  }

  /** The back end that does the arithmetic. */
  public Backend backend() {
    return recipe.backend();
  }

  /**
   * Trains a throwaway copy on made-up rows until the JIT has compiled the kernels for this mode,
   * which usually takes a second or two. The weights, the optimiser and the results of later calls
   * do not change.
   */
  public void warmUp() {
    Rehearsal.warmUp(network(), recipe, settings.mode, targetRule);
  }
}
