package io.lanewise.train;

import org.jspecify.annotations.Nullable;

/** The order in which a fit takes its training rows, and how much an average row weighs. */
final class Batches {
  /**
   * Batches divide by this and not by their own weights, which in a small batch would cancel out
   * and in online mode have no effect at all.
   */
  final double meanWeight;

  private final Dataset data;
  private final long seed;
  private final int @Nullable [] shuffled;

  Batches(Dataset data, Settings settings, Learner learner) {
    this.data = data;
    seed = settings.seed;
    meanWeight = meanWeight("training", data, learner);
    boolean oneBatch = settings.mode.batchRows() >= data.rows();
    shuffled = settings.shuffle && !oneBatch ? new int[data.rows()] : null;
  }

  /** Refuses rows that all weigh nothing, since their loss would read as a perfect 0. */
  static double meanWeight(String name, Dataset data, Learner learner) {
    double mean = learner.meanWeight(data.targets, data.weights, data.selection, 0, data.rows());
    if (!(mean > 0)) {
      throw new IllegalArgumentException(
          "the " + name + " rows all have weight 0; give some a positive sample and class weight");
    }
    return mean;
  }

  /** The rows of the arrays for the epoch after {@code done}; null for all of them in turn. */
  int @Nullable [] order(int done) {
    if (shuffled == null) {
      return data.selection;
    }
    for (int row = 0; row < shuffled.length; row++) {
      shuffled[row] = data.arrayRow(row);
    }
    Shuffle.shuffle(shuffled, seed, done);
    return shuffled;
  }
}
