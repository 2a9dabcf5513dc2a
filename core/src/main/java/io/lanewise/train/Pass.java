package io.lanewise.train;

import io.lanewise.engine.Activations;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Products;
import io.lanewise.kernel.Weights;

/** The forward and backward passes over some rows of a batch, with one thread's buffers. */
final class Pass {
  /** For each layer, the rows that it read. */
  final float[][] inputs;

  /** For each layer, δ = ∂E/∂s. */
  final float[][] deltas;

  /** The weighted loss of each row. */
  final float[] losses;

  final int capacity;

  private final Layer[] layers;
  private final Recipe recipe;
  private final Kernels kernels;
  private final Products products;

  private final Activations activations;
  private final OutputError outputError;
  private final float[][] sums;
  private final float[][] outputs;
  private final float[] targets;
  private final int[] ones;

  Pass(Layer[] layers, Recipe recipe, Kernels kernels, int capacity) {
    this.layers = layers;
    this.recipe = recipe;
    this.kernels = kernels;
    this.capacity = capacity;
    inputs = new float[layers.length][];
    deltas = new float[layers.length][];
    sums = new float[layers.length][];
    outputs = new float[layers.length][];
    activations = new Activations(kernels);
    int widest = 0;
    for (int i = 0; i < layers.length; i++) {
      Weights w = layers[i].weights;
      long size = (long) capacity * w.outputs;
      boolean ownInput = i == 0 || recipe.dropout() > 0;
      inputs[i] = ownInput ? Kernels.buffer((long) capacity * w.inputs) : outputs[i - 1];
      deltas[i] = Kernels.buffer(size);
      outputs[i] = Kernels.buffer(size);
      sums[i] = Activations.isFused(layers[i].activation) ? outputs[i] : Kernels.buffer(size);
      activations.reserve(layers[i].activation, capacity, w.outputs);
      widest = Math.max(widest, Math.max(w.inputs, w.outputs));
    }
    products = new Products(kernels, widest, capacity);
    for (Layer layer : layers) {
      products.reserve(layer.weights.inputs, layer.weights.outputs);
      products.reserve(layer.weights.outputs, layer.weights.inputs);
    }

    Layer last = layers[layers.length - 1];
    outputError = new OutputError(recipe.loss(), last, kernels, activations, capacity);
    targets = Kernels.buffer((long) capacity * last.weights.outputs);
    ones = new int[capacity];
    losses = Kernels.buffer(capacity);
  }

  /**
   * Equations 4.2 and 4.3 for each layer in turn, then the loss and the last layer's δ.
   *
   * @param scale multiplies δ, so that the gradient is a mean
   * @param step chooses what dropout drops; negative for no dropout
   */
  void forward(Batch batch, int first, int rows, float scale, long step) {
    batch.gatherInputs(kernels, first, rows, inputs[0]);
    boolean labelled = batch.gatherTargets(kernels, first, rows, targets, ones);
    int last = layers.length - 1;
    float[] in = inputs[0];
    for (int i = 0; i <= last; i++) {
      Layer layer = layers[i];
      float floor = Activations.floor(layer.activation);
      products.forward(layer.weights, in, 0, rows, floor, sums[i]);
      if (!Activations.isFused(layer.activation)) {
        activations.forward(layer.activation, sums[i], outputs[i], rows, layer.weights.outputs);
      }
      in = outputs[i];
      if (recipe.dropout() > 0 && step >= 0 && i < last) {
        drop(i, first, rows, step, in, inputs[i + 1]);
        in = inputs[i + 1];
      }
    }
    outputError.compute(
        sums[last], in, targets, labelled ? ones : null, rows, scale, deltas[last], losses);
    if (batch.isWeighted()) {
      outputError.weigh(batch, first, rows, deltas[last], losses);
    }
  }

  /**
   * δ = (δ_next · W_next) ∘ f′(s) for each hidden layer. The input needs no gradient. Each layer's
   * {@link Layer#transposed} must be current.
   */
  void backward(int first, int rows, long step) {
    for (int i = layers.length - 2; i >= 0; i--) {
      Layer layer = layers[i];
      Layer next = layers[i + 1];
      products.forward(next.transposed(), deltas[i + 1], 0, rows, Products.NO_FLOOR, deltas[i]);
      if (recipe.dropout() > 0) {
        drop(i, first, rows, step, deltas[i], deltas[i]);
      }
      activations.backward(
          layer.activation, sums[i], outputs[i], deltas[i], rows, layer.weights.outputs);
    }
  }

  /** A bound on any term of the weight gradients; NaN if a value is NaN. */
  float largestTerm(int rows) {
    float largest = 0;
    for (int i = 0; i < layers.length; i++) {
      Weights w = layers[i].weights;
      float input = kernels.largestMagnitude(inputs[i], rows * w.inputs);
      largest += (input + 1) * kernels.largestMagnitude(deltas[i], rows * w.outputs);
    }
    return largest;
  }

  /** Copies what the weight gradients need into rows of {@code whole}, from {@code first}. */
  void copyInto(Pass whole, int first, int rows) {
    for (int i = 0; i < layers.length; i++) {
      Weights w = layers[i].weights;
      System.arraycopy(inputs[i], 0, whole.inputs[i], first * w.inputs, rows * w.inputs);
      System.arraycopy(deltas[i], 0, whole.deltas[i], first * w.outputs, rows * w.outputs);
    }
    System.arraycopy(losses, 0, whole.losses, first, rows);
  }

  /** The choice depends on the seed, step, layer and place in the batch, and on nothing else. */
  private void drop(int layer, int first, int rows, long step, float[] in, float[] out) {
    long key = (recipe.seed() * 0x9e3779b97f4a7c15L + step) * 0xbf58476d1ce4e5b9L + layer;
    key = (key ^ (key >>> 29)) * 0x94d049bb133111ebL;
    int width = layers[layer].weights.outputs;
    float share = recipe.dropout();
    kernels.dropout(
        in,
        first * width + (int) key,
        (int) (key >>> 32),
        share,
        1 / (1 - share),
        out,
        rows * width);
  }
}
