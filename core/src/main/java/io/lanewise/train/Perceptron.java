package io.lanewise.train;

/**
 * Rosenblatt's perceptron. Its rule takes the error on the thresholded output, e = d − y, so only
 * mistakes move the weights, and it converges if a line separates the classes.
 */
public final class Perceptron extends ThresholdUnits {
  private Perceptron(Builder<Perceptron> options) {
    super(options, Loss.PERCEPTRON);
  }

  /**
   * Starts the settings for rows of this many inputs.
   *
   * @throws IllegalArgumentException if {@code inputs} is less than 1
   */
  public static Builder<Perceptron> builder(int inputs) {
    return new Builder<>(inputs) {
      @Override
      public Perceptron build() {
        return new Perceptron(this);
      }
    };
  }
}
