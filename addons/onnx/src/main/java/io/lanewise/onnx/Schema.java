package io.lanewise.onnx;

/** The field numbers and codes of onnx.proto that are read or written, by message. */
final class Schema {
  static final String ML_DOMAIN = "ai.onnx.ml";

  static final int MODEL_IR_VERSION = 1;
  static final int MODEL_PRODUCER = 2;
  static final int MODEL_GRAPH = 7;
  static final int MODEL_OPSET = 8;
  static final int MODEL_METADATA = 14;

  static final int OPSET_DOMAIN = 1;
  static final int OPSET_VERSION = 2;

  static final int ENTRY_KEY = 1;
  static final int ENTRY_VALUE = 2;

  static final int GRAPH_NODE = 1;
  static final int GRAPH_NAME = 2;
  static final int GRAPH_INITIALIZER = 5;
  static final int GRAPH_INPUT = 11;
  static final int GRAPH_OUTPUT = 12;

  static final int NODE_INPUT = 1;
  static final int NODE_OUTPUT = 2;
  static final int NODE_NAME = 3;
  static final int NODE_OPERATOR = 4;
  static final int NODE_ATTRIBUTE = 5;
  static final int NODE_DOMAIN = 7;

  static final int ATTRIBUTE_NAME = 1;
  static final int ATTRIBUTE_TYPE = 20;

  static final int VALUE_NAME = 1;
  static final int VALUE_TYPE = 2;
  static final int TYPE_TENSOR = 1;
  static final int TYPE_ELEMENT = 1;
  static final int TYPE_SHAPE = 2;
  static final int SHAPE_DIMENSION = 1;
  static final int DIMENSION_SIZE = 1;
  static final int DIMENSION_NAME = 2;

  static final int TENSOR_SHAPE = 1;
  static final int TENSOR_TYPE = 2;
  static final int TENSOR_FLOATS = 4;
  static final int TENSOR_INT32S = 5;
  static final int TENSOR_STRINGS = 6;
  static final int TENSOR_INT64S = 7;
  static final int TENSOR_NAME = 8;
  static final int TENSOR_RAW = 9;
  static final int TENSOR_DOUBLES = 10;
  static final int TENSOR_UINT64S = 11;
  static final int TENSOR_EXTERNAL = 13;
  static final int TENSOR_IS_EXTERNAL = 14;

  /** The kinds of attribute, each with its type code and the field that holds its value. */
  enum Attribute {
    FLOAT(1, 2),
    INT(2, 3),
    STRING(3, 4),
    TENSOR(4, 5),
    FLOATS(6, 7),
    INTS(7, 8),
    STRINGS(8, 9);

    final int code;
    final int field;

    Attribute(int code, int field) {
      this.code = code;
      this.field = field;
    }
  }

  private Schema() {}
}
