package io.lanewise.onnx;

import io.lanewise.onnx.Schema.Attribute;
import io.lanewise.spi.Step;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Builds an ONNX file node by node. Tensors are known by their names, which it makes up. */
final class GraphWriter {
  /** The outputs whose weights are fetched at a time. */
  private static final int STRIP = 32;

  /** Stands for the batch size in the shape of an input or output. */
  static final long BATCH = -1;

  private static final int IR_VERSION = 8;

  private final MessageWriter graph = new MessageWriter().string(Schema.GRAPH_NAME, "lanewise");
  private final Set<String> names = new HashSet<>();

  /** Takes a name for an input or output, changed only if it is in use. */
  String reserve(String name) {
    return !name.isEmpty() && names.add(name) ? name : reserve(name + "_" + names.size());
  }

  void input(String name, Type type, long... shape) {
    graph.child(Schema.GRAPH_INPUT, valueInfo(name, type, shape));
  }

  void output(String name, Type type, long... shape) {
    graph.child(Schema.GRAPH_OUTPUT, valueInfo(name, type, shape));
  }

  String node(String operator, String... inputs) {
    return node(operator, Map.of(), inputs);
  }

  /** Adds a node with one output, and gives that output's name. */
  String node(String operator, Map<String, ?> attributes, String... inputs) {
    String output = reserve(operator + "_" + names.size());
    node(operator, attributes, List.of(inputs), List.of(output));
    return output;
  }

  /** The operator's name may start with its domain and a dot. */
  void node(String operator, Map<String, ?> attributes, List<String> inputs, List<String> outputs) {
    MessageWriter node = new MessageWriter();
    inputs.forEach(input -> node.string(Schema.NODE_INPUT, input));
    outputs.forEach(output -> node.string(Schema.NODE_OUTPUT, output));
    int dot = operator.lastIndexOf('.');
    node.string(Schema.NODE_OPERATOR, operator.substring(dot + 1));
    node.string(Schema.NODE_DOMAIN, operator.substring(0, Math.max(0, dot)));
    // Sorted, so that equal models give equal files.
    new TreeMap<>(attributes)
        .forEach((name, value) -> node.child(Schema.NODE_ATTRIBUTE, attribute(name, value)));
    graph.child(Schema.GRAPH_NODE, node);
  }

  String floats(float[] values, long... shape) {
    return initializer(tensor(Type.FLOAT, shape).floats(Schema.TENSOR_RAW, values));
  }

  /** A layer's weights, outputs × inputs. They pass through a strip, and are never copied whole. */
  String weights(Step.Dense layer) {
    int inputs = layer.inputs();
    int outputs = layer.width();
    MessageWriter.Floats rows =
        out -> {
          float[] strip = new float[Math.min(STRIP, outputs) * inputs];
          for (int first = 0; first < outputs; first += STRIP) {
            int count = Math.min(STRIP, outputs - first);
            layer.copyWeights(first, count, strip);
            out.write(strip, count * inputs);
          }
        };
    return initializer(
        tensor(Type.FLOAT, outputs, inputs)
            .floats(Schema.TENSOR_RAW, (long) outputs * inputs, rows));
  }

  String row(float... values) {
    return floats(values, values.length);
  }

  String scalar(double value) {
    return floats(new float[] {(float) value});
  }

  String integers(long... values) {
    byte[] bytes = new byte[Long.BYTES * values.length];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(values);
    return initializer(tensor(Type.INT64, values.length).bytes(Schema.TENSOR_RAW, bytes));
  }

  String strings(List<String> values) {
    MessageWriter tensor = tensor(Type.STRING, values.size());
    values.forEach(value -> tensor.string(Schema.TENSOR_STRINGS, value));
    return initializer(tensor);
  }

  String initializer(MessageWriter tensor) {
    String name = reserve("constant_" + names.size());
    graph.child(Schema.GRAPH_INITIALIZER, tensor.string(Schema.TENSOR_NAME, name));
    return name;
  }

  static MessageWriter tensor(Type type, long... shape) {
    MessageWriter tensor = new MessageWriter().integer(Schema.TENSOR_TYPE, type.code);
    for (long size : shape) {
      tensor.integer(Schema.TENSOR_SHAPE, size);
    }
    return tensor;
  }

  /** The graph comes last, so that no truncation leaves a valid file. */
  MessageWriter model(Map<String, Integer> opsets, List<Map.Entry<String, String>> metadata) {
    MessageWriter model = new MessageWriter().integer(Schema.MODEL_IR_VERSION, IR_VERSION);
    model.string(Schema.MODEL_PRODUCER, "Lanewise");
    opsets.forEach((domain, version) ->
        model.child(
            Schema.MODEL_OPSET,
            new MessageWriter()
                .string(Schema.OPSET_DOMAIN, domain)
                .integer(Schema.OPSET_VERSION, version)));
    for (Map.Entry<String, String> item : metadata) {
      model.child(Schema.MODEL_METADATA, entry(item.getKey(), item.getValue()));
    }
    return model.child(Schema.MODEL_GRAPH, graph);
  }

  static MessageWriter entry(String key, String value) {
    return new MessageWriter().string(Schema.ENTRY_KEY, key).string(Schema.ENTRY_VALUE, value);
  }

  private static MessageWriter valueInfo(String name, Type type, long[] shape) {
    MessageWriter dimensions = new MessageWriter();
    for (long size : shape) {
      dimensions.child(
          Schema.SHAPE_DIMENSION,
          size == BATCH
              ? new MessageWriter().string(Schema.DIMENSION_NAME, "batch")
              : new MessageWriter().integer(Schema.DIMENSION_SIZE, size));
    }
    MessageWriter tensor =
        new MessageWriter()
            .integer(Schema.TYPE_ELEMENT, type.code)
            .child(Schema.TYPE_SHAPE, dimensions);
    return new MessageWriter()
        .string(Schema.VALUE_NAME, name)
        .child(Schema.VALUE_TYPE, new MessageWriter().child(Schema.TYPE_TENSOR, tensor));
  }

  /** Takes an Integer, a Float or a String, or a list of one of them. */
  private static MessageWriter attribute(String name, Object value) {
    boolean many = value instanceof List;
    List<?> items = many ? (List<?>) value : List.of(value);
    MessageWriter attribute = new MessageWriter().string(Schema.ATTRIBUTE_NAME, name);
    Attribute kind = Attribute.INTS;
    for (Object item : items) {
      if (item instanceof Float number) {
        kind = many ? Attribute.FLOATS : Attribute.FLOAT;
        attribute.number(kind.field, number);
      } else if (item instanceof Number number) {
        kind = many ? Attribute.INTS : Attribute.INT;
        attribute.integer(kind.field, number.longValue());
      } else {
        kind = many ? Attribute.STRINGS : Attribute.STRING;
        attribute.string(kind.field, (String) item);
      }
    }
    return attribute.integer(Schema.ATTRIBUTE_TYPE, kind.code);
  }
}
