package io.lanewise.onnx;

import static io.lanewise.onnx.GraphWriter.BATCH;

import io.lanewise.model.ColumnRange;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Scores;
import io.lanewise.model.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Turns a model into a graph: its numeric encoding, its network, then its target or labels. */
final class Exporter {
  private static final Map<String, Integer> COLUMNS = Map.of("axis", 1);

  private final Model model;
  private final GraphWriter graph = new GraphWriter();

  Exporter(Model model) {
    this.model = model;
  }

  MessageWriter export() {
    boolean classifies = !model.labels().isEmpty();
    String usualOutput = classifies && model.scores().probabilities() ? "probabilities" : "output";
    List<ColumnRange> inputs = reserve(model.inputRanges(), model.network().inputs(), "input");
    List<ColumnRange> outputs =
        reserve(model.outputRanges(), model.network().outputs(), usualOutput);
    String label = graph.reserve("label");

    for (ColumnRange input : inputs) {
      graph.input(input.name(), Type.FLOAT, BATCH, input.width());
    }
    String[] names = Metadata.names(inputs).toArray(new String[0]);
    String row = names.length == 1 ? names[0] : graph.node("Concat", COLUMNS, names);
    String result = decode(StepWriter.write(model.network(), encode(row), graph));
    for (ColumnRange output : outputs) {
      publish(output.name(), slice(result, output.from(), output.width()));
      graph.output(output.name(), Type.FLOAT, BATCH, output.width());
    }
    if (classifies) {
      publish(label, graph.node("Gather", graph.strings(model.labels()), bestClass(result)));
      graph.output(label, Type.STRING, BATCH);
    }
    return graph.model(Map.of("", StepWriter.OPSET), Metadata.of(model, outputs));
  }

  /** The model's own ranges if they make up the row, else the whole row under the usual name. */
  private List<ColumnRange> reserve(List<ColumnRange> ranges, int width, String usualName) {
    int next = 0;
    for (ColumnRange range : ranges) {
      next = range.from() == next ? next + range.width() : -1;
    }
    List<ColumnRange> whole = List.of(new ColumnRange(usualName, 0, width));
    List<ColumnRange> reserved = new ArrayList<>();
    for (ColumnRange range : next == width ? ranges : whole) {
      reserved.add(new ColumnRange(graph.reserve(range.name()), range.from(), range.width()));
    }
    return reserved;
  }

  private void publish(String name, String tensor) {
    graph.node("Identity", Map.of(), List.of(tensor), List.of(name));
  }

  private String slice(String x, int from, int width) {
    return width == model.network().outputs()
        ? x
        : graph.node(
            "Slice", x, graph.integers(from), graph.integers(from + width), graph.integers(1));
  }

  /** Scales and imputes the numeric columns. A category's one-hot columns pass unchanged. */
  private String encode(String x) {
    List<Feature.Numeric> columns = new ArrayList<>();
    for (Feature feature : model.encoding().features()) {
      Feature.Numeric column =
          feature instanceof Feature.Numeric numeric ? numeric : Feature.Numeric.unscaled("");
      for (int i = 0; i < feature.width(); i++) {
        columns.add(column);
      }
    }
    x = unlessNeutral("Sub", x, 0, row(columns, Feature.Numeric::center));
    // A large centre does not fit one float; the second takes off what the first left.
    x = unlessNeutral("Sub", x, 0, row(columns, Exporter::restOfCenter));
    x = unlessNeutral("Mul", x, 1, row(columns, Feature.Numeric::scale));
    if (columns.stream().allMatch(column -> Double.isNaN(column.fill()))) {
      return x;
    }
    String fill = graph.row(row(columns, column -> column.encode(Double.NaN)));
    return graph.node("Where", graph.node("IsNaN", x), fill, x);
  }

  private static double restOfCenter(Feature.Numeric column) {
    double rest = column.center() - (float) column.center();
    return Math.abs(rest * column.scale()) < 1e-6 ? 0 : rest;
  }

  private String decode(String y) {
    if (!(model.encoding().target() instanceof Target.Values values)) {
      return y;
    }
    float[] factors = row(values.columns(), c -> c.scale() == 0 ? 0 : 1 / c.scale());
    float[] centers = row(values.columns(), Feature.Numeric::center);
    return unlessNeutral("Add", unlessNeutral("Mul", y, 1, factors), 0, centers);
  }

  private String bestClass(String y) {
    Scores scores = model.scores();
    String x = slice(y, scores.from(), scores.width());
    if (scores.width() > 1) {
      return graph.node("ArgMax", Map.of("axis", 1, "keepdims", 0), x);
    }
    String second =
        scores.probabilities()
            ? graph.node("Greater", x, graph.scalar(0.5))
            : graph.node("GreaterOrEqual", x, graph.scalar(0));
    String index = graph.node("Cast", Map.of("to", Type.INT64.code), second);
    return graph.node("Squeeze", index, graph.integers(1));
  }

  private String unlessNeutral(String operator, String x, float neutral, float[] row) {
    for (float value : row) {
      if (value != neutral) {
        return graph.node(operator, x, graph.row(row));
      }
    }
    return x;
  }

  private static float[] row(List<Feature.Numeric> columns, ToDoubleFunction<Feature.Numeric> of) {
    float[] row = new float[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = (float) of.applyAsDouble(columns.get(i));
      if (Float.isInfinite(row[i])) {
        throw new Refusal("the scaling of " + columns.get(i) + " is beyond the range of floats");
      }
    }
    return row;
  }
}
