package io.lanewise.train;

import io.lanewise.Network;
import org.jspecify.annotations.Nullable;

/** What changes as a trainer works: the weights, their snapshots and the counters. */
final class Progress {
  final Learner learner;
  int epochs;
  float rateScale;
  @Nullable Best best;

  /**
   * Whether {@link #network()} gives the best weights. The learner keeps the latest meanwhile, so
   * that two fits in a row give the bits of one long fit.
   */
  boolean restored;

  /** The one field that is read without the trainer's lock. */
  volatile Network published;

  private final Settings settings;
  private final int publishEvery;

  /** A snapshot of the learner's weights, until the next update. */
  private @Nullable Network latest;

  Progress(TrainerBuilder builder, Settings settings, Recipe recipe) {
    this.settings = settings;
    learner = new Learner(builder.start, recipe);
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
  }

  TrainingState state() {
    return new TrainingState(
        settings, latest(), learner.moments(), learner.steps(), epochs, best, restored);
  }

  /** Notes that the learner has made an update. */
  void stepped() {
    latest = null;
    if (publishEvery > 0 && learner.steps() % publishEvery == 0) {
      publish();
    }
  }

  void endEpoch() {
    rateScale = settings.schedule.scale(++epochs);
  }

  Network network() {
    return restored && best != null ? best.network() : latest();
  }

  Network latest() {
    if (latest == null) {
      latest = learner.network();
    }
    return latest;
  }

  void publish() {
    published = network();
  }

  /** Drops early stopping's memory, and goes on from the weights that {@link #network()} gives. */
  void forgetBest() {
    if (restored && best != null) {
      latest = best.network();
      learner.setWeights(latest);
    }
    best = null;
    restored = false;
  }

  /** The mean loss of the latest weights. */
  double loss(Dataset data) {
    return learner.loss(data);
  }

  double lossOf(Network other, Dataset data) {
    Network current = latest();
    learner.setWeights(other);
    try {
      return loss(data);
    } finally {
      learner.setWeights(current);
    }
  }

  /** Refuses rows that all weigh nothing, since their loss would read as a perfect 0. */
  double meanWeight(String name, Dataset data) {
    double mean = learner.meanWeight(data);
    if (!(mean > 0)) {
      throw new IllegalArgumentException(
          "the " + name + " rows all have weight 0; give some a positive sample and class weight");
    }
    return mean;
  }
}
