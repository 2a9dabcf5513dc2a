package io.lanewise.train;

import io.lanewise.Network;
import io.lanewise.engine.WarmUp;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Updates of a throwaway learner on made-up rows, for the JIT to compile. */
final class Rehearsal implements Runnable {
  /** Enough for every tile; more rows would only be slow until they are compiled. */
  private static final int MOST_ROWS = 32;

  /** Keeps the weights where they are at any rate, so that a rehearsal does not diverge. */
  private static final float RATE = 1e-9f;

  private final Learner learner;
  private final float rateScale;
  private final int rows;
  private final float[] inputs;
  private final float[] targets;

  private Rehearsal(Network network, Recipe recipe, Mode mode, TargetRule rule) {
    learner = new Learner(network, recipe);
    rateScale = Math.min(1, RATE / recipe.optimizer().rate());
    int batch = mode.batchRows();
    rows = batch <= MOST_ROWS ? batch : MOST_ROWS + batch % 6;
    inputs = Require.newRows("inputs", rows, network.inputs());
    SplittableRandom random = new SplittableRandom(0);
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = (float) random.nextDouble() - 0.5f;
    }
    int width = network.outputs();
    targets = Require.newRows("targets", rows, width);
    Arrays.fill(targets, rule.signs ? -1 : 0);
    for (int row = 0; row < rows; row++) {
      targets[row * width + row % width] = 1;
    }
  }

  static void warmUp(Network network, Recipe recipe, Mode mode, TargetRule rule) {
    WarmUp.repeat(new Rehearsal(network, recipe, mode, rule));
  }

  @Override
  public void run() {
    learner.step(inputs, targets, null, null, 0, rows, rateScale, 1);
  }
}
