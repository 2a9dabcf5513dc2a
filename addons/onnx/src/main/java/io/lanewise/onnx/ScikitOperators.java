package io.lanewise.onnx;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators of the ai.onnx.ml domain that surround a network in a scikit-learn pipeline. */
final class ScikitOperators {
  private final Algebra math;
  private final Layout layout;
  private final SelectionOperators selection;
  private final Labels labels;

  ScikitOperators(Algebra math, SelectionOperators selection, Labels labels) {
    this.math = math;
    this.layout = math.layout;
    this.selection = selection;
    this.labels = labels;
  }

  /** The node's result, or null if its operator is not one of these. */
  @Nullable Tensor translate(Node node) {
    return switch (node.operator) {
      case "ai.onnx.ml.ArrayFeatureExtractor" -> extract(node.anyInput(0), node.input(1));
      case "ai.onnx.ml.Binarizer" ->
          math.less(math.of(node.number("threshold", 0)), node.input(0)).as(node.input(0).type);
      case "ai.onnx.ml.FeatureVectorizer" -> vectorize(node);
      case "ai.onnx.ml.Imputer" -> impute(node);
      case "ai.onnx.ml.Scaler" -> scale(node);
      case "ai.onnx.ml.ZipMap" -> zip(node);
      default -> null;
    };
  }

  private Tensor extract(Tensor x, Tensor indices) {
    Tensor table = x.rank() == 1 ? layout.unsqueeze(x, 0) : x;
    return selection.gather(table, layout.squeeze(ShapeOperators.flatten(indices, 0), 0), -1);
  }

  /** Joins the inputs, each cut or padded with zeros to its stated width. */
  private Tensor vectorize(Node node) {
    List<Tensor> inputs = node.inputs();
    int[] widths = Tensor.dimensions(node.integers("inputdimensions"));
    if (widths.length != inputs.size()) {
      throw new Refusal("it has " + inputs.size() + " inputs but " + widths.length + " widths");
    }
    List<Tensor> parts = new ArrayList<>();
    for (int i = 0; i < widths.length; i++) {
      Tensor x = ShapeOperators.flatten(inputs.get(i), inputs.get(i).rank() > 1 ? 1 : 0);
      int kept = Math.min(widths[i], x.shape[1]);
      parts.add(layout.slice(x, 1, 0, 1, kept));
      if (kept < widths[i]) {
        int[] shape = {x.shape[0], widths[i] - kept};
        Values zeros = Values.of(math.terms.doubles(Tensor.size(shape)));
        parts.add(layout.constant(x.type, zeros, shape).shaped(shape, x.batchAxis));
      }
    }
    return layout.concat(parts, 1).as(Type.FLOAT);
  }

  private Tensor impute(Node node) {
    Tensor x = node.input(0);
    float real = node.number("replaced_value_float", 0);
    long whole = node.integer("replaced_value_int64", 0);
    double missing = x.type.isInteger() ? (double) whole : real;
    Tensor fill =
        x.type.isInteger()
            ? layout.vector(node.integers("imputed_value_int64s"))
            : layout.vector(node.numbers("imputed_value_floats"));
    return Double.isNaN(missing)
        ? math.select(math.equal(x, x), x, fill)
        : math.select(math.equal(x, math.of(missing)), fill.as(x.type), x);
  }

  private Tensor scale(Node node) {
    Tensor x = node.input(0).as(Type.FLOAT);
    x = node.has("offset") ? math.subtract(x, layout.vector(node.numbers("offset"))) : x;
    return node.has("scale") ? math.multiply(x, layout.vector(node.numbers("scale"))) : x;
  }

  /** The map from label to probability stays a row of probabilities, with the labels noted. */
  private Tensor zip(Node node) {
    Tensor x = node.input(0);
    List<String> names = new ArrayList<>();
    if (node.has("classlabels_strings")) {
      names.addAll(node.strings("classlabels_strings"));
    }
    if (node.has("classlabels_int64s")) {
      for (long label : node.integers("classlabels_int64s")) {
        names.add(Long.toString(label));
      }
    }
    if (names.size() != x.size()) {
      throw new Refusal("it has " + names.size() + " labels for " + x.size() + " columns");
    }
    labels.noteClasses(x.term, names);
    return x;
  }
}
