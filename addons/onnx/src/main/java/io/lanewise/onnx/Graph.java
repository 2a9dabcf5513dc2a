package io.lanewise.onnx;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The structure of an ONNX file: its nodes, and the names that connect them. */
final class Graph {
  private static final int OLDEST_OPSET = 6;
  private static final int NEWEST_OPSET = 26;

  final Map<String, String> metadata = new HashMap<>();
  final Map<String, Message> initializers = new HashMap<>();

  /** The tensor type of each input that is not an initializer, in graph order. */
  final Map<String, Message> inputs = new LinkedHashMap<>();

  final List<String> outputs = new ArrayList<>();
  final boolean usesScikitOperators;
  private final Map<String, Node> producers = new HashMap<>();

  Graph(Message model) {
    Message graph = model.child(Schema.MODEL_GRAPH);
    if (graph == null) {
      throw Refusal.ofFile("not an ONNX file, or a truncated one: it holds no graph");
    }
    Map<String, Long> opsets = opsets(model);
    usesScikitOperators = opsets.containsKey(Schema.ML_DOMAIN);
    for (Message entry : model.children(Schema.MODEL_METADATA)) {
      metadata.put(entry.string(Schema.ENTRY_KEY), entry.string(Schema.ENTRY_VALUE));
    }
    for (Message tensor : graph.children(Schema.GRAPH_INITIALIZER)) {
      initializers.put(fresh(tensor.string(Schema.TENSOR_NAME)), tensor);
    }
    for (Message input : graph.children(Schema.GRAPH_INPUT)) {
      String name = input.string(Schema.VALUE_NAME);
      if (!initializers.containsKey(name)) {
        Message type = input.childOrEmpty(Schema.VALUE_TYPE).childOrEmpty(Schema.TYPE_TENSOR);
        inputs.put(fresh(name), type);
      }
    }
    for (Message message : graph.children(Schema.GRAPH_NODE)) {
      Node node = new Node(message, opsets);
      for (String output : node.outputNames) {
        if (!output.isEmpty()) {
          producers.put(fresh(output), node);
        }
      }
    }
    for (Message output : graph.children(Schema.GRAPH_OUTPUT)) {
      outputs.add(output.string(Schema.VALUE_NAME));
    }
  }

  static String domain(String name) {
    return name.equals("ai.onnx") ? "" : name;
  }

  private static Map<String, Long> opsets(Message model) {
    Map<String, Long> opsets = new HashMap<>();
    for (Message opset : model.children(Schema.MODEL_OPSET)) {
      opsets.put(domain(opset.string(Schema.OPSET_DOMAIN)), opset.integer(Schema.OPSET_VERSION));
    }
    if (opsets.isEmpty()) {
      throw Refusal.ofFile("the file names no opset: it is truncated, or older than opset 6");
    }
    Long version = opsets.get("");
    if (version != null && (version < OLDEST_OPSET || version > NEWEST_OPSET)) {
      throw Refusal.ofFile(
          "opset %s is not supported; export with one from %s to %s"
              .formatted(version, OLDEST_OPSET, NEWEST_OPSET));
    }
    return opsets;
  }

  private String fresh(String name) {
    if (defines(name)) {
      throw Refusal.ofFile("the graph defines '" + name + "' twice");
    }
    return name;
  }

  boolean defines(String name) {
    return producers.containsKey(name)
        || inputs.containsKey(name)
        || initializers.containsKey(name);
  }

  /** The nodes that the named tensors need, each after those that it reads. */
  Set<Node> nodesFor(List<String> wanted) {
    Set<Node> sorted = new LinkedHashSet<>();
    Set<Node> entered = new HashSet<>();
    // Explicit stacks, since a graph may be deeper than a thread's.
    Deque<Node> path = new ArrayDeque<>();
    Deque<Iterator<String>> pending = new ArrayDeque<>();
    pending.push(wanted.iterator());
    while (pending.element().hasNext() || !path.isEmpty()) {
      if (!pending.element().hasNext()) {
        pending.pop();
        sorted.add(path.pop());
        continue;
      }
      String name = pending.element().next();
      Node node = producers.get(name);
      if (node == null && !name.isEmpty() && !defines(name)) {
        throw Refusal.ofFile("the graph reads '" + name + "', which nothing defines");
      }
      if (node != null && !sorted.contains(node)) {
        if (!entered.add(node)) {
          throw Refusal.ofFile("the graph has a cycle through node '" + node.name + "'");
        }
        path.push(node);
        pending.push(node.inputNames.iterator());
      }
    }
    return sorted;
  }
}
