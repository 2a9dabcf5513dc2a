package io.lanewise.onnx;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Hands each node to the class that knows its operator, and reports all that are refused. */
final class Translator {
  private final Graph graph;
  private final Map<String, Tensor> tensors;
  private final TensorReader reader;
  private final ShapeOperators shapes;
  private final SelectionOperators selections;
  private final ElementOperators elements;
  private final LayerOperators layers;
  private final ScikitOperators scikit;

  private final Set<String> unreadable = new HashSet<>();

  /** For each operator and reason, the nodes refused for it. */
  private final Map<List<String>, List<String>> refused = new LinkedHashMap<>();

  /** Whether some tensors are stand-ins, made by {@link #pretendOneRow}. */
  private boolean pretended;

  /** The names that the nodes and outputs in hand read. */
  private final Set<String> needed;

  Translator(Graph graph, Set<String> needed, Inputs inputs, ExternalData external, Labels labels) {
    this.needed = needed;
    this.graph = graph;
    tensors = new HashMap<>(inputs.tensors);
    Algebra math = new Algebra(inputs.layout);
    reader = new TensorReader(math.terms, external, labels);
    shapes = new ShapeOperators(inputs.layout, reader);
    selections = new SelectionOperators(inputs.layout, labels);
    elements = new ElementOperators(math);
    layers = new LayerOperators(math);
    scikit = new ScikitOperators(math, selections, labels);
    for (Map.Entry<String, Refusal> input : inputs.refused.entrySet()) {
      refuse("input", input.getKey(), input.getValue());
    }
  }

  /** Translates the nodes, which are in order, or refuses the file with every cause. */
  void translate(Collection<Node> nodes, List<String> outputs) {
    for (Node node : nodes) {
      try {
        translate(node, tensors);
      } catch (Refusal refusal) {
        if (refusal.kind != Refusal.Kind.CONSEQUENCE) {
          refuse(node.operator, node.name, refusal.unlessFatal());
        }
        if (refusal.kind == Refusal.Kind.ACROSS_ROWS) {
          pretendOneRow(node);
        }
      } catch (IllegalArgumentException refusedByCore) {
        refuse(node.operator, node.name, refusedByCore);
      }
    }
    load(outputs);
    if (!refused.isEmpty()) {
      throw Refusal.ofFile(report(outputs));
    }
  }

  Tensor output(String name) {
    Tensor tensor = tensors.get(name);
    if (tensor == null) {
      throw Refusal.ofFile("nothing computes the output '" + name + "'");
    }
    if (tensor.size() == 0 || (tensor.term.isConstant() && tensor.term.values().hasPerRow())) {
      throw Refusal.ofFile("output '" + name + "' is empty or depends on the number of rows");
    }
    return tensor;
  }

  /** A classifier's labels may be known only to nodes that the chosen outputs do not need. */
  void findLabels() {
    for (Node node : graph.nodesFor(graph.outputs)) {
      boolean picksLabel =
          node.operator.equals("ArgMax") || node.operator.endsWith(".ArrayFeatureExtractor");
      if (picksLabel && !tensors.containsKey(node.outputNames.get(0))) {
        attempt(node, tensors);
      }
    }
  }

  private void translate(Node node, Map<String, Tensor> inputs) {
    if (node.opset == 0) {
      throw new Refusal("the model does not import this operator's domain");
    }
    load(node.inputNames);
    node.bind(inputs);
    List<Tensor> results =
        node.operator.equals("Split") ? selections.split(node) : List.of(single(node));
    node.refuseUnknownAttributes();
    for (int i = 0; i < node.outputNames.size(); i++) {
      if (i < results.size()) {
        tensors.put(node.outputNames.get(i), results.get(i));
      } else if (!node.outputNames.get(i).isEmpty() && needed.contains(node.outputNames.get(i))) {
        throw new Refusal("only its first output is supported");
      }
    }
  }

  private Tensor single(Node node) {
    Tensor result = shapes.translate(node);
    result = result != null ? result : layers.translate(node);
    result = result != null ? result : elements.translate(node);
    result = result != null ? result : selections.translate(node);
    result = result != null ? result : scikit.translate(node);
    if (result == null) {
      throw new Refusal("this operator is not supported");
    }
    return result;
  }

  /** Decodes initializers only when they are needed, so unused ones cost nothing. */
  private void load(List<String> names) {
    for (String name : names) {
      Message stored = graph.initializers.get(name);
      if (stored != null && !tensors.containsKey(name) && !unreadable.contains(name)) {
        try {
          tensors.put(name, reader.read(stored));
        } catch (Refusal refusal) {
          refuse("initializer", name, refusal.unlessFatal());
          unreadable.add(name);
        }
      }
    }
  }

  /** Gives a node that works across rows results of the right shape, to check its readers too. */
  private void pretendOneRow(Node node) {
    pretended = true;
    Map<String, Tensor> inputs = new HashMap<>();
    Tensor batched = null;
    for (String name : node.inputNames) {
      Tensor input = tensors.get(name);
      if (input != null) {
        inputs.put(name, input.shaped(input.shape, Tensor.NO_BATCH));
        batched = input.batchAxis == Tensor.NO_BATCH ? batched : input;
      }
    }
    if (attempt(node, inputs) && batched != null) {
      for (String name : node.outputNames) {
        Tensor result = tensors.get(name);
        if (result != null && result.rank() == batched.rank()) {
          tensors.put(name, result.shaped(result.shape, batched.batchAxis));
        }
      }
    }
  }

  private boolean attempt(Node node, Map<String, Tensor> inputs) {
    try {
      translate(node, inputs);
      return true;
    } catch (Refusal | IllegalArgumentException notNeeded) {
      return false;
    }
  }

  private void refuse(String operator, String node, RuntimeException cause) {
    List<String> key = List.of(operator, String.valueOf(cause.getMessage()));
    refused.computeIfAbsent(key, _ -> new ArrayList<>()).add("'" + node + "'");
  }

  private String report(List<String> outputs) {
    StringJoiner lines = new StringJoiner("\n  ");
    lines.add("Lanewise runs dense networks row by row, and cannot run:");
    refused.forEach((key, nodes) ->
        lines.add(key.get(0) + " (" + String.join(", ", nodes) + "): " + key.get(1)));
    List<String> sound = new ArrayList<>();
    for (String name : outputs) {
      Tensor output = tensors.get(name);
      if (output != null && !output.isConstant() && !pretended) {
        sound.add(name);
      }
    }
    if (!sound.isEmpty()) {
      lines.add("These outputs need none of that, and can be chosen by name: " + sound);
    }
    return lines.toString();
  }
}
