package io.lanewise.onnx;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;

import com.google.protobuf.CodedOutputStream;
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

  private interface Part {
    void writeTo(CodedOutputStream out) throws IOException;
  }

  /** Floats that belong before the byte at an index. */
  private record Run(int at, Floats values) {}

  private final List<Run> runs = new ArrayList<>();
  private long runBytes;
  private byte[] bytes = new byte[64];
  private int length;

  MessageWriter integer(int field, long value) {
    return add(0, out -> out.writeInt64(field, value));
  }

  MessageWriter number(int field, float value) {
    return add(0, out -> out.writeFloat(field, value));
  }

  MessageWriter string(int field, String value) {
    return bytes(field, value.getBytes(StandardCharsets.UTF_8));
  }

  MessageWriter bytes(int field, byte[] value) {
    return add(value.length, out -> out.writeByteArray(field, value));
  }

  /** Adds floats as little-endian bytes. */
  MessageWriter floats(int field, float[] values) {
    return floats(field, values.length, out -> out.write(values, values.length));
  }

  /** As {@link #floats(int, float[])}, for exactly {@code count} floats that come in parts. */
  MessageWriter floats(int field, long count, Floats values) {
    long size = Float.BYTES * count;
    head(field, size);
    runs.add(new Run(length, values));
    runBytes += size;
    return this;
  }

  /** Adds a message as it now is. */
  MessageWriter child(int field, MessageWriter value) {
    head(field, value.length + value.runBytes);
    for (Run run : value.runs) {
      runs.add(new Run(length + run.at, run.values));
    }
    runBytes += value.runBytes;
    return add(value.length, out -> out.writeRawBytes(value.bytes, 0, value.length));
  }

  /** Starts a field of so many bytes. */
  private void head(int field, long size) {
    add(
        0,
        out -> {
          out.writeTag(field, WIRETYPE_LENGTH_DELIMITED);
          out.writeUInt64NoTag(size);
        });
  }

  /** Adds at most a tag, a number and so many bytes after it. */
  private MessageWriter add(int more, Part part) {
    long needed = (long) length + LONGEST_HEAD + more;
    if (needed > bytes.length) {
      if (needed > Streams.LONGEST) {
        throw new Refusal("it needs more than the 2 GiB that an ONNX file holds");
      }
      bytes = Arrays.copyOf(bytes, (int) Math.min(needed + length, Streams.LONGEST));
    }
    CodedOutputStream out = CodedOutputStream.newInstance(bytes, length, bytes.length - length);
    try {
      part.writeTo(out);
    } catch (IOException e) {
      throw new AssertionError("the array has room", e);
    }
    length += out.getTotalBytesWritten();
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
