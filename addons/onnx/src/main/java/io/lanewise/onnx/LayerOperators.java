package io.lanewise.onnx;

import static io.lanewise.onnx.Tensor.NO_BATCH;

import io.lanewise.Activation;
import io.lanewise.spi.Step.Formula;
import io.lanewise.spi.Step.Reduction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators that combine the elements of a row: products, reductions and normalisations. */
final class LayerOperators {
  private static final float EPSILON = 1e-5f;

  private final Algebra math;
  private final Layout layout;

  LayerOperators(Algebra math) {
    this.math = math;
    this.layout = math.layout;
  }

  /** The node's result, or null if its operator is not one of these. */
  @Nullable Tensor translate(Node node) {
    return switch (node.operator) {
      case "Gemm" -> gemm(node);
      case "MatMul" -> matMul(node.input(0), node.input(1));
      case "Softmax", "LogSoftmax" -> softmax(node);
      case "BatchNormalization" -> batchNormalization(node);
      case "LayerNormalization", "RMSNormalization" -> layerNormalization(node);
      case "GlobalAveragePool" -> math.mean(node.input(0), node.input(0).axesFrom(2));
      case "ArgMax", "ArgMin" -> argMax(node);
      case "GatherElements" ->
          gatherElements(node.input(0), node.input(1), node.input(0).axis(node.integer("axis", 0)));
      case "ReduceSum",
          "ReduceMean",
          "ReduceMax",
          "ReduceMin",
          "ReduceProd",
          "ReduceSumSquare",
          "ReduceL2",
          "ReduceLogSumExp" ->
          reduce(node);
      default -> null;
    };
  }

  private Tensor gemm(Node node) {
    Tensor a = node.input(0);
    Tensor b = node.input(1);
    if (node.opset < 7 && a.rank() > 2) {
      // Exporters of that age left the flattening to Gemm.
      a = ShapeOperators.flatten(a, 1);
    }
    if (a.rank() != 2 || b.rank() != 2) {
      throw new Refusal("it needs two matrices, but has " + a + " and " + b);
    }
    Tensor product =
        product(
            node.flag("transA") ? layout.transpose(a) : a,
            node.flag("transB") ? b : layout.transpose(b));
    Tensor scaled = times(product, node.number("alpha", 1));
    float beta = node.number("beta", 1);
    return node.hasInput(2) ? math.add(scaled, times(node.input(2), beta)) : scaled;
  }

  private Tensor times(Tensor x, float factor) {
    return factor == 1 && x.type.isReal() ? x : math.multiply(x, math.of(factor));
  }

  private Tensor matMul(Tensor a, Tensor b) {
    if (b.rank() == 1) {
      return layout.squeeze(matMul(a, layout.unsqueeze(b, 1)), -1);
    }
    if (a.rank() == 1) {
      return layout.squeeze(matMul(layout.unsqueeze(a, 0), b), -2);
    }
    a.axis(-2);
    return product(a, layout.transpose(b));
  }

  /** a times the transpose of b, over their last two axes. */
  private Tensor product(Tensor a, Tensor b) {
    if (!a.type.isReal()) {
      throw new Refusal("products of " + a.type + " are not supported");
    }
    int inputs = a.shape[a.rank() - 1];
    boolean overBatch = a.batchAxis == a.rank() - 1 || b.batchAxis == b.rank() - 1;
    // Where a constant's size allows only a batch of one, as after a Reshape to [1, -1], the
    // graph is one for single rows.
    boolean fits = inputs == b.shape[b.rank() - 1];
    if (overBatch && !(fits && layout.batch == 1 && (a.isConstant() || b.isConstant()))) {
      throw Refusal.acrossRows();
    }
    if (!fits || a.size() == 0 || b.size() == 0) {
      throw new Refusal(
          "it multiplies rows of " + inputs + " by columns of " + b.shape[b.rank() - 1]);
    }
    if (b.isConstant() && b.rank() == 2) {
      return dense(a, b);
    }
    if (a.isConstant() && a.rank() == 2) {
      return layout.transpose(dense(b, a));
    }
    Tensor products = math.multiply(layout.unsqueeze(a, -2), layout.unsqueeze(b, -3));
    boolean[] last = products.axesFrom(products.rank() - 1);
    return layout.squeeze(math.reduce(Reduction.SUM, products, last), last);
  }

  /** Applies weights of shape [outputs, inputs] to each run of inputs in x. */
  private Tensor dense(Tensor x, Tensor weights) {
    int outputs = weights.shape[0];
    int inputs = weights.shape[1];
    Terms terms = math.terms;
    Values values = weights.constant();
    terms.budget.borrow(values.bytes());
    terms.budget.hold(4L * outputs + (values.bytesEach() > Float.BYTES ? values.bytes() : 0));
    Term.Dense layer =
        new Term.Dense(values.finite().floats(), new float[outputs], Activation.IDENTITY);
    List<Term> parts = new ArrayList<>();
    for (int from = 0; from < x.size(); from += inputs) {
      parts.add(terms.of(outputs, layer, terms.range(x.term, from, inputs)));
    }
    int[] shape = x.shape.clone();
    shape[x.rank() - 1] = outputs;
    int batchAxis = x.batchAxis == x.rank() - 1 ? NO_BATCH : x.batchAxis;
    return new Tensor(x.type, shape, batchAxis, terms.join(parts));
  }

  private Tensor softmax(Node node) {
    Tensor x = node.input(0);
    // Before opset 13 it covered the axis and all that follow.
    boolean[] axes =
        node.opset < 13
            ? x.axesFrom(x.axis(node.integer("axis", 1)))
            : Tensor.axes(new long[] {node.integer("axis", -1)}, x.rank());
    Tensor largest = math.reduce(Reduction.MAX, x, axes);
    boolean logarithm = node.operator.equals("LogSoftmax");
    if (largest.size() == 1 && !logarithm) {
      return math.activate(x, Activation.SOFTMAX);
    }
    Tensor shifted = math.subtract(x, largest);
    Tensor powers = math.apply(Formula.EXP, shifted);
    Tensor sum = math.reduce(Reduction.SUM, powers, axes);
    return logarithm
        ? math.subtract(shifted, math.apply(Formula.LOG, sum))
        : math.divide(powers, sum);
  }

  private Tensor batchNormalization(Node node) {
    boolean training =
        node.opset < 7
            ? !node.flag("is_test")
            : node.opset < 14 ? node.outputNames.size() > 1 : node.flag("training_mode");
    if (training) {
      throw new Refusal(
          "it is in training mode, which works across rows; export the model in evaluation mode");
    }
    Tensor variance = math.add(perChannel(node, 4), math.of(node.number("epsilon", EPSILON)));
    Tensor scale = math.divide(perChannel(node, 1), math.apply(Formula.SQRT, variance));
    Tensor centred = math.subtract(node.input(0), perChannel(node, 3));
    return math.add(math.multiply(centred, scale), perChannel(node, 2));
  }

  private Tensor perChannel(Node node, int input) {
    return layout.padRight(node.input(input), node.input(0).rank() - 1);
  }

  private Tensor layerNormalization(Node node) {
    Tensor x = node.input(0);
    int axis = x.axis(node.integer("axis", -1));
    float epsilon = node.number("epsilon", EPSILON);
    if (x.batchAxis >= axis) {
      throw Refusal.acrossRows();
    }
    Tensor normal;
    if (node.operator.equals("RMSNormalization")) {
      Tensor square = math.add(math.mean(math.multiply(x, x), x.axesFrom(axis)), math.of(epsilon));
      normal = math.divide(x, math.apply(Formula.SQRT, square));
    } else {
      Term.Normalize step = new Term.Normalize(x.size(axis, x.rank()), epsilon);
      normal = x.with(math.terms.of(x.size(), step, x.term));
    }
    Tensor scaled = math.multiply(normal, node.input(1));
    return node.hasInput(2) ? math.add(scaled, node.input(2)) : scaled;
  }

  private Tensor argMax(Node node) {
    Tensor x = node.operator.equals("ArgMin") ? math.negate(node.input(0)) : node.input(0);
    int axis = x.axis(node.integer("axis", 0));
    boolean[] axes = Tensor.axes(new long[] {axis}, x.rank());
    Tensor index;
    if (node.flag("select_last_index")) {
      int last = x.shape[axis] - 1;
      Tensor reversed = layout.slice(x, axis, last, -1, last + 1);
      index = math.subtract(math.of(last), math.reduce(Reduction.ARGMAX, reversed, axes));
    } else {
      index = math.reduce(Reduction.ARGMAX, x, axes);
    }
    return withKeptAxes(node, index, axes).as(Type.INT64);
  }

  private Tensor reduce(Node node) {
    Tensor x = node.input(0);
    long[] given = node.integers("axes", node.operator.equals("ReduceSum") ? 13 : 18, 1);
    boolean[] axes = Tensor.axes(given == null ? new long[0] : given, x.rank());
    if (!node.flag("noop_with_empty_axes") && (given == null || given.length == 0)) {
      Arrays.fill(axes, true);
    }
    Tensor result =
        switch (node.operator) {
          case "ReduceMean" -> math.mean(x, axes);
          case "ReduceMax" -> math.reduce(Reduction.MAX, x, axes);
          case "ReduceMin" -> math.negate(math.reduce(Reduction.MAX, math.negate(x), axes));
          case "ReduceProd" -> reduceProduct(x, axes);
          case "ReduceSumSquare" -> math.reduce(Reduction.SUM, math.multiply(x, x), axes);
          case "ReduceL2" -> math.length(x, axes);
          case "ReduceLogSumExp" -> logSumExp(x, axes);
          default -> math.reduce(Reduction.SUM, x, axes);
        };
    return withKeptAxes(node, x.type.isInteger() ? integer(result) : result, axes);
  }

  private Tensor logSumExp(Tensor x, boolean[] axes) {
    // Kept finite, so that a row of −∞ gives −∞.
    Tensor largest =
        math.clip(math.reduce(Reduction.MAX, x, axes), -Float.MAX_VALUE, Float.MAX_VALUE);
    Tensor sum =
        math.reduce(Reduction.SUM, math.apply(Formula.EXP, math.subtract(x, largest)), axes);
    return math.add(math.apply(Formula.LOG, sum), largest);
  }

  /** For each place off the axis, the element that the one index there names. */
  private Tensor gatherElements(Tensor x, Tensor indices, int axis) {
    int[] single = x.shape.clone();
    single[axis] = 1;
    if (!Arrays.equals(single, indices.shape)) {
      throw new Refusal("indices of shape " + indices + " are not supported for " + x);
    }
    math.terms.budget.borrow(8L * x.shape[axis]);
    long[] positions = new long[x.shape[axis]];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = i;
    }
    Tensor all = layout.vector(positions);
    // The look-up resolves a negative index, and refuses one that is out of range.
    Term.Lookup resolve = new Term.Lookup(all.constant().floats(), positions.length);
    Tensor index = indices.with(math.terms.of(indices.size(), resolve, indices.term));
    Tensor chosen = math.equal(index, layout.padRight(all, x.rank() - axis));
    Tensor zeroOrNaN = math.multiply(index.as(Type.FLOAT), math.of(0));
    boolean[] axes = Tensor.axes(new long[] {axis}, x.rank());
    return math.reduce(Reduction.SUM, math.select(chosen, x, zeroOrNaN), axes);
  }

  private Tensor integer(Tensor x) {
    return math.exact(math.apply(Formula.TRUNCATE, x));
  }

  /** Spelled out, since graphs use it on shapes, which have few entries. */
  private Tensor reduceProduct(Tensor x, boolean[] axes) {
    for (int axis = 0; axis < axes.length; axis++) {
      if (axes[axis]) {
        if (x.size() == 0) {
          throw new Refusal("computing on an empty tensor is not supported");
        }
        Tensor product = layout.slice(x, axis, 0, 1, 1);
        for (int i = 1; i < x.shape[axis]; i++) {
          product = math.multiply(product, layout.slice(x, axis, i, 1, 1));
        }
        x = product;
      }
    }
    return x;
  }

  private Tensor withKeptAxes(Node node, Tensor reduced, boolean[] axes) {
    return node.flag("keepdims", true) ? reduced : layout.squeeze(reduced, axes);
  }
}
