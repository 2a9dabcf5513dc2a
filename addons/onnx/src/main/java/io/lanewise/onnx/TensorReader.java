package io.lanewise.onnx;

import java.nio.ByteBuffer;
import java.util.List;

/** Decodes stored tensors: initializers, and the values of Constant nodes. */
final class TensorReader {
  private final Terms terms;
  private final ExternalData external;
  private final Labels labels;

  TensorReader(Terms terms, ExternalData external, Labels labels) {
    this.terms = terms;
    this.external = external;
    this.labels = labels;
  }

  Tensor read(Message tensor) {
    Type type = Type.of(tensor.integer(Schema.TENSOR_TYPE));
    int[] shape = Tensor.dimensions(tensor.integers(Schema.TENSOR_SHAPE));
    int size = Tensor.size(shape);
    if (type == Type.STRING) {
      List<String> strings = tensor.strings(Schema.TENSOR_STRINGS);
      expect(strings.size(), size, "strings");
      return new Tensor(type, shape, Tensor.NO_BATCH, labels.strings(strings));
    }
    long bytes = (long) size * type.bytes;
    Message raw = tensor.child(Schema.TENSOR_RAW);
    Values values;
    if (tensor.integer(Schema.TENSOR_IS_EXTERNAL) != 0) {
      values = decode(external.read(tensor, bytes), type, size);
    } else if (raw != null) {
      expect(raw.bytes().remaining(), bytes, "bytes");
      values = decode(raw.bytes(), type, size);
    } else {
      values = listed(tensor, type);
      expect(values.size(), size, "values");
    }
    return new Tensor(type, shape, Tensor.NO_BATCH, terms.constant(values));
  }

  private Values decode(ByteBuffer bytes, Type type, int size) {
    if (type == Type.FLOAT) {
      return Values.of(Message.floats(bytes, terms.budget));
    }
    double[] values = terms.doubles(size);
    for (int i = 0; i < size; i++) {
      long bits =
          switch (type.bytes) {
            case 1 -> bytes.get();
            case 2 -> bytes.getShort();
            case 4 -> bytes.getInt();
            default -> bytes.getLong();
          };
      values[i] = value(bits, type);
    }
    return Values.of(values);
  }

  private Values listed(Message tensor, Type type) {
    if (type == Type.FLOAT) {
      return Values.of(tensor.floats(Schema.TENSOR_FLOATS));
    }
    long[] bits =
        switch (type) {
          case DOUBLE -> tensor.doubleBits(Schema.TENSOR_DOUBLES);
          case INT64 -> tensor.integers(Schema.TENSOR_INT64S);
          case UINT32, UINT64 -> tensor.integers(Schema.TENSOR_UINT64S);
          default -> tensor.integers(Schema.TENSOR_INT32S);
        };
    double[] values = terms.doubles(bits.length);
    for (int i = 0; i < bits.length; i++) {
      values[i] = value(bits[i], type);
    }
    return Values.of(values);
  }

  private static double value(long bits, Type type) {
    return switch (type) {
      case DOUBLE -> Double.longBitsToDouble(bits);
      case BFLOAT16 -> Float.intBitsToFloat((int) bits << 16);
      case FLOAT16 -> Float.float16ToFloat((short) bits);
      case BOOL -> bits == 0 ? 0 : 1;
      case UINT8, UINT16, UINT32 -> (double) (bits & ((1L << (8 * type.bytes)) - 1));
      case UINT64 -> bits < 0 ? (double) bits + 0x1p64 : (double) bits;
      default -> (double) bits;
    };
  }

  private static void expect(long found, long needed, String unit) {
    if (found != needed) {
      throw new Refusal("it holds " + found + " " + unit + ", but its shape needs " + needed);
    }
  }
}
