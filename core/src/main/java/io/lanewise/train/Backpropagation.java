package io.lanewise.train;

import io.lanewise.Backend;
import io.lanewise.engine.Team;
import io.lanewise.kernel.Band;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Selection;
import io.lanewise.kernel.Slice;
import io.lanewise.kernel.WeightGradient;
import java.util.Arrays;

/**
 * The two halves of a step, on one thread or several. First the rows are shared out, to find each
 * layer's δ. Then the weights are, each slice summing over all rows in order. No sum is ever split
 * between threads, so their number does not change the bits.
 */
final class Backpropagation {
  /** What to do with each slice of the weights. */
  enum Action {
    /** Find its gradient and apply it at once, while both are in cache. */
    UPDATE,
    /** Find its gradient and store it. */
    STORE,
    /** Find its gradient and add it to the stored one. */
    ADD,
    /** Apply the stored gradient. */
    APPLY
  }

  private static final int LEAST_ROWS_A_THREAD = 8;

  /** One thread's tools. */
  private final class Worker {
    final Kernels kernels = Selection.kernels(recipe.backend() == Backend.VECTOR);

    final float[] gradient = Slice.buffer(kernels);
    final WeightGradient weightGradient = new WeightGradient(kernels, gradient);
    Pass pass = new Pass(layers, recipe, kernels, 1);

    Pass passFor(int rows) {
      if (pass.capacity < rows) {
        pass = new Pass(layers, recipe, kernels, rows);
      }
      return pass;
    }
  }

  private final Layer[] layers;
  private final Recipe recipe;
  private final Update update;
  private final Batch batch;
  private final Team team;
  private final long parameters;

  private final int bands;
  private final Worker[] workers;

  /** Holds the inputs and δ of all rows at hand. On one thread, it also does all the work. */
  private final Worker whole;

  private int rows;
  private float largestTerm;

  Backpropagation(Layer[] layers, Recipe recipe, Update update, Batch batch) {
    this.layers = layers;
    this.recipe = recipe;
    this.update = update;
    this.batch = batch;
    long count = 0;

    int bandCount = 0;
    for (Layer layer : layers) {
      count += layer.weights.values.length;

      bandCount += layer.bands.length;
    }
    parameters = count;

    bands = bandCount;
    team = new Team(recipe.threads(), recipe.executor());
    whole = new Worker();
    workers = new Worker[team.size() == 1 ? 0 : team.size()];
    for (int i = 0; i < workers.length; i++) {
      workers[i] = new Worker();
    }
  }

  Kernels kernels() {
    return whole.kernels;
  }

  /** Prepares the input gradients of the batch. */
  void transposeWeights() {
    for (int i = 1; i < layers.length; i++) {
      layers[i].weights.transposeInto(layers[i].transposed(), whole.kernels);
    }
  }

  /**
   * Runs at most {@link WeightGradient#MOST_ROWS} rows of the batch forwards and, unless {@code
   * step} is negative, backwards. Returns the sum of their weighted losses.
   */
  double propagate(int first, int count, float scale, long step) {
    rows = count;
    Pass all = whole.passFor(count);
    int members = Math.min(members(), count / LEAST_ROWS_A_THREAD);
    largestTerm =
        members <= 1
            ? propagate(all, first, count, scale, step)
            : share(members, first, scale, step);
    double loss = 0;
    for (int row = 0; row < count; row++) {
      loss += all.losses[row];
    }
    return loss;
  }

  /** A bound on the weight gradients of the rows at hand; not finite if any value was not. */
  float largestGradient() {
    return largestTerm * rows;
  }

  /** Acts on all weights, with the rows at hand. */
  void forEachSlice(Action action, float storedScale) {
    int members = rows == 1 ? 1 : members();
    if (members > 1) {
      for (Worker worker : workers) {
        worker.weightGradient.forgetRows();
      }
      team.run(
          members, bands, (member, part) -> actOnPart(workers[member], action, part, storedScale));
      return;
    }
    whole.weightGradient.forgetRows();
    for (int i = 0; i < layers.length; i++) {
      for (Band band : layers[i].bands) {
        act(whole, action, i, band, storedScale);
      }
    }
  }

  /** Makes room to store the gradient and, if it will be a sum, clears its rounding errors. */
  void prepareToStore(boolean summed) {
    for (Layer layer : layers) {
      layer.gradient();
      if (summed) {
        Arrays.fill(layer.roundingErrors().values, 0f);
      }
    }
  }

  private int members() {
    return workers.length == 0 ? 1 : team.membersFor(rows * parameters);
  }

  private float propagate(Pass pass, int first, int count, float scale, long step) {
    pass.forward(batch, first, count, scale, step);
    if (step < 0) {
      return 0;
    }
    pass.backward(first, count, step);
    return pass.largestTerm(count);
  }

  private float share(int members, int first, float scale, long step) {
    team.run(
        members,
        members,
        (member, part) -> {
          int from = rows * part / members;
          int count = rows * (part + 1) / members - from;
          // Kernels write junk past their last row, so threads cannot work in one array.
          Pass pass = workers[member].passFor(count);
          pass.forward(batch, first + from, count, scale, step);
          if (step >= 0) {
            pass.backward(first + from, count, step);
          }
          pass.copyInto(whole.pass, from, count);
        });
    return step < 0 ? 0 : whole.pass.largestTerm(rows);
  }

  private void actOnPart(Worker worker, Action action, int part, float storedScale) {
    int layer = 0;
    int band = part;
    while (band >= layers[layer].bands.length) {
      band -= layers[layer++].bands.length;
    }
    act(worker, action, layer, layers[layer].bands[band], storedScale);
  }

  private void act(Worker worker, Action action, int index, Band band, float storedScale) {
    if (action != Action.APPLY) {
      Pass pass = whole.pass;
      worker.weightGradient.begin(
          layers[index].weights, band, pass.inputs[index], pass.deltas[index], rows);
    }
    for (int i = 0; i < band.slices().size(); i++) {
      act(worker, action, index, band.slices().get(i), storedScale);
    }
  }

  private void act(Worker worker, Action action, int index, Slice slice, float storedScale) {
    Layer layer = layers[index];
    float[] gradient = worker.gradient;
    if (action == Action.APPLY) {
      worker.kernels.scale(
          layer.gradient().values, slice.at(), storedScale, gradient, 0, slice.length());
    } else {
      Pass pass = whole.pass;
      worker.weightGradient.sum(layer.weights, slice, pass.inputs[index], pass.deltas[index], rows);
    }
    if (action == Action.STORE) {
      System.arraycopy(gradient, 0, layer.gradient().values, slice.at(), slice.length());
    } else if (action == Action.ADD) {
      worker.kernels.accumulate(
          gradient,
          layer.gradient().values,
          slice.at(),
          layer.roundingErrors().values,
          slice.length());
    } else {
      update.apply(worker.kernels, layer, slice, gradient);
    }
  }
}
