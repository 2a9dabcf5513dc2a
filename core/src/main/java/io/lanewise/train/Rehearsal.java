package io.lanewise.train;

import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.engine.Activations;
import io.lanewise.engine.WarmUp;
import io.lanewise.kernel.Drill;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Products;
import io.lanewise.kernel.Selection;
import io.lanewise.kernel.WeightGradient;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Steps and epochs of a throwaway trainer on made-up rows, for the JIT to compile. The JIT leaves
 * out branches that it has not seen taken, so this goes through the same code as real work does.
 */
final class Rehearsal implements Runnable {
  /**
   * The rows and the widths of a miniature, whose steps are quick even before they are compiled.
   */
  private static final int FEW_ROWS = 16;

  private static final int NARROW = 32;

  /** So many runs of the drill take about as long as one of the miniature. */
  private static final int DRILLS_A_STEP = 6;

  /** Keeps the weights where they are at any rate, so that a rehearsal does not diverge. */
  private static final float RATE = 1e-9f;

  private final Trainer trainer;
  private final float[] stepInputs;
  private final float[] stepTargets;
  private final List<Fit> fits = new ArrayList<>();
  private final int batch;

  private Rehearsal(Network network, Trainer real, int batch) {
    this.batch = batch;
    TrainerBuilder builder = Trainer.builder(network).backend(real.backend());
    Settings settings = real.settings.copy();
    settings.mode = Mode.miniBatch(batch);
    settings.validation = 0;
    settings.shuffle = true; // A selection of rows is fetched as shuffled rows are.
    if (settings.classWeights != null) {
      settings.classWeights = settings.classWeights.clone();
      Arrays.fill(settings.classWeights, 1);
    }
    trainer = new Trainer(builder, settings);
    trainer.progress.rateScale = Math.min(1, RATE / settings.optimizer.rate());
    // A full batch and a short one.
    Dataset data = madeUpRows(network, batch + Math.min(batch, 7), real.targetRule.signs());
    fits.add(new Fit(trainer, data));
    if (network.outputs() > 1 && !real.targetRule.signs()) {
      fits.add(
          new Fit(
              trainer, Dataset.ofClasses(data.inputs, new int[data.rows()], network.outputs())));
    }
    stepInputs = Arrays.copyOf(data.inputs, batch * network.inputs());
    stepTargets = Arrays.copyOf(data.targets, batch * network.outputs());
  }

  static void warmUp(Trainer real) {
    Network network = real.network();
    int batch = Math.min(real.settings.mode.batchRows(), WeightGradient.MOST_ROWS + 1);
    if (batch > 1) {
      Drill drill = drill(network, real.backend(), batch);
      // A kernel that a step calls once is compiled only after thousands of steps.
      Rehearsal miniature = new Rehearsal(miniature(network), real, Math.min(batch, FEW_ROWS));
      // Together, so that the compiler never waits for work.
      WarmUp.compileKernels(() -> {
        for (int i = 0; i < DRILLS_A_STEP; i++) {
          drill.run();
        }
        miniature.run();
      });
    }
    // For batches, the miniature has had the methods around the kernels compiled.
    WarmUp.repeat(new Rehearsal(network, real, batch), batch == 1);
  }

  private static Network miniature(Network network) {
    var builder = Network.builder(Math.min(network.inputs(), NARROW));
    for (int layer = 0, last = network.layers() - 1; layer <= last; layer++) {
      int width = layer == last ? network.outputs() : Math.min(network.width(layer), NARROW);
      builder = builder.dense(width, network.activation(layer));
    }
    return builder.build();
  }

  private static Drill drill(Network network, Backend backend, int batch) {
    Drill drill = new Drill(Selection.kernels(backend == Backend.VECTOR));
    for (int layer = 0; layer < network.layers(); layer++) {
      int inputs = layer == 0 ? network.inputs() : network.width(layer - 1);
      int outputs = network.width(layer);
      float floor = Activations.floor(network.activation(layer));
      // The last batch of an epoch may have any number of rows.
      drill.batches(inputs, outputs, floor, batch);
      if (layer > 0) {
        drill.batches(outputs, inputs, Products.NO_FLOOR, batch);
        drill.transposition();
      }
      drill.weightGradient(outputs);
      if (batch >= Kernels.SLACK) {
        drill.sparse(outputs);
      }
    }
    return drill;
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
    for (int i = 0; i < fits.size(); i++) {
      fits.get(i).learn();
    }
    trainer.step(stepInputs, stepTargets, batch);
  }
}
