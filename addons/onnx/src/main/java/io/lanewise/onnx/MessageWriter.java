package io.lanewise.onnx;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.io.OutputStream;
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

  /** Adds a message, which must be complete. */
  MessageWriter child(int field, MessageWriter value) {
    int head =
        CodedOutputStream.computeTagSize(field)
            + CodedOutputStream.computeUInt64SizeNoTag(value.size);
    return add(field, value, head + value.size);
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
      } else {
        out.writeByteArray(field.number, (byte[]) field.value);
      }
    }
  }
}
