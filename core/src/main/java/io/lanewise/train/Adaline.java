package io.lanewise.train;

/**
 * The adaptive linear neuron of Widrow and Hoff. Its delta rule takes the error on the continuous
 * sum, e = d − s, so the weights approach the least-squares solution even where no line separates
 * the classes.
 */
public final class Adaline extends ThresholdUnits {
  private Adaline(Builder<Adaline> options) {
    super(options, Loss.SQUARED_ERROR);
  }

  /**
   * Starts the settings for rows of this many inputs.
   *
   * @throws IllegalArgumentException if {@code inputs} is less than 1
   */
  public static Builder<Adaline> builder(int inputs) {
    return new Builder<>(inputs) {
      @Override
      public Adaline build() {
        return new Adaline(this);
      }
    };
  }
}
