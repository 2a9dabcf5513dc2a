package io.lanewise.train;

import io.lanewise.Backend;
import io.lanewise.Network;
import org.jspecify.annotations.Nullable;

/**
 * The two halves of a {@link Trainer}'s step, for training on rows that are spread over machines:
 * compute a gradient, and apply one. It has its own copy of the weights. Not thread-safe.
 *
 * <p>A gradient has {@link Network#parameters()} values: layer by layer, the weights in the layout
 * of {@link Network#weights} and then the bias.
 */
public final class Descent {
  private final Learner learner;
  private final TargetRule targetRule;
  private final int inputWidth;
  private final int outputWidth;

  /**
   * Starts from the weights of {@code start}.
   *
   * @param l2 as {@link TrainerBuilder#l2}; it is added when a gradient is applied
   * @throws IllegalArgumentException as {@link TrainerBuilder#build} does
   */
  public Descent(Network start, Loss loss, Optimizer optimizer, float l2) {
    Require.notNegative("the L2 decay", l2);
    learner =
        new Learner(
            start, new Recipe(loss, optimizer, l2, 0, 0, null, 0, Backend.active(), 1, null));
    Settings settings = new Settings(start);
    settings.loss = loss;
    targetRule = TargetRule.of(settings, Settings.endsInSoftmax(start));
    inputWidth = start.inputs();
    outputWidth = start.outputs();
  }

  /**
   * Writes the weighted mean gradient of the first {@code rows} rows, and changes nothing else.
   *
   * @param inputs rows × the network's inputs
   * @param targets rows × the network's outputs
   * @param weights one for each row, or null if all count alike
   * @return the weighted mean loss
   * @throws IllegalArgumentException if a size is wrong, a value is not finite or a target does not
   *     suit the loss
   * @throws DivergenceException if the gradient overflows
   */
  public double gradient(
      float[] inputs, float[] targets, float @Nullable [] weights, int rows, float[] gradient) {
    Require.atLeastOne("the number of rows", rows);
    Require.holds("inputs", inputs, rows, inputWidth);
    Require.holds("targets", targets, rows, outputWidth);
    if (weights != null) {
      Require.holds("sample weights", weights, rows, 1);
      Require.weights("sample weight", weights, rows);
    }
    for (int row = 0; row < rows; row++) {
      targetRule.check(targets, row, outputWidth);
    }
    return learner.gradient(inputs, targets, weights, rows, gradient);
  }

  /**
   * Makes one update of the optimiser. If it throws, nothing has changed.
   *
   * @throws IllegalArgumentException if the gradient has the wrong length
   * @throws DivergenceException if it is not finite, or the update would overflow
   */
  public void apply(float[] gradient) {
    learner.apply(gradient);
  }

  /** An immutable snapshot of the weights. */
  public Network network() {
    return learner.network();
  }
}
