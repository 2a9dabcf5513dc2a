package io.lanewise.model;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.zip.CRC32;

/**
 * Reads what {@link BlockOutput} wrote. A block is checked before any of it is used, and memory is
 * taken in proportion to the bytes that are known to exist, never on the word of a count.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer is the whole of an array.
final class BlockInput {
  static final long UNKNOWN_SIZE = Long.MAX_VALUE;

  /** On a stream, a count is believed once it is at most this many times the bytes seen for it. */
  private static final int TRUST = 4;

  private final InputStream in;
  private final String name;
  private final long size;
  private final CRC32 checksum = new CRC32();
  private final ByteBuffer word = BlockOutput.buffer(Long.BYTES);
  private final Queue<ByteBuffer> ahead = new ArrayDeque<>();
  private long bytesAhead;
  private final ByteBuffer reused = BlockOutput.buffer(BlockOutput.BLOCK_BYTES + Integer.BYTES);
  private ByteBuffer block = reused.limit(0);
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
    ByteBuffer start = BlockOutput.buffer(Long.BYTES);
    return in.readNBytes(start.array(), 0, Long.BYTES) == Long.BYTES
        && start.getLong() == BlockOutput.MAGIC;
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

  float readFloat() throws IOException {
    return next(Float.BYTES).getFloat();
  }

  double readDouble() throws IOException {
    return next(Double.BYTES).getDouble();
  }

  /** Reads the length of a list whose items take at least so many bytes each. */
  int readCount(int itemBytes) throws IOException {
    int count = readInt();
    long needed = (long) count * itemBytes - block.remaining();
    if (count < 0 || needed > size - position) {
      throw damaged(
          "it declares "
              + Integer.toUnsignedString(count)
              + " values, more than it can hold, so it may have been cut short");
    }
    while (size == UNKNOWN_SIZE && needed > TRUST * (bytesAhead + BlockOutput.BLOCK_BYTES)) {
      ByteBuffer next = takeValues(BlockOutput.buffer(0));
      ahead.add(next);
      bytesAhead += next.remaining();
    }
    return count;
  }

  int[] readInts() throws IOException {
    int[] values = new int[readCount(Integer.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = readInt();
    }
    return values;
  }

  float[] readFloats() throws IOException {
    float[] values = new float[readCount(Float.BYTES)];
    readFloats(values, values.length);
    return values;
  }

  /** Fills the start of an array with values that have no count before them. */
  void readFloats(float[] values, int count) throws IOException {
    for (int done = 0, part; done < count; done += part) {
      part = Math.min(count - done, next(Float.BYTES).remaining() / Float.BYTES);
      block.asFloatBuffer().get(values, done, part);
      block.position(block.position() + part * Float.BYTES);
    }
  }

  String readString() throws IOException {
    int length = readCount(1);
    if (length <= block.remaining()) {
      int start = block.position();
      block.position(start + length);
      return new String(block.array(), start, length, StandardCharsets.UTF_8);
    }
    byte[] bytes = new byte[length];
    for (int done = 0, part; done < bytes.length; done += part) {
      part = Math.min(bytes.length - done, next(1).remaining());
      block.get(bytes, done, part);
    }
    return new String(bytes, StandardCharsets.UTF_8);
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
    if (block.hasRemaining()
        || takeBlock(reused).hasRemaining()
        || (size != UNKNOWN_SIZE && position != size)) {
      throw damaged("more bytes follow the model");
    }
  }

  private ByteBuffer next(int bytes) throws IOException {
    if (!block.hasRemaining()) {
      if (ahead.isEmpty()) {
        block = takeValues(reused);
      } else {
        block = ahead.remove();
        bytesAhead -= block.remaining();
      }
    }
    if (block.remaining() < bytes) {
      throw damaged("a number crosses the end of a block");
    }
    return block;
  }

  private ByteBuffer takeValues(ByteBuffer spare) throws IOException {
    ByteBuffer next = takeBlock(spare);
    if (!next.hasRemaining()) {
      throw damaged("it declares more values than it holds");
    }
    return next;
  }

  /** Reads and checks a block, in the spare buffer if that is large enough. */
  private ByteBuffer takeBlock(ByteBuffer spare) throws IOException {
    long start = position;
    int length = takeInt();
    if (length < 0 || length > BlockOutput.BLOCK_BYTES) {
      throw damaged("the block at byte " + start + " has the length " + length);
    }
    int bytes = length + Integer.BYTES;
    ByteBuffer next = spare.capacity() >= bytes ? spare.clear() : BlockOutput.buffer(bytes);
    take(next.array(), bytes);
    checksum.update(next.array(), 0, length);
    if (next.getInt(length) != (int) checksum.getValue()) {
      throw damaged("the checksum of the block at byte " + start + " does not match");
    }
    return next.limit(length);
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
