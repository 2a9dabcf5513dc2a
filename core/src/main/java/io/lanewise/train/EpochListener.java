package io.lanewise.train;

/** Hears of each epoch, on the thread that called {@link Trainer#fit}. */
@FunctionalInterface
public interface EpochListener {
  /**
   * Called after each epoch. This is the place to take {@link Trainer#state()} for a checkpoint, or
   * to {@link Trainer#publish()}.
   *
   * @return true to go on, false to cancel the fit
   */
  boolean onEpoch(Epoch epoch, Trainer trainer);
}
