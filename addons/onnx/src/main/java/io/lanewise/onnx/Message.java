package io.lanewise.onnx;

import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED64;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A protobuf message, as a view of the file's bytes. Fields are decoded when asked for, so weights
 * are not copied and subgraphs are never entered. This starts faster than generated classes.
 */
final class Message {
  private final byte[] file;
  private final int offset;
  private final int length;
  private final Budget budget;

  Message(byte[] file, Budget budget) {
    this(file, 0, file.length, budget);
  }

  private Message(byte[] file, int offset, int length, Budget budget) {
    this.file = file;
    this.offset = offset;
    this.length = length;
    this.budget = budget;
  }

  /** Each occurrence of a message, string or bytes field. */
  List<Message> children(int field) {
    List<Message> children = new ArrayList<>();
    CodedInputStream in = CodedInputStream.newInstance(file, offset, length);
    try {
      for (int type; (type = seek(in, field)) >= 0; ) {
        expect(type, WIRETYPE_LENGTH_DELIMITED, field);
        budget.hold(Budget.OBJECT);
        children.add(delimited(in));
      }
    } catch (IOException e) {
      throw damaged();
    }
    return children;
  }

  @Nullable Message child(int field) {
    List<Message> children = children(field);
    return children.isEmpty() ? null : children.get(children.size() - 1);
  }

  /** As {@link #child}, but an absent field reads as a message with no fields. */
  Message childOrEmpty(int field) {
    Message child = child(field);
    return child == null ? new Message(file, 0, 0, budget) : child;
  }

  String string(int field) {
    return childOrEmpty(field).text();
  }

  List<String> strings(int field) {
    List<String> strings = new ArrayList<>();
    for (Message child : children(field)) {
      strings.add(child.text());
    }
    return strings;
  }

  private String text() {
    budget.hold(2L * length);
    return new String(file, offset, length, StandardCharsets.UTF_8);
  }

  ByteBuffer bytes() {
    return ByteBuffer.wrap(file, offset, length).slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  long integer(int field) {
    long[] values = integers(field);
    return values.length == 0 ? 0 : values[values.length - 1];
  }

  long[] integers(int field) {
    return scalars(field, WIRETYPE_VARINT);
  }

  float[] floats(int field) {
    ByteBuffer packed = onlyRun(field);
    if (packed != null && packed.remaining() % Float.BYTES == 0) {
      return floats(packed, budget);
    }
    long[] bits = scalars(field, WIRETYPE_FIXED32);
    budget.hold(4L * bits.length);
    float[] values = new float[bits.length];
    for (int i = 0; i < bits.length; i++) {
      values[i] = Float.intBitsToFloat((int) bits[i]);
    }
    return values;
  }

  /** Decodes little-endian floats. */
  static float[] floats(ByteBuffer bytes, Budget budget) {
    budget.hold(bytes.remaining());
    float[] values = new float[bytes.remaining() / Float.BYTES];
    bytes.asFloatBuffer().get(values);
    return values;
  }

  /** The bytes of a repeated field that is one packed run, as weights are; otherwise null. */
  private @Nullable ByteBuffer onlyRun(int field) {
    CodedInputStream in = CodedInputStream.newInstance(file, offset, length);
    try {
      Message run = seek(in, field) == WIRETYPE_LENGTH_DELIMITED ? delimited(in) : null;
      return run != null && seek(in, field) < 0 ? run.bytes() : null;
    } catch (IOException e) {
      throw damaged();
    }
  }

  private Message delimited(CodedInputStream in) throws IOException {
    int size = in.readRawVarint32();
    int start = offset + in.getTotalBytesRead();
    in.skipRawBytes(size);
    return new Message(file, start, size, budget);
  }

  long[] doubleBits(int field) {
    return scalars(field, WIRETYPE_FIXED64);
  }

  private long[] scalars(int field, int wireType) {
    try {
      int count = readScalars(field, wireType, null);
      budget.borrow(8L * count);
      long[] values = new long[count];
      readScalars(field, wireType, values);
      return values;
    } catch (IOException e) {
      throw damaged();
    }
  }

  /** Counts a repeated field, packed or not, and stores it if given room. */
  private int readScalars(int field, int wireType, long @Nullable [] values) throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(file, offset, length);
    int count = 0;
    for (int type; (type = seek(in, field)) >= 0; ) {
      if (type == WIRETYPE_LENGTH_DELIMITED) {
        int outer = in.pushLimit(in.readRawVarint32());
        while (!in.isAtEnd()) {
          readScalar(in, wireType, values, count++);
        }
        in.popLimit(outer);
      } else {
        expect(type, wireType, field);
        readScalar(in, wireType, values, count++);
      }
    }
    return count;
  }

  private static void readScalar(CodedInputStream in, int type, long @Nullable [] values, int at)
      throws IOException {
    long value =
        switch (type) {
          case WIRETYPE_FIXED32 -> in.readFixed32();
          case WIRETYPE_FIXED64 -> in.readFixed64();
          default -> in.readInt64();
        };
    if (values != null) {
      values[at] = value;
    }
  }

  /** Moves to the field's next value and gives its wire type, or -1 at the end. */
  private static int seek(CodedInputStream in, int field) throws IOException {
    for (int tag; (tag = in.readTag()) != 0; ) {
      if (WireFormat.getTagFieldNumber(tag) == field) {
        return WireFormat.getTagWireType(tag);
      }
      if (!in.skipField(tag)) {
        throw new IOException("a group ends that never began");
      }
    }
    return -1;
  }

  private static void expect(int type, int expected, int field) throws IOException {
    if (type != expected) {
      throw new IOException("field " + field + " has wire type " + type);
    }
  }

  private Refusal damaged() {
    return Refusal.ofFile(
        "not an ONNX file, or a truncated or damaged one (in the "
            + length
            + " bytes from offset "
            + offset
            + ")");
  }
}
