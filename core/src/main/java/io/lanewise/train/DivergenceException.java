package io.lanewise.train;

/** Training has overflowed. The step was not taken, so the last finite weights are kept. */
public final class DivergenceException extends ArithmeticException {
  private static final long serialVersionUID = 1;

  DivergenceException(String message) {
    super(message);
  }
}
