package io.lanewise.onnx;

import io.lanewise.Activation;
import io.lanewise.spi.Step.Formula;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges into a dense layer the bias, scalings, activation and choice of columns around it.
 *
 * <p>A factor moves into the weights at no cost in accuracy. A shift does not: w·(x − m) is exact
 * enough when w·x − w·m is all rounding error. So a shift is merged only if it is small.
 */
final class Fusion {
  /** The largest shift that is merged. It costs about three bits of a value near 1. */
  private static final double SMALL_SHIFT = 8;

  /** Beyond this factor, or its reciprocal, weights might leave the range of floats. */
  private static final double EXTREME_FACTOR = 1e12;

  private static final int LONGEST_RUN = 8;

  private final Budget budget;
  private Term term;
  private Term.Dense layer;

  private Fusion(Term term, Budget budget) {
    this.term = term;
    this.layer = (Term.Dense) term.operation;
    this.budget = budget;
  }

  /** Takes the needed terms in order, with their uses counted. */
  static void fuse(List<Term> terms, Budget budget) {
    List<Fusion> layers = new ArrayList<>();
    for (Term term : terms) {
      if (term.operation instanceof Term.Dense) {
        layers.add(new Fusion(term, budget));
      }
    }
    for (Fusion layer : layers) {
      layer.fuse();
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void fuse() {
    Term source = term.source(0);
    float[] original = layer.weights();
    for (Term last = absorbReaders(); last != null; last = absorbReaders()) {
      term = last;
    }
    term.become(layer, source);
    absorbScaling();
    if (layer.weights() != original) {
      budget.hold(4L * layer.weights().length);
    }
  }

  /** Merges what follows the layer, and gives the last term merged, or null if none can be. */
  private @Nullable Term absorbReaders() {
    Term reader = term.onlyReader;
    if (reader == null) {
      return null;
    }
    if (reader.operation instanceof Term.Columns picked
        && reader.sources.size() == 1
        && reader.width <= term.width
        && !layer.activation().equals(Activation.SOFTMAX)) {
      keep(picked.columns());
      return reader;
    }
    if (!layer.activation().equals(Activation.IDENTITY)) {
      return null;
    }
    if (reader.operation instanceof Term.Activate step) {
      layer = new Term.Dense(layer.weights(), layer.bias(), step.activation());
      return reader;
    }
    if (reader.is(Formula.ADD) && operandOf(reader) != null && isZero(layer.bias())) {
      scaleOutputs(new Affine(List.of(reader)));
      return reader;
    }
    List<Term> run = new ArrayList<>();
    for (; reader != null && operandOf(reader) != null; reader = reader.onlyReader) {
      if (run.size() < LONGEST_RUN) {
        run.add(reader);
      } else {
        break;
      }
    }
    for (int length = run.size(); length > 0; length--) {
      Affine affine = new Affine(run.subList(0, length));
      if (affine.isMild()) {
        scaleOutputs(affine);
        return run.get(length - 1);
      }
    }
    return null;
  }

  private void absorbScaling() {
    List<Term> run = new ArrayList<>();
    Term source = term.source(0);
    for (Term operand;
        run.size() < LONGEST_RUN && source.uses == 1 && (operand = operandOf(source)) != null;
        source = operand) {
      run.add(0, source);
    }
    for (int first = 0; first < run.size(); first++) {
      Affine affine = new Affine(run.subList(first, run.size()));
      if (affine.isMild() && scaleInputs(affine)) {
        Term head = run.get(first);
        term.become(layer, head.source(head.source(0).isConstant() ? 1 : 0));
        return;
      }
    }
  }

  /** x, if the term is x with a constant added, subtracted, multiplied or divided. */
  private static @Nullable Term operandOf(Term term) {
    if (!term.isArithmetic()) {
      return null;
    }
    if (term.source(1).isConstant()) {
      return term.source(0);
    }
    return term.source(0).isConstant() && !term.is(Formula.DIVIDE) ? term.source(1) : null;
  }

  private int inputs() {
    return layer.weights().length / layer.bias().length;
  }

  private float[] floats(int size) {
    budget.borrow(4L * size);
    return new float[size];
  }

  private void keep(int[] outputs) {
    int inputs = inputs();
    float[] weights = floats(outputs.length * inputs);
    float[] bias = floats(outputs.length);
    for (int i = 0; i < outputs.length; i++) {
      System.arraycopy(layer.weights(), outputs[i] * inputs, weights, i * inputs, inputs);
      bias[i] = layer.bias()[outputs[i]];
    }
    layer = new Term.Dense(weights, bias, layer.activation());
  }

  @SuppressWarnings("ReferenceEquality")
  private void scaleOutputs(Affine affine) {
    int inputs = inputs();
    float[] weights = affine.onlyShifts() ? layer.weights() : floats(layer.weights().length);
    float[] bias = floats(layer.bias().length);
    for (int i = 0; i < bias.length; i++) {
      bias[i] = (float) (layer.bias()[i] * affine.factor[i] + affine.shift[i]);
      for (int at = i * inputs; weights != layer.weights() && at < (i + 1) * inputs; at++) {
        weights[at] = (float) (layer.weights()[at] * affine.factor[i]);
      }
    }
    layer = new Term.Dense(weights, bias, layer.activation());
  }

  /** Declines if the weights make the shift a large one. */
  private boolean scaleInputs(Affine affine) {
    int inputs = inputs();
    float[] weights = floats(layer.weights().length);
    float[] bias = floats(layer.bias().length);
    for (int i = 0; i < bias.length; i++) {
      double sum = 0;
      double squares = 0;
      for (int j = 0; j < inputs; j++) {
        float weight = layer.weights()[i * inputs + j];
        weights[i * inputs + j] = (float) (weight * affine.factor[j]);
        double part = weight * affine.shift[j];
        sum += part;
        squares += part * part;
      }
      if (Math.abs(sum) > SMALL_SHIFT || Math.sqrt(squares) > SMALL_SHIFT) {
        return false;
      }
      bias[i] = (float) (layer.bias()[i] + sum);
    }
    layer = new Term.Dense(weights, bias, layer.activation());
    return true;
  }

  private static boolean isZero(float[] values) {
    return Values.of(values).uniform() == 0;
  }

  /** A run of terms as factor * x + shift, column by column. */
  private final class Affine {
    final double[] factor;
    final double[] shift;

    Affine(List<Term> run) {
      int width = run.get(0).width;
      budget.borrow(16L * width);
      factor = new double[width];
      shift = new double[width];
      Arrays.fill(factor, 1);
      for (Term step : run) {
        boolean constantFirst = step.source(0).isConstant();
        Values constant = step.source(constantFirst ? 0 : 1).values();
        for (int i = 0; i < width; i++) {
          double c = constant.get(i);
          if (step.is(Formula.ADD)) {
            then(i, 1, c);
          } else if (step.is(Formula.SUBTRACT)) {
            then(i, constantFirst ? -1 : 1, constantFirst ? c : -c);
          } else {
            then(i, step.is(Formula.MULTIPLY) ? c : 1 / c, 0);
          }
        }
      }
    }

    private void then(int column, double times, double plus) {
      factor[column] *= times;
      shift[column] = shift[column] * times + plus;
    }

    boolean onlyShifts() {
      return Values.of(factor).uniform() == 1;
    }

    boolean isMild() {
      for (int i = 0; i < factor.length; i++) {
        double size = Math.abs(factor[i]);
        boolean ordinary = size == 0 || (size < EXTREME_FACTOR && size > 1 / EXTREME_FACTOR);
        if (!ordinary || !(Math.abs(shift[i]) <= SMALL_SHIFT)) {
          return false;
        }
      }
      return true;
    }
  }
}
