package io.lanewise.onnx;

import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A protobuf message under construction. Floats are not copied until it is written. */
final class MessageWriter {
  /** The bytes that pass to the stream at a time; they stay in the first-level cache. */
  private static final int SLICE = 1 << 13;

  /** The most bytes that a tag and a number take. */
  private static final int LONGEST_HEAD = 15;

  /** Floats that are read only when they are written. */
  interface Floats {
    void writeTo(FloatOutput out) throws IOException;
  }

  /** Takes the first so many floats of an array. */
  interface FloatOutput {
    void write(float[] values, int count) throws IOException;
  }

  /** Floats that belong before the byte at an index. */
  private record Run(int at, Floats values) {}

  private final List<Run> runs = new ArrayList<>();
  private long runBytes;
  private byte[] bytes = new byte[64];
  private int length;

  MessageWriter integer(int field, long value) {
    return tag(field, WIRETYPE_VARINT, 0).varint(value);
  }

  MessageWriter number(int field, float value) {
    tag(field, WIRETYPE_FIXED32, 0);
    for (int shift = 0; shift < Float.SIZE; shift += Byte.SIZE) {
      bytes[length++] = (byte) (Float.floatToRawIntBits(value) >> shift);
    }
    return this;
  }

  MessageWriter string(int field, String value) {
    return bytes(field, value.getBytes(StandardCharsets.UTF_8));
  }

  MessageWriter bytes(int field, byte[] value) {
    tag(field, WIRETYPE_LENGTH_DELIMITED, value.length).varint(value.length);
    return append(value, value.length);
  }

  /** Adds floats as little-endian bytes. */
  MessageWriter floats(int field, float[] values) {
    return floats(field, values.length, out -> out.write(values, values.length));
  }

  /** As {@link #floats(int, float[])}, for exactly {@code count} floats that come in parts. */
  MessageWriter floats(int field, long count, Floats values) {
    long size = Float.BYTES * count;
    tag(field, WIRETYPE_LENGTH_DELIMITED, 0).varint(size);
    runs.add(new Run(length, values));
    runBytes += size;
    return this;
  }

  /** Adds a message as it now is. */
  MessageWriter child(int field, MessageWriter value) {
    tag(field, WIRETYPE_LENGTH_DELIMITED, value.length).varint(value.length + value.runBytes);
    for (Run run : value.runs) {
      runs.add(new Run(length + run.at, run.values));
    }
    runBytes += value.runBytes;
    return append(value.bytes, value.length);
  }

  /** Starts a field, with room for a number and so many bytes after it. */
  private MessageWriter tag(int field, int wireType, int more) {
    long needed = (long) length + LONGEST_HEAD + more;
    if (needed > bytes.length) {
      if (needed > Streams.LONGEST) {
        throw new Refusal("it needs more than the 2 GiB that an ONNX file holds");
      }
      bytes = Arrays.copyOf(bytes, (int) Math.min(needed + length, Streams.LONGEST));
    }
    return varint(field << 3 | wireType);
  }

  private MessageWriter varint(long value) {
    for (; (value & -128) != 0; value >>>= 7) {
      bytes[length++] = (byte) (value | 128);
    }
    bytes[length++] = (byte) value;
    return this;
  }

  private MessageWriter append(byte[] more, int count) {
    System.arraycopy(more, 0, bytes, length, count);
    length += count;
    return this;
  }

  void writeTo(OutputStream out) throws IOException {
    long size = length + runBytes;
    if (size > Integer.MAX_VALUE) {
      throw new IOException("the model needs " + size + " bytes, but an ONNX file holds 2 GiB");
    }
    byte[] slice = new byte[SLICE];
    FloatBuffer floats = ByteBuffer.wrap(slice).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
    FloatOutput sliced =
        (values, count) -> {
          for (int done = 0, part; done < count; done += part) {
            part = Math.min(floats.capacity(), count - done);
            floats.put(0, values, done, part);
            out.write(slice, 0, Float.BYTES * part);
          }
        };
    int written = 0;
    for (Run run : runs) {
      Streams.write(bytes, written, run.at, out);
      written = run.at;
      run.values.writeTo(sliced);
    }
    Streams.write(bytes, written, length, out);
  }
}
