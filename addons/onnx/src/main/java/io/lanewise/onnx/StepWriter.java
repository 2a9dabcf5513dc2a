package io.lanewise.onnx;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.spi.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Spells a network's steps as nodes of opset 17. Every value is a float matrix, rows × width. */
final class StepWriter {
  static final int OPSET = 17;

  private final GraphWriter graph;
  private final List<String> values = new ArrayList<>();
  private final List<Integer> widths = new ArrayList<>();

  private StepWriter(GraphWriter graph) {
    this.graph = graph;
  }

  /** Writes the network after the named tensor, and gives the name of its output. */
  static String write(Network network, String input, GraphWriter graph) {
    StepWriter writer = new StepWriter(graph);
    String last = input;
    writer.values.add(input);
    writer.widths.add(network.inputs());
    for (Step step : network.steps()) {
      last = writer.write(step);
      writer.values.add(last);
      writer.widths.add(step.width());
    }
    return last;
  }

  private String write(Step step) {
    if (step instanceof Step.Apply apply) {
      return apply(apply);
    } else if (step instanceof Step.Columns columns) {
      String[] parts =
          Arrays.stream(columns.sources()).mapToObj(values::get).toArray(String[]::new);
      String picked = graph.integers(Arrays.stream(columns.columns()).asLongStream().toArray());
      Map<String, Integer> axis = Map.of("axis", 1);
      return graph.node("Gather", axis, graph.node("Concat", axis, parts), picked);
    }
    int source = step.sources()[0];
    String x = values.get(source);
    if (step instanceof Step.Dense dense) {
      String weights = graph.weights(dense);
      String sums = graph.node("Gemm", Map.of("transB", 1), x, weights, graph.row(dense.bias()));
      return activate(sums, dense.activation());
    } else if (step instanceof Step.Activate activate) {
      return activate(x, activate.activation());
    } else if (step instanceof Step.Reduce reduce) {
      return reduce(grouped(x, step.width(), widths.get(source)), reduce.reduction());
    } else if (step instanceof Step.Normalize normalize) {
      float[] ones = new float[normalize.group()];
      Arrays.fill(ones, 1);
      String groups = grouped(x, step.width() / ones.length, step.width());
      Map<String, Float> epsilon = Map.of("epsilon", normalize.epsilon());
      return graph.node(
          "Flatten", graph.node("LayerNormalization", epsilon, groups, graph.row(ones)));
    }
    Step.Lookup lookup = (Step.Lookup) step;
    String table =
        graph.floats(lookup.table(), lookup.entries(), step.width() / widths.get(source));
    return graph.node("Flatten", graph.node("Gather", table, cast(x, Type.INT64)));
  }

  private String grouped(String x, int groups, int width) {
    return graph.node("Reshape", x, graph.integers(0, groups, width / groups));
  }

  private String reduce(String groups, Step.Reduction reduction) {
    return switch (reduction) {
      case SUM -> graph.node("ReduceSum", Map.of("keepdims", 0), groups, graph.integers(2));
      case MAX -> graph.node("ReduceMax", Map.of("keepdims", 0, "axes", List.of(2)), groups);
      case ARGMAX ->
          cast(graph.node("ArgMax", Map.of("keepdims", 0, "axis", 2), groups), Type.FLOAT);
    };
  }

  private String apply(Step.Apply step) {
    int[] operands = step.operands();
    float[] constants = step.constants();
    String[] x = new String[operands.length];
    for (int i = 0, used = 0; i < x.length; i++) {
      if (operands[i] == Step.Apply.CONSTANT) {
        x[i] = graph.row(Arrays.copyOfRange(constants, used, used + step.width()));
        used += step.width();
      } else {
        x[i] = values.get(operands[i]);
      }
    }
    if (step.sources().length == 0) {
      String rows = graph.node("Shape", Map.of("end", 1), values.get(0));
      String shape = graph.node("Concat", Map.of("axis", 0), rows, graph.integers(1));
      x[0] = graph.node("Expand", x[0], shape);
    }
    return switch (step.formula()) {
      case ADD -> graph.node("Add", x);
      case SUBTRACT -> graph.node("Sub", x);
      case MULTIPLY -> graph.node("Mul", x);
      case DIVIDE -> graph.node("Div", x);
      case MIN -> graph.node("Min", x);
      case MAX -> graph.node("Max", x);
      case LESS -> cast(graph.node("Less", x), Type.FLOAT);
      case EQUAL -> cast(graph.node("Equal", x), Type.FLOAT);
      case SELECT -> graph.node("Where", cast(x[0], Type.BOOL), x[1], x[2]);
      case EXP -> graph.node("Exp", x);
      case LOG -> graph.node("Log", x);
      case SQRT -> graph.node("Sqrt", x);
      case ERF -> graph.node("Erf", x);
      case TRUNCATE -> cast(cast(x[0], Type.INT64), Type.FLOAT);
      // An addition of integers is where reading the file puts this check back.
      case WHOLE -> cast(graph.node("Add", cast(x[0], Type.INT64), graph.integers(0)), Type.FLOAT);
    };
  }

  private String cast(String x, Type type) {
    return graph.node("Cast", Map.of("to", type.code), x);
  }

  private String activate(String x, Activation activation) {
    Map<String, Float> alpha = Map.of("alpha", activation.parameter());
    return switch (activation.kind()) {
      case IDENTITY -> x;
      case SIGMOID -> graph.node("Sigmoid", x);
      case TANH -> graph.node("Tanh", x);
      case RELU -> graph.node("Relu", x);
      case LEAKY_RELU -> graph.node("LeakyRelu", alpha, x);
      case ELU -> graph.node("Elu", alpha, x);
      case SELU -> graph.node("Selu", x);
      case SILU -> graph.node("Mul", x, graph.node("Sigmoid", x));
      case GELU -> gelu(x, graph.node("Erf", with("Div", x, Math.sqrt(2))));
      case GELU_TANH -> {
        String cubic = graph.node("Add", x, with("Mul", with("Pow", x, 3), Idioms.TANH_CUBIC));
        yield gelu(x, graph.node("Tanh", with("Mul", cubic, Idioms.TANH_SLOPE)));
      }
      case SOFTPLUS -> graph.node("Softplus", x);
      case SOFTMAX -> graph.node("Softmax", x);
      case SIGN -> threshold(x, -1);
      case STEP -> threshold(x, 0);
    };
  }

  private String gelu(String x, String gate) {
    return with("Mul", graph.node("Mul", x, with("Add", gate, 1)), 0.5);
  }

  private String threshold(String x, float low) {
    String oneOrNaN = graph.node("Where", graph.node("IsNaN", x), x, graph.scalar(1));
    return graph.node("Where", with("Less", x, 0), graph.scalar(low), oneOrNaN);
  }

  private String with(String operator, String x, double constant) {
    return graph.node(operator, x, graph.scalar(constant));
  }
}
