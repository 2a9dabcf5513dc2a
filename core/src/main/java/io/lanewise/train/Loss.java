package io.lanewise.train;

import io.lanewise.Activation;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What training minimises: a sum over a row's outputs y and targets d, averaged over the rows. */
public final class Loss {
  /** The error of backpropagation and of Adaline: ½ Σ (y − d)². */
  public static final Loss SQUARED_ERROR = new Loss("squared-error", Float.POSITIVE_INFINITY);

  /**
   * −Σ d·ln y for a softmax output, whose targets sum to 1. For sigmoid outputs, each is a binary
   * label of its own: −Σ (d·ln y + (1 − d)·ln(1 − y)). It is exact at any size of the sums.
   */
  public static final Loss CROSS_ENTROPY = new Loss("cross-entropy", 0);

  /**
   * Rosenblatt's rule, for an identity output and targets of ±1: the error is sign(y) − d. Its
   * value is the number of wrong signs.
   */
  public static final Loss PERCEPTRON = new Loss("perceptron", 0);

  private static final String HUBER = "huber";

  private final String name;

  /** The error beyond which the loss is linear; 0 if it is not of Huber's family. */
  final float limit;

  private Loss(String name, float limit) {
    this.name = name;
    this.limit = limit;
  }

  /**
   * {@return the squared error for errors up to {@code delta}, continued as a straight line}
   *
   * @param delta a positive number
   */
  public static Loss huber(float delta) {
    if (!(delta > 0 && Float.isFinite(delta))) {
      throw new IllegalArgumentException("Huber's delta is " + delta + "; it must be above 0");
    }
    return new Loss(HUBER + "(" + delta + ")", delta);
  }

  /**
   * {@return the loss that {@link #toString} names}
   *
   * @param text such as {@code cross-entropy} or {@code huber(1.5)}
   * @throws IllegalArgumentException if it names none
   */
  public static Loss parse(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    for (Loss loss : new Loss[] {SQUARED_ERROR, CROSS_ENTROPY, PERCEPTRON}) {
      if (loss.name.equals(name)) {
        return loss;
      }
    }
    if (name.equals(HUBER)) {
      return huber(1);
    }
    if (name.startsWith(HUBER + "(") && name.endsWith(")")) {
      return huber(Float.parseFloat(name.substring(HUBER.length() + 1, name.length() - 1)));
    }
    throw new IllegalArgumentException(
        "'" + text + "' is no loss; use squared-error, cross-entropy, huber(delta) or perceptron");
  }

  /** Throws unless this loss can be taken on such an output layer. */
  void requireFits(Activation output, int outputs) {
    boolean softmax = output.equals(Activation.SOFTMAX);
    if (equals(CROSS_ENTROPY) && !softmax && !output.equals(Activation.SIGMOID)) {
      throw new IllegalArgumentException(
          "cross-entropy needs a softmax or sigmoid output, but the last layer is " + output);
    }
    if (equals(PERCEPTRON) && !output.equals(Activation.IDENTITY)) {
      throw new IllegalArgumentException(
          "the perceptron's loss needs an identity output, but the last layer is " + output);
    }
    if (softmax && outputs == 1) {
      throw new IllegalArgumentException(
          "a softmax of 1 output is always 1 and cannot learn; use a sigmoid, or 2 outputs");
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Loss that && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
