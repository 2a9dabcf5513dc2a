package io.lanewise.onnx;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A protobuf message under construction. Nothing is copied until it is written. */
final class MessageWriter {
  private record Field(int number, Object value) {}

  private final List<Field> fields = new ArrayList<>();
  private long size;

  MessageWriter integer(int field, long value) {
    return add(field, value, CodedOutputStream.computeInt64Size(field, value));
  }

  MessageWriter number(int field, float value) {
    return add(field, value, CodedOutputStream.computeFloatSize(field, value));
  }

  MessageWriter string(int field, String value) {
    return bytes(field, value.getBytes(StandardCharsets.UTF_8));
  }

  MessageWriter bytes(int field, byte[] value) {
    return add(field, value, CodedOutputStream.computeByteArraySize(field, value));
  }

  /** Adds floats as little-endian bytes. */
  MessageWriter floats(int field, float[] values) {
    return delimited(field, values, (long) Float.BYTES * values.length);
  }

  /** Adds a message, which must be complete. */
  MessageWriter child(int field, MessageWriter value) {
    return delimited(field, value, value.size);
  }

  private MessageWriter delimited(int field, Object value, long bytes) {
    int head =
        CodedOutputStream.computeTagSize(field) + CodedOutputStream.computeUInt64SizeNoTag(bytes);
    return add(field, value, head + bytes);
  }

  private MessageWriter add(int field, Object value, long bytes) {
    fields.add(new Field(field, value));
    size += bytes;
    return this;
  }

  void writeTo(OutputStream stream) throws IOException {
    if (size > Integer.MAX_VALUE) {
      throw new IOException("the model needs " + size + " bytes, but an ONNX file holds 2 GiB");
    }
    CodedOutputStream out = CodedOutputStream.newInstance(stream);
    writeTo(out);
    out.flush();
  }

  private void writeTo(CodedOutputStream out) throws IOException {
    for (Field field : fields) {
      if (field.value instanceof Long value) {
        out.writeInt64(field.number, value);
      } else if (field.value instanceof Float value) {
        out.writeFloat(field.number, value);
      } else if (field.value instanceof MessageWriter value) {
        out.writeTag(field.number, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        out.writeUInt64NoTag(value.size);
        value.writeTo(out);
      } else if (field.value instanceof float[] values) {
        out.writeTag(field.number, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        out.writeUInt32NoTag(Float.BYTES * values.length);
        writeFloats(values, out);
      } else {
        out.writeByteArray(field.number, (byte[]) field.value);
      }
    }
  }

  private static void writeFloats(float[] values, CodedOutputStream out) throws IOException {
    int most = Math.min(values.length, Streams.SLICE / Float.BYTES);
    ByteBuffer slice = ByteBuffer.allocate(Float.BYTES * most).order(ByteOrder.LITTLE_ENDIAN);
    for (int done = 0, part; done < values.length; done += part) {
      part = Math.min(most, values.length - done);
      slice.asFloatBuffer().put(values, done, part);
      out.writeRawBytes(slice.array(), 0, Float.BYTES * part);
    }
  }
}
