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
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A protobuf message, as a view of the file's bytes. Its fields are found once, on first use, so
 * weights are not copied and subgraphs are never entered. This starts faster than generated
 * classes.
 */
final class Message {
  private final byte[] file;
  private final int offset;
  private final int length;
  private final Budget budget;

  /** Each field's tag, then its number or else the offset and length of its bytes. */
  private long @Nullable [] index;

  private int indexed;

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
    for (int at = seek(field, 0); at >= 0; at = seek(field, at + 2)) {
      children.add(delimited(at));
    }
    return children;
  }

  @Nullable Message child(int field) {
    Message last = null;
    for (int at = seek(field, 0); at >= 0; at = seek(field, at + 2)) {
      last = delimited(at);
    }
    return last;
  }

  /** As {@link #child}, but an absent field reads as a message with no fields. */
  Message childOrEmpty(int field) {
    Message child = child(field);
    return child == null ? new Message(file, 0, 0, budget) : child;
  }

  String string(int field) {
    Message child = child(field);
    return child == null ? "" : child.text();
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
    int at = seek(field, 0);
    boolean only = at >= 0 && typeAt(at) == WIRETYPE_LENGTH_DELIMITED && seek(field, at + 2) < 0;
    return only ? delimited(at).bytes() : null;
  }

  private Message delimited(int at) {
    long place = valueAt(at, WIRETYPE_LENGTH_DELIMITED);
    budget.hold(Budget.OBJECT);
    return new Message(file, (int) (place >> 32), (int) place, budget);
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
    int count = 0;
    for (int at = seek(field, 0); at >= 0; at = seek(field, at + 2)) {
      if (typeAt(at) == WIRETYPE_LENGTH_DELIMITED) {
        for (CodedInputStream in = delimited(at).open(); !in.isAtEnd(); ) {
          store(readScalar(in, wireType), values, count++);
        }
      } else {
        store(valueAt(at, wireType), values, count++);
      }
    }
    return count;
  }

  private static void store(long value, long @Nullable [] values, int at) {
    if (values != null) {
      values[at] = value;
    }
  }

  private static long readScalar(CodedInputStream in, int type) throws IOException {
    return switch (type) {
      case WIRETYPE_FIXED32 -> in.readFixed32();
      case WIRETYPE_FIXED64 -> in.readFixed64();
      default -> in.readInt64();
    };
  }

  /** The field's first place in the index from the given one on, or -1. */
  private int seek(int field, int from) {
    long[] fields = index();
    for (int at = from; at < indexed; at += 2) {
      if (WireFormat.getTagFieldNumber((int) fields[at]) == field) {
        return at;
      }
    }
    return -1;
  }

  private int typeAt(int at) {
    return WireFormat.getTagWireType((int) index()[at]);
  }

  private long valueAt(int at, int wireType) {
    if (typeAt(at) != wireType) {
      throw damaged();
    }
    return index()[at + 1];
  }

  private long[] index() {
    if (index == null) {
      try {
        index = scan();
      } catch (IOException e) {
        throw damaged();
      }
    }
    return index;
  }

  private long[] scan() throws IOException {
    long[] fields = new long[4];
    int count = 0;
    CodedInputStream in = open();
    for (int tag; (tag = in.readTag()) != 0; ) {
      if (count == fields.length) {
        budget.hold((long) Long.BYTES * count);
        fields = Arrays.copyOf(fields, Tensor.dimension(2L * count));
      }
      fields[count++] = tag;
      fields[count++] = readValue(in, tag);
    }
    indexed = count;
    return fields;
  }

  private long readValue(CodedInputStream in, int tag) throws IOException {
    int type = WireFormat.getTagWireType(tag);
    if (type == WIRETYPE_LENGTH_DELIMITED) {
      int size = in.readRawVarint32();
      long start = offset + (long) in.getTotalBytesRead();
      in.skipRawBytes(size);
      return start << 32 | size;
    }
    if (type == WIRETYPE_VARINT || type == WIRETYPE_FIXED32 || type == WIRETYPE_FIXED64) {
      return readScalar(in, type);
    }
    if (!in.skipField(tag)) {
      throw new IOException("a group ends that never began");
    }
    return 0;
  }

  private CodedInputStream open() {
    return CodedInputStream.newInstance(file, offset, length);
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
