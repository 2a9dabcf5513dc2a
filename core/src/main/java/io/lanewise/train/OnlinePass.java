package io.lanewise.train;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.engine.Activations;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.OneRow;
import io.lanewise.kernel.Selection;
import io.lanewise.kernel.Weights;
import org.jspecify.annotations.Nullable;

/**
 * Backpropagation of one row under the plain rule. Such a step is so short that the bookkeeping of
 * a batch would be a third of it.
 */
final class OnlinePass {
  /** A layer with its buffers. */
  private static final class Stage {
    final OneRow products;
    final int inputWidth;
    final int width;
    final Activation activation;
    final float floor;
    final boolean fused;
    final boolean hasBoundedInputs;
    final Kernels kernels;
    final Activations activations;
    final float[] inputs;
    final float[] sums;
    final float[] outputs;
    final float[] deltas;

    Stage(Layer layer, Kernels wide, @Nullable Stage before) {
      Weights w = layer.weights;
      products = new OneRow(wide, w);
      inputWidth = w.inputs;
      width = w.outputs;
      activation = layer.activation;
      floor = Activations.floor(activation);
      fused = Activations.isFused(activation);
      hasBoundedInputs = before != null && Activations.isBounded(before.activation);
      // A vector cannot be loaded from a lone float's store until that has reached the cache.
      kernels = width == 1 ? Selection.kernels(false) : wide;
      activations = new Activations(kernels);
      activations.reserve(activation, 1, width);
      inputs = before == null ? Kernels.buffer(w.inputs) : before.outputs;
      outputs = Kernels.buffer(width);
      sums = fused ? outputs : Kernels.buffer(width);
      deltas = Kernels.buffer(width);
    }
  }

  private static final int ROWS_AHEAD = 32;

  private final Kernels kernels;
  private final Stage[] stages;
  private final Stage last;
  private final OutputError outputError;
  private final float[] targets;
  private final float[] loss = Kernels.buffer(1);

  OnlinePass(Layer[] layers, Recipe recipe) {
    kernels = Selection.kernels(recipe.backend() == Backend.VECTOR);
    stages = new Stage[layers.length];
    for (int i = 0; i < stages.length; i++) {
      stages[i] = new Stage(layers[i], kernels, i == 0 ? null : stages[i - 1]);
    }
    last = stages[stages.length - 1];
    outputError =
        new OutputError(
            recipe.loss(), layers[layers.length - 1], last.kernels, last.activations, 1);
    targets = Kernels.buffer(last.width);
  }

  /** To be called when something else has changed the weights. */
  void forgetWeights() {
    for (Stage stage : stages) {
      stage.products.forgetWeights();
    }
  }

  /** To be called at each place in an order: a wait for one row can be a third of a step. */
  void lookAhead(float[] allInputs, float[] allTargets, int[] order, int place) {
    if (place % ROWS_AHEAD == 0) {
      int rows = Math.min(ROWS_AHEAD, order.length - place);
      Kernels.fetch(allInputs, order, place, rows, stages[0].inputWidth, targets);
      Kernels.fetch(allTargets, order, place, rows, last.width, loss);
    }
  }

  /** Finds each layer's δ, times {@code scale}, and returns the loss. */
  float propagate(float[] allInputs, float[] allTargets, int row, float scale) {
    Stage first = stages[0];
    System.arraycopy(allInputs, row * first.inputWidth, first.inputs, 0, first.inputWidth);
    System.arraycopy(allTargets, row * last.width, targets, 0, last.width);
    for (Stage stage : stages) {
      stage.products.forward(stage.inputs, stage.floor, stage.sums);
      if (!stage.fused) {
        stage.activations.forward(stage.activation, stage.sums, stage.outputs, 1, stage.width);
      }
    }
    outputError.compute(last.sums, last.outputs, targets, null, 1, scale, last.deltas, loss);
    Stage next = last;
    for (int i = stages.length - 2; i >= 0; i--) {
      Stage stage = stages[i];
      next.products.backward(next.deltas, stage.deltas);
      stage.activations.backward(
          stage.activation, stage.sums, stage.outputs, stage.deltas, 1, stage.width);
      next = stage;
    }
    return loss[0];
  }

  /** A bound on the weight gradients; not finite if any value was not. */
  float largestGradient() {
    float largest = 0;
    for (Stage stage : stages) {
      float input =
          stage.hasBoundedInputs ? 1 : kernels.largestMagnitude(stage.inputs, stage.inputWidth);
      largest += (input + 1) * stage.kernels.largestMagnitude(stage.deltas, stage.width);
    }
    return largest;
  }

  /** W ← W − rate·δᵀ·input for each layer. */
  void update(float rate) {
    for (Stage stage : stages) {
      stage.products.update(stage.inputs, stage.deltas, rate);
    }
  }
}
