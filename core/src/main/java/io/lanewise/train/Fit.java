package io.lanewise.train;

import io.lanewise.Network;
import io.lanewise.train.History.Stop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of {@link Trainer#fit}: the epochs, and the rules that end them. */
final class Fit {
  /** The loss of fewer rows says more about those rows than about the network. */
  private static final int FEWEST_VALIDATION_ROWS = 5;

  /** Adam and cross-entropy can run away without overflowing; this much growth counts too. */
  private static final double MOST_GROWTH = 1e6;

  private final Trainer trainer;
  private final Settings settings;
  private final Progress progress;
  private final Dataset training;
  private final @Nullable Dataset validation;
  private final int @Nullable [] shuffled;
  private final long fingerprint;
  private final Network start;
  private final List<Epoch> log = new ArrayList<>();

  /**
   * Batches divide by this and not by their own weights, which in a small batch would cancel out
   * and in online mode have no effect at all.
   */
  private final double meanWeight;

  /** Measured only once a loss is large enough to need it. */
  private double startLoss = Double.NaN;

  Fit(Trainer trainer, Dataset data) {
    this.trainer = trainer;
    settings = trainer.settings;
    progress = trainer.progress;
    Dataset.Split split =
        settings.validation > 0
            ? data.splitIfEnough(settings.validation, settings.seed, FEWEST_VALIDATION_ROWS)
            : null;
    training = split == null ? data : split.training();
    validation = split == null ? trainer.validationRows : split.heldOut();
    meanWeight = progress.meanWeight("training", training);
    if (validation != null) {
      progress.meanWeight("validation", validation);
    }
    boolean oneBatch = settings.mode.batchRows() >= training.rows();
    shuffled = settings.shuffle && !oneBatch ? new int[training.rows()] : null;
    fingerprint = settings.patience > 0 ? training.fingerprint() : 0;
    start = progress.network();
  }

  History run(int epochs) {
    if (progress.best != null && !isAboutTheseRows(progress.best)) {
      progress.forgetBest();
    }
    progress.restored = false;
    Stop stop = goal(Double.NaN);
    while (stop == null && log.size() < epochs) {
      stop = runEpoch();
    }
    // Weights that meet a goal on the training rows are the ones that were asked for.
    Best kept = stop == Stop.TARGET_ERROR || stop == Stop.ALL_CORRECT ? null : progress.best;
    progress.restored = kept != null;
    progress.publish();
    return new History(
        log, stop == null ? Stop.EPOCH_LIMIT : stop, kept == null ? progress.epochs : kept.epoch());
  }

  /** Patience spent on other rows, or a best loss from them, would keep these from being learnt. */
  private boolean isAboutTheseRows(Best best) {
    return settings.patience > 0
        && best.fingerprint() == fingerprint
        && progress.lossOf(best.network(), validation == null ? training : validation)
            == best.loss();
  }

  private @Nullable Stop runEpoch() {
    float rate = settings.optimizer.rate() * progress.rateScale;
    long started = System.nanoTime();
    double loss = learn();
    long nanos = System.nanoTime() - started;
    requireBounded(loss);
    progress.endEpoch();

    double validationLoss = validation == null ? Double.NaN : measure("validation", validation);
    double trainingLoss = Double.NaN;
    if (settings.patience > 0) {
      trainingLoss = validation == null ? measure("training", training) : Double.NaN;
      remember(validation == null ? trainingLoss : validationLoss);
    }
    Epoch epoch = new Epoch(progress.epochs, loss, validationLoss, rate, training.rows(), nanos);
    log.add(epoch);
    Stop stop = goal(trainingLoss);
    boolean goOn = trainer.listener == null || trainer.listener.onEpoch(epoch, trainer);
    boolean cancelled = !goOn || Thread.currentThread().isInterrupted();
    return stop == null && cancelled ? Stop.CANCELLED : stop;
  }

  /** The rows of the arrays for the next epoch; null for all of them in turn. */
  private int @Nullable [] nextOrder() {
    if (shuffled == null) {
      return training.selection;
    }
    for (int row = 0; row < shuffled.length; row++) {
      shuffled[row] = training.arrayRow(row);
    }
    Shuffle.shuffle(shuffled, settings.seed, progress.epochs);
    return shuffled;
  }

  /** Makes an update for each batch, and returns the mean loss. */
  double learn() {
    int[] order = nextOrder();
    int rows = training.rows();
    double total = 0;
    for (int from = 0, count; from < rows; from += count) {
      count = Math.min(settings.mode.batchRows(), rows - from);
      double loss =
          progress.learner.step(
              training.inputs,
              training.targets,
              training.labels,
              training.weights,
              order,
              from,
              count,
              progress.rateScale,
              meanWeight);
      progress.stepped();
      total += count * loss;
    }
    return total / rows;
  }

  private void requireBounded(double loss) {
    if (loss > MOST_GROWTH && Double.isNaN(startLoss)) {
      startLoss = progress.lossOf(start, training);
    }
    if (loss > MOST_GROWTH * (1 + startLoss)) {
      throw diverged("the loss grew from " + (float) startLoss + " to " + (float) loss);
    }
  }

  private double measure(String name, Dataset data) {
    double loss = progress.loss(data);
    if (!Double.isFinite(loss)) {
      throw diverged("the loss of the " + name + " rows reached " + loss);
    }
    return loss;
  }

  private DivergenceException diverged(String cause) {
    return new DivergenceException(
        "training diverged by step "
            + progress.learner.steps()
            + ": "
            + cause
            + ". The weights are still finite. To avoid divergence, lower the rate from "
            + settings.optimizer.rate()
            + " or scale the data");
  }

  private void remember(double loss) {
    Best best = progress.best;
    int epoch = progress.epochs;
    if (best == null || loss < best.mark() - settings.minImprovement) {
      progress.best = new Best(progress.latest(), epoch, loss, loss, epoch, fingerprint);
    } else if (loss < best.loss()) {
      progress.best =
          new Best(progress.latest(), epoch, loss, best.mark(), best.markEpoch(), fingerprint);
    }
  }

  /** The stopping rule that holds now, if any. {@code trainingLoss} is NaN if not yet measured. */
  private @Nullable Stop goal(double trainingLoss) {
    if (settings.targetError != Settings.NO_TARGET) {
      double error = Double.isNaN(trainingLoss) ? measure("training", training) : trainingLoss;
      if (error <= settings.targetError) {
        return Stop.TARGET_ERROR;
      }
    }
    if (settings.untilAllCorrect
        && Metrics.allCorrect(progress.latest(), training, trainer.backend())) {
      return Stop.ALL_CORRECT;
    }
    Best best = progress.best;
    boolean stale = best != null && progress.epochs - best.markEpoch() >= settings.patience;
    return stale ? Stop.NO_IMPROVEMENT : null;
  }
}
