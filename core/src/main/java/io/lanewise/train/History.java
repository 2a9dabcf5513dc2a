package io.lanewise.train;

import java.util.List;

/**
 * What one call of {@link Trainer#fit} did. Immutable.
 *
 * @param epochs the epochs of that call, in order; none if its goal was met from the start
 * @param stop why it ended
 * @param keptEpoch the number of the epoch whose weights the trainer now gives: the best one under
 *     early stopping, else the last
 */
public record History(List<Epoch> epochs, Stop stop, int keptEpoch) {
  /** Copies the list. */
  public History {
    epochs = List.copyOf(epochs);
  }

  /** Whether the fit ended by one of its stopping rules, not by the limit or the listener. */
  public boolean converged() {
    return stop != Stop.EPOCH_LIMIT && stop != Stop.CANCELLED;
  }

  /** Training rows a second over all epochs, or 0 if there was none. */
  public double rowsPerSecond() {
    double rows = 0;
    double nanos = 0;
    for (Epoch epoch : epochs) {
      rows += epoch.rows();
      nanos += (double) epoch.nanos();
    }
    return rows * 1e9 / Math.max(1, nanos);
  }

  /** Why a fit ended. */
  public enum Stop {
    /** It ran all the epochs that it was given. */
    EPOCH_LIMIT,
    /** The mean loss of the training rows reached the target error. */
    TARGET_ERROR,
    /** No training row is misclassified. */
    ALL_CORRECT,
    /** Early stopping ran out of patience. */
    NO_IMPROVEMENT,
    /** The listener returned false, or the thread was interrupted. */
    CANCELLED
  }
}
