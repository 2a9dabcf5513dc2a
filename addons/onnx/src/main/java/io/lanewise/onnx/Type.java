package io.lanewise.onnx;

/** The element types that can be read. Whatever the type, a row's values are held as floats. */
enum Type {
  FLOAT(1, 4),
  UINT8(2, 1),
  INT8(3, 1),
  UINT16(4, 2),
  INT16(5, 2),
  INT32(6, 4),
  INT64(7, 8),
  STRING(8, 0),
  BOOL(9, 1),
  FLOAT16(10, 2),
  DOUBLE(11, 8),
  UINT32(12, 4),
  UINT64(13, 8),
  BFLOAT16(16, 2);

  final int code;
  final int bytes;

  Type(int code, int bytes) {
    this.code = code;
    this.bytes = bytes;
  }

  static Type of(long code) {
    for (Type type : values()) {
      if (type.code == code) {
        return type;
      }
    }
    throw new Refusal("element type " + code + " is not supported");
  }

  boolean isReal() {
    return this == FLOAT || this == DOUBLE || this == FLOAT16 || this == BFLOAT16;
  }

  boolean isInteger() {
    return !isReal() && this != STRING && this != BOOL;
  }

  private boolean isUnsigned() {
    return this == UINT8 || this == UINT16 || this == UINT32 || this == UINT64;
  }

  /** Whether ordinary values wrap round in this type, which floats do not imitate. */
  boolean wraps() {
    return isUnsigned() || this == INT8 || this == INT16;
  }
}
