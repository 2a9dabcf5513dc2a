package io.lanewise.onnx;

import io.lanewise.onnx.Schema.Attribute;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A node of the graph and, while it is being translated, the tensors that it reads. */
final class Node {
  /** Attributes that do not bear on inference in floats. */
  private static final Set<String> IGNORED =
      Set.of(
          "broadcast",
          "consumed_inputs",
          "momentum",
          "ratio",
          "round_mode",
          "saturate",
          "seed",
          "spatial",
          "stash_type");

  /** The operator's name, after its domain and a dot unless that is the default one. */
  final String operator;

  final String name;
  final List<String> inputNames;
  final List<String> outputNames;

  /** The version of the operator's domain, or 0 if the model does not import it. */
  final long opset;

  private final Map<String, Message> attributes = new LinkedHashMap<>();
  private final Set<String> consulted = new HashSet<>();
  private Map<String, Tensor> tensors = Map.of();

  Node(Message message, Map<String, Long> opsets) {
    String domain = Graph.domain(message.string(Schema.NODE_DOMAIN));
    String type = message.string(Schema.NODE_OPERATOR);
    operator = domain.isEmpty() ? type : domain.concat(".").concat(type);
    opset = opsets.getOrDefault(domain, 0L);
    inputNames = message.strings(Schema.NODE_INPUT);
    outputNames = message.strings(Schema.NODE_OUTPUT);
    String given = message.string(Schema.NODE_NAME);
    name = given.isEmpty() && !outputNames.isEmpty() ? outputNames.get(0) : given;
    for (Message attribute : message.children(Schema.NODE_ATTRIBUTE)) {
      attributes.put(attribute.string(Schema.ATTRIBUTE_NAME), attribute);
    }
  }

  /** Gives the node its inputs, by name. One that is absent comes from a refused node. */
  void bind(Map<String, Tensor> tensors) {
    this.tensors = tensors;
  }

  boolean hasInput(int index) {
    return index < inputNames.size() && !inputNames.get(index).isEmpty();
  }

  /** An input of any type, strings included. */
  Tensor anyInput(int index) {
    if (!hasInput(index)) {
      throw new Refusal("input " + (index + 1) + " is missing");
    }
    Tensor tensor = tensors.get(inputNames.get(index));
    if (tensor == null) {
      throw new Refusal(Refusal.Kind.CONSEQUENCE, inputNames.get(index));
    }
    return tensor;
  }

  Tensor input(int index) {
    Tensor tensor = anyInput(index);
    if (tensor.type == Type.STRING) {
      throw new Refusal("computing on strings is not supported");
    }
    return tensor;
  }

  /** All inputs; at least one. */
  List<Tensor> inputs() {
    List<Tensor> inputs = new ArrayList<>();
    for (int i = 0; i < Math.max(1, inputNames.size()); i++) {
      inputs.add(input(i));
    }
    return inputs;
  }

  /** Integers that were an attribute before the given opset, and are an input since. */
  long @Nullable [] integers(String attribute, int sinceOpset, int input) {
    if (opset < sinceOpset) {
      return has(attribute) ? integers(attribute) : null;
    }
    return hasInput(input) ? input(input).constant().integers() : null;
  }

  boolean has(String attribute) {
    return attributes.containsKey(attribute);
  }

  long integer(String attribute) {
    return attribute(attribute, Attribute.INT).integer(Attribute.INT.field);
  }

  long integer(String attribute, long otherwise) {
    return has(attribute) ? integer(attribute) : otherwise;
  }

  boolean flag(String attribute) {
    return flag(attribute, false);
  }

  boolean flag(String attribute, boolean otherwise) {
    long value = integer(attribute, otherwise ? 1 : 0);
    if (value != 0 && value != 1) {
      throw new Refusal("attribute '" + attribute + "' is " + value + "; it must be 0 or 1");
    }
    return value == 1;
  }

  float number(String attribute, float otherwise) {
    if (!has(attribute)) {
      return otherwise;
    }
    float[] values = attribute(attribute, Attribute.FLOAT).floats(Attribute.FLOAT.field);
    return values.length == 0 ? 0 : values[values.length - 1];
  }

  String string(String attribute, String otherwise) {
    return has(attribute)
        ? attribute(attribute, Attribute.STRING).string(Attribute.STRING.field)
        : otherwise;
  }

  long[] integers(String attribute) {
    return attribute(attribute, Attribute.INTS).integers(Attribute.INTS.field);
  }

  float[] numbers(String attribute) {
    return attribute(attribute, Attribute.FLOATS).floats(Attribute.FLOATS.field);
  }

  List<String> strings(String attribute) {
    return attribute(attribute, Attribute.STRINGS).strings(Attribute.STRINGS.field);
  }

  Message tensor(String attribute) {
    return attribute(attribute, Attribute.TENSOR).childOrEmpty(Attribute.TENSOR.field);
  }

  private Message attribute(String attribute, Attribute kind) {
    Message message = attributes.get(attribute);
    if (message == null) {
      throw new Refusal("attribute '" + attribute + "' is missing");
    }
    long code = message.integer(Schema.ATTRIBUTE_TYPE);
    if (code != 0 && code != kind.code) {
      throw new Refusal("attribute '" + attribute + "' is not of type " + kind);
    }
    consulted.add(attribute);
    return message;
  }

  /** An attribute that the translation never looked at might have changed the result. */
  void refuseUnknownAttributes() {
    for (String attribute : attributes.keySet()) {
      if (!consulted.contains(attribute) && !IGNORED.contains(attribute)) {
        throw new Refusal("attribute '" + attribute + "' is not supported in opset " + opset);
      }
    }
  }
}
