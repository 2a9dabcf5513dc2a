package io.lanewise.train;

import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.engine.WarmUp;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Selection;
import io.lanewise.kernel.SparseRehearsal;
import io.lanewise.kernel.WeightGradient;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Steps and epochs of a throwaway trainer on made-up rows, for the JIT to compile. The JIT leaves
 * out branches that it has not seen taken, so this goes through the same code as real work does.
 */
final class Rehearsal implements Runnable {
  /** Enough to reach the tiles; more rows would only be slow until those are compiled. */
  private static final int FIRST_ROWS = 8;

  /** Keeps the weights where they are at any rate, so that a rehearsal does not diverge. */
  private static final float RATE = 1e-9f;

  private final Trainer trainer;
  private final float[] stepInputs;
  private final float[] stepTargets;
  private final Fit fit;
  private final int batch;
  private final SparseRehearsal sparseTiles;

  private Rehearsal(Network network, Trainer real, int batch) {
    this.batch = batch;
    TrainerBuilder builder = Trainer.builder(network).backend(real.backend());
    Settings settings = real.settings.copy();
    settings.mode = Mode.miniBatch(batch);
    settings.validation = 0;
    if (settings.classWeights != null) {
      settings.classWeights = settings.classWeights.clone();
      Arrays.fill(settings.classWeights, 1);
    }
    trainer = new Trainer(builder, settings);
    trainer.progress.rateScale = Math.min(1, RATE / settings.optimizer.rate());
    // A full batch and a short one.
    Dataset data = madeUpRows(network, batch + Math.min(batch, 7), real.targetRule.signs());
    fit = new Fit(trainer, data);
    sparseTiles =
        new SparseRehearsal(
            Selection.kernels(real.backend() == Backend.VECTOR),
            IntStream.range(0, batch < Kernels.SLACK ? 0 : network.layers()).map(network::width));
    stepInputs = Arrays.copyOf(data.inputs, batch * network.inputs());
    stepTargets = Arrays.copyOf(data.targets, batch * network.outputs());
  }

  static void warmUp(Trainer real) {
    Network network = real.network();
    int batch = Math.min(real.settings.mode.batchRows(), WeightGradient.MOST_ROWS + 1);
    if (batch > 4 * FIRST_ROWS) {
      WarmUp.repeat(new Rehearsal(network, real, FIRST_ROWS));
    }
    WarmUp.repeat(new Rehearsal(network, real, batch));
  }

  private static Dataset madeUpRows(Network network, int rows, boolean signs) {
    float[] inputs = Require.newRows("inputs", rows, network.inputs());
    SplittableRandom random = new SplittableRandom(0);
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = 2 * (float) random.nextDouble() - 1;
    }
    int width = network.outputs();
    float[] targets = Require.newRows("targets", rows, width);
    Arrays.fill(targets, signs ? -1 : 0);
    for (int row = 0; row < rows; row += width == 1 ? 2 : 1) {
      targets[row * width + row % width] = 1;
    }
    return Dataset.of(inputs, targets, rows);
  }

  @Override
  public void run() {
    sparseTiles.run();
    fit.learn();
    trainer.step(stepInputs, stepTargets, batch);
  }
}
