package io.lanewise.model;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Reads what {@link BlockOutput} wrote. A block is checked before any of it is used, and memory is
 * taken only for bytes that are known to exist, never on the word of a count.
 */
final class BlockInput {
  static final long UNKNOWN_SIZE = Long.MAX_VALUE;

  private final InputStream in;
  private final String name;
  private final long size;
  private final CRC32 checksum = new CRC32();
  private final ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private final ByteBuffer block =
      ByteBuffer.allocate(BlockOutput.BLOCK_BYTES).order(ByteOrder.LITTLE_ENDIAN).limit(0);
  private long position = Long.BYTES;

  BlockInput(InputStream in, String name, long size) throws IOException {
    this.in = in;
    this.name = name;
    this.size = size;
    if (!hasMagic(in)) {
      throw new ModelFormatException(
          name + " is not a Lanewise model: it does not start with the format's signature");
    }
    checksum.update(word.putLong(0, BlockOutput.MAGIC).array());
    int version = takeInt();
    if (version != BlockOutput.VERSION) {
      throw new ModelFormatException(
          name
              + " has format version "
              + Integer.toUnsignedString(version)
              + ", but this release reads version "
              + BlockOutput.VERSION
              + "; use a newer Lanewise, or another copy if this one is damaged");
    }
  }

  static boolean hasMagic(InputStream in) throws IOException {
    byte[] start = in.readNBytes(Long.BYTES);
    return start.length == Long.BYTES
        && ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN).getLong() == BlockOutput.MAGIC;
  }

  ModelFormatException damaged(String cause) {
    return new ModelFormatException(name + " is damaged: " + cause + "; save or copy it again");
  }

  boolean readBoolean() throws IOException {
    int value = readInt();
    if (value != 0 && value != 1) {
      throw damaged("a flag is " + value);
    }
    return value == 1;
  }

  int readInt() throws IOException {
    return next(Integer.BYTES).getInt();
  }

  long readLong() throws IOException {
    return next(Long.BYTES).getLong();
  }

  float readFloat() throws IOException {
    return next(Float.BYTES).getFloat();
  }

  double readDouble() throws IOException {
    return next(Double.BYTES).getDouble();
  }

  /**
   * Reads the length of a list whose items take at least so many bytes each. On a stream that
   * proves nothing, so grow the list as its items arrive.
   */
  int readCount(int itemBytes) throws IOException {
    int count = readInt();
    if (count < 0 || (long) count * itemBytes - block.remaining() > size - position) {
      throw damaged(
          "it declares "
              + Integer.toUnsignedString(count)
              + " values, more than it can hold, so it may have been cut short");
    }
    return count;
  }

  int[] readInts() throws IOException {
    int count = readCount(Integer.BYTES);
    int[] values = new int[0];
    for (int i = 0; i < count; i++) {
      if (i == values.length) {
        values = Arrays.copyOf(values, capacity(i, count));
      }
      values[i] = readInt();
    }
    return values;
  }

  float[] readFloats() throws IOException {
    int count = readCount(Float.BYTES);
    float[] values = new float[0];
    for (int done = 0, part; done < count; done += part) {
      if (done == values.length) {
        values = Arrays.copyOf(values, capacity(done, count));
      }
      part = Math.min(values.length - done, next(Float.BYTES).remaining() / Float.BYTES);
      block.asFloatBuffer().get(values, done, part);
      block.position(block.position() + part * Float.BYTES);
    }
    return values;
  }

  private int capacity(int done, int count) {
    return size != UNKNOWN_SIZE ? count : (int) Math.min(count, 2L * done + block.capacity());
  }

  String readString() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int left = readCount(1), part; left > 0; left -= part) {
      part = Math.min(left, next(1).remaining());
      bytes.write(block.array(), block.position(), part);
      block.position(block.position() + part);
    }
    return bytes.toString(StandardCharsets.UTF_8);
  }

  List<String> readStrings() throws IOException {
    List<String> values = new ArrayList<>();
    for (int left = readCount(Integer.BYTES); left > 0; left--) {
      values.add(readString());
    }
    return values;
  }

  Map<String, String> readProperties() throws IOException {
    Map<String, String> properties = new HashMap<>();
    for (int left = readCount(2 * Integer.BYTES); left > 0; left--) {
      properties.put(readString(), readString());
    }
    return properties;
  }

  /** Checks that the values, and a file of known size, end here. */
  void finish() throws IOException {
    if (block.hasRemaining() || takeBlock() > 0 || (size != UNKNOWN_SIZE && position != size)) {
      throw damaged("more bytes follow the model");
    }
  }

  private ByteBuffer next(int bytes) throws IOException {
    if (!block.hasRemaining() && takeBlock() == 0) {
      throw damaged("it declares more values than it holds");
    }
    if (block.remaining() < bytes) {
      throw damaged("a number crosses the end of a block");
    }
    return block;
  }

  private int takeBlock() throws IOException {
    long start = position;
    int length = takeInt();
    if (length < 0 || length > block.capacity()) {
      throw damaged("the block at byte " + start + " has the length " + length);
    }
    take(block.array(), length);
    checksum.update(block.array(), 0, length);
    take(word.array(), Integer.BYTES);
    if (word.getInt(0) != (int) checksum.getValue()) {
      throw damaged("the checksum of the block at byte " + start + " does not match");
    }
    block.position(0).limit(length);
    return length;
  }

  private int takeInt() throws IOException {
    take(word.array(), Integer.BYTES);
    checksum.update(word.array(), 0, Integer.BYTES);
    return word.getInt(0);
  }

  private void take(byte[] bytes, int count) throws IOException {
    int read = in.readNBytes(bytes, 0, count);
    position += read;
    if (read < count) {
      throw damaged("it is cut short after " + position + " bytes");
    }
  }
}
