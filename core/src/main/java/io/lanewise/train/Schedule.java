package io.lanewise.train;

/**
 * How the optimiser's rate changes from epoch to epoch. Immutable. Epochs are counted over the life
 * of a trainer, across calls of {@link Trainer#fit} and across checkpoints; {@link Trainer#step}
 * uses the rate of the epoch that would come next.
 */
public final class Schedule {
  /** The optimiser's own rate, always. */
  public static final Schedule CONSTANT = new Schedule(false, 1, 1);

  private final boolean cosine;
  private final int epochs;
  private final float factor;

  private Schedule(boolean cosine, int epochs, float factor) {
    this.cosine = cosine;
    this.epochs = Require.atLeastOne("the schedule's number of epochs", epochs);
    this.factor = factor;
    if (!(factor >= 0 && factor <= 1) || (factor == 0 && !cosine)) {
      throw new IllegalArgumentException(
          "the schedule's factor is " + factor + ", but must lie between 0 and 1");
    }
  }

  /**
   * Multiplies the rate by {@code factor} after every {@code epochs} epochs.
   *
   * @throws IllegalArgumentException unless {@code epochs >= 1} and {@code 0 < factor <= 1}
   */
  public static Schedule step(int epochs, float factor) {
    return new Schedule(false, epochs, factor);
  }

  /** The same as {@code cosine(epochs, 0)}. */
  public static Schedule cosine(int epochs) {
    return cosine(epochs, 0);
  }

  /**
   * Lowers the rate along half a cosine towards {@code floor} times the optimiser's rate. Epochs
   * past the first {@code epochs} keep the last of their rates.
   *
   * @throws IllegalArgumentException unless {@code epochs >= 1} and {@code 0 <= floor <= 1}
   */
  public static Schedule cosine(int epochs, float floor) {
    return new Schedule(true, epochs, floor);
  }

  /**
   * Reads {@code constant}, {@code step(10, 0.5)} or {@code cosine(100, 0.0)}, as {@link #toString}
   * writes them.
   *
   * @throws IllegalArgumentException for any other text
   */
  public static Schedule parse(String text) {
    String[] parts = text.strip().split("[(,)]", -1);
    if (parts.length == 1 && parts[0].equals("constant")) {
      return CONSTANT;
    }
    boolean cosine = parts[0].equals("cosine");
    if (parts.length != 4 || !parts[3].isEmpty() || !(cosine || parts[0].equals("step"))) {
      throw new IllegalArgumentException(
          "the schedule is '"
              + text
              + "'; give constant, step(EPOCHS, FACTOR) or cosine(EPOCHS, FLOOR)");
    }
    return new Schedule(cosine, Integer.parseInt(parts[1].strip()), Float.parseFloat(parts[2]));
  }

  /** What multiplies the rate once {@code done} epochs are complete. */
  float scale(int done) {
    if (factor == 1) {
      return 1;
    }
    // StrictMath, so that a checkpoint goes on with the same bits on another JVM.
    if (cosine) {
      double angle = Math.PI * Math.min(done, epochs - 1) / epochs;
      return (float) (factor + (1.0 - factor) * (1 + StrictMath.cos(angle)) / 2);
    }
    int drops = done / epochs;
    return (float) StrictMath.pow(factor, drops);
  }

  @Override
  public String toString() {
    return factor == 1 ? "constant" : (cosine ? "cosine(" : "step(") + epochs + ", " + factor + ")";
  }
}
