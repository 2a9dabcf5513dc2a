package io.lanewise.train;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.engine.PackedDense;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Products;
import io.lanewise.kernel.Selection;
import io.lanewise.kernel.WeightGradient;
import io.lanewise.kernel.Weights;
import io.lanewise.spi.Step;
import io.lanewise.train.Backpropagation.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The weights of a network in training, and the step that changes them. Not thread-safe.
 *
 * <p>A batch is rows {@code order[from]} to {@code order[from + count - 1]} of flat arrays, or,
 * without an order, the rows from {@code from}. The caller checks the arrays' sizes. A flat array
 * of parameters has, layer by layer, the weights in the public layout and then the biases.
 */
final class Learner {
  /** Above this, the square of a gradient would overflow. */
  private static final float MOST_GRADIENT = 1e19f;

  /** Adding less than this to a finite float cannot overflow, even after momentum. */
  private static final float MOST_CHANGE = 1e27f;

  private final Layer[] layers;
  private final Recipe recipe;
  private final Batch batch;
  private final Update update;
  private final Backpropagation backpropagation;
  private final @Nullable OnlinePass online;
  private final long parameters;
  private final float[] columnSquares;
  private long steps;

  Learner(Network start, Recipe recipe) {
    if (!start.isChain()) {
      throw new IllegalArgumentException(
          "only a chain of dense layers can be trained, not " + start);
    }
    recipe.loss().requireFits(start.activation(start.layers() - 1), start.outputs());
    this.recipe = recipe;
    parameters = start.parameters();
    Kernels kernels = Selection.kernels(recipe.backend() == Backend.VECTOR);
    layers = new Layer[start.layers()];
    int widest = 0;
    for (int i = 0; i < layers.length; i++) {
      Activation activation = start.activation(i);
      if (activation.equals(Activation.SIGN) || activation.equals(Activation.STEP)) {
        throw new IllegalArgumentException(
            "layer "
                + i
                + " has the activation "
                + activation
                + ", which has no derivative; train an Adaline or a Perceptron instead");
      }
      layers[i] =
          new Layer(
              weightsOf(start, i).copy(kernels.panelWidth()),
              activation,
              recipe.optimizer().rule.moments,
              kernels);
      widest = Math.max(widest, start.width(i));
    }
    columnSquares = Kernels.buffer(recipe.clipNorm() > 0 ? widest : 0);
    batch = new Batch(start.inputs(), start.outputs(), recipe.classWeights());
    update = new Update(recipe.optimizer(), recipe.l2());
    backpropagation = new Backpropagation(layers, recipe, update, batch);
    online =
        update.isPlain() && recipe.dropout() == 0 && recipe.clipNorm() == 0
            ? new OnlinePass(layers, recipe)
            : null;
  }

  /**
   * Makes one update, and returns the mean loss before it. If it throws, nothing has changed.
   *
   * @param rateScale multiplies the optimiser's rate
   * @param meanWeight what the rows' weights are divided by; 0 for their own mean
   * @throws IllegalArgumentException if an input or target is not finite
   * @throws DivergenceException if the step would overflow
   */
  double step(
      float[] inputs,
      float[] targets,
      int @Nullable [] labels,
      float @Nullable [] weights,
      int @Nullable [] order,
      int from,
      int count,
      float rateScale,
      double meanWeight) {
    batch.set(inputs, targets, labels, weights, order, from, count);
    double total = meanWeight > 0 ? count * meanWeight : batch.totalWeight();
    if (total == 0) {
      return 0;
    }
    update.prepare(steps + 1, rateScale);
    if (count == 1 && online != null) {
      if (order != null) {
        online.lookAhead(inputs, targets, order, from);
      }
      float weight = batch.isWeighted() ? batch.weight(0) : 1;
      float scale = (float) (weight / total);
      float loss = online.propagate(inputs, targets, batch.row(0), scale);
      requireSafe(loss, online.largestGradient(), scale);
      online.update(update.rate());
      steps++;
      return loss * (double) scale;
    }
    leaveOnline();
    boolean stored = count > WeightGradient.MOST_ROWS || recipe.clipNorm() > 0;
    double loss = findGradient((float) (1 / total), stored ? Action.STORE : Action.UPDATE);
    if (stored) {
      backpropagation.forEachSlice(Action.APPLY, clipping());
    }
    steps++;
    return loss / total;
  }

  /** The weighted mean loss, without dropout. */
  double loss(Dataset data) {
    int count = data.rows();
    batch.set(data.inputs, data.targets, data.labels, data.weights, data.selection, 0, count);
    double loss = 0;
    for (int first = 0, rows; first < count; first += rows) {
      rows = Math.min(WeightGradient.MOST_ROWS, count - first);
      loss += backpropagation.propagate(first, rows, 1, -1);
    }
    double total = batch.totalWeight();
    return total == 0 ? 0 : loss / total;
  }

  /** The mean over the rows of their own weight times that of their class. */
  double meanWeight(Dataset data) {
    batch.set(data.inputs, data.targets, data.labels, data.weights, data.selection, 0, data.rows());
    return batch.totalWeight() / data.rows();
  }

  /**
   * Writes the weighted mean gradient into a flat array, changing nothing; returns the mean loss.
   */
  double gradient(
      float[] inputs, float[] targets, float @Nullable [] weights, int count, float[] gradient) {
    batch.set(inputs, targets, null, weights, null, 0, count);
    double total = batch.totalWeight();
    double scale = total == 0 ? 0 : 1 / total;
    double loss = findGradient((float) scale, Action.STORE);
    unpack(Layer::gradient, gradient);
    return loss * scale;
  }

  /** Makes one update from a flat gradient. */
  void apply(float[] gradient) {
    update.prepare(steps + 1, 1);
    float largest = 0;
    for (float value : gradient) {
      largest = Math.max(largest, Math.abs(value));
    }
    if (!isSafe(largest)) {
      throw diverged("the gradient reached " + largest);
    }
    leaveOnline();
    pack(gradient, Layer::gradient);
    backpropagation.forEachSlice(Action.APPLY, clipping());
    steps++;
  }

  /** Lets go of the arrays of the last batch, which may be a whole data set. */
  void release() {
    batch.clear();
  }

  /** An immutable snapshot. */
  Network network() {
    List<Step> dense = new ArrayList<>();
    for (Layer layer : layers) {
      dense.add(PackedDense.copyOf(dense.size(), layer.weights, layer.activation));
    }
    return Network.of(layers[0].weights.inputs, dense);
  }

  /** Takes the weights of a network of the same shape, and keeps the optimiser's state. */
  void setWeights(Network network) {
    leaveOnline();
    for (int i = 0; i < layers.length; i++) {
      layers[i].weights.set(weightsOf(network, i));
    }
  }

  /** The updates so far. */
  long steps() {
    return steps;
  }

  /** Flat copies of the optimiser's state. */
  float[][] moments() {
    float[][] moments = new float[layers[0].moments.length][Math.toIntExact(parameters)];
    for (int i = 0; i < moments.length; i++) {
      int index = i;
      unpack(layer -> layer.moments[index], moments[i]);
    }
    return moments;
  }

  /** Takes back what {@link #steps} and {@link #moments} gave. */
  void restore(long stepCount, float[][] moments) {
    for (int i = 0; i < moments.length; i++) {
      int index = i;
      pack(moments[i], layer -> layer.moments[index]);
    }
    steps = stepCount;
  }

  /** Comes before each change of the weights that is not the online pass's own. */
  private void leaveOnline() {
    if (online != null) {
      online.forgetWeights();
    }
  }

  /** Takes the batch in parts of bounded size, and returns the sum of its weighted losses. */
  private double findGradient(float scale, Action action) {
    int count = batch.count;
    int part = Products.evenPart(count, WeightGradient.MOST_ROWS);
    backpropagation.transposeWeights();
    if (action == Action.STORE) {
      backpropagation.prepareToStore(count > part);
    }
    double loss = 0;
    float bound = 0;
    for (int first = 0, rows; first < count; first += rows) {
      rows = Math.min(part, count - first);
      loss += backpropagation.propagate(first, rows, scale, steps);
      bound += backpropagation.largestGradient();
      requireSafe(loss, bound, scale);
      backpropagation.forEachSlice(first == 0 ? action : Action.ADD, 1);
    }
    return loss;
  }

  /** Checked ahead, because an update in place could not be undone. */
  private void requireSafe(double loss, float gradient, float scale) {
    if (!Double.isFinite(loss) || !isSafe(gradient)) {
      batch.requireFinite();
      throw diverged(
          "the loss reached " + (float) (loss * scale) + " and the gradient about " + gradient);
    }
  }

  private boolean isSafe(float gradient) {
    return gradient < MOST_GRADIENT && (gradient + 1) * update.rate() < MOST_CHANGE;
  }

  /** What to multiply the stored gradient by to keep its length within the limit. */
  private float clipping() {
    if (recipe.clipNorm() == 0) {
      return 1;
    }
    // Column by column, an order that no vector width changes.
    Kernels kernels = backpropagation.kernels();
    double squares = 0;
    for (Layer layer : layers) {
      Weights gradient = layer.gradient();
      Arrays.fill(columnSquares, 0f);
      kernels.addSquares(gradient.values, 0, 1, gradient.outputs, columnSquares, 0);
      for (int column = 0; column < gradient.outputs; column += gradient.panelWidth) {
        kernels.addSquares(
            gradient.values,
            gradient.panelAt(column),
            gradient.inputs,
            gradient.widthAt(column),
            columnSquares,
            column);
      }
      for (int column = 0; column < gradient.outputs; column++) {
        squares += columnSquares[column];
      }
    }
    if (!Double.isFinite(squares)) {
      throw diverged("the gradient's length overflowed");
    }
    return (float) Math.min(1, recipe.clipNorm() / (Math.sqrt(squares) + 1e-6));
  }

  private DivergenceException diverged(String cause) {
    return new DivergenceException(
        "training diverged at step "
            + (steps + 1)
            + ": "
            + cause
            + ". The last finite weights are kept."
            + " To avoid divergence, lower the rate ("
            + recipe.optimizer().rate()
            + ") or scale the inputs and targets");
  }

  private void unpack(Function<Layer, Weights> part, float[] flat) {
    requireFlat(flat);
    int at = 0;
    for (Layer layer : layers) {
      Weights w = part.apply(layer);
      w.unpackWeights(flat, at);
      w.unpackBias(flat, at + w.inputs * w.outputs);
      at += (w.inputs + 1) * w.outputs;
    }
  }

  private void pack(float[] flat, Function<Layer, Weights> part) {
    requireFlat(flat);
    int at = 0;
    for (Layer layer : layers) {
      Weights w = part.apply(layer);
      w.pack(flat, at, flat, at + w.inputs * w.outputs);
      at += (w.inputs + 1) * w.outputs;
    }
  }

  private void requireFlat(float[] flat) {
    if (flat.length != parameters) {
      throw new IllegalArgumentException(
          "the network has "
              + parameters
              + " parameters, but the array has "
              + flat.length
              + " values");
    }
  }

  private static Weights weightsOf(Network chain, int layer) {
    return ((PackedDense) chain.steps().get(layer)).packed();
  }
}
