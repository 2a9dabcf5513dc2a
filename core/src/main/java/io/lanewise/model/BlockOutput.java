package io.lanewise.model;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** Writes a model file's header, then its values in checksummed blocks. */
@SuppressWarnings("ByteBufferBackingArray") // The buffer is the whole of an array.
final class BlockOutput {
  static final int VERSION = 1;
  static final int BLOCK_BYTES = 1 << 16;

  /** The bytes 89 'L' 'N' 'W' CR LF 1A LF, which any transfer as text would change. */
  static final long MAGIC = 0x0a1a0a0d574e4c89L;

  private final OutputStream out;
  private final CRC32 checksum = new CRC32();

  /** The next block's length, its content so far, and beyond the limit room for its checksum. */
  private final ByteBuffer block = buffer(BLOCK_BYTES + 2 * Integer.BYTES);

  BlockOutput(OutputStream out) throws IOException {
    this.out = out;
    block.putLong(MAGIC).putInt(VERSION);
    checksum.update(block.array(), 0, block.position());
    emit();
  }

  /** A buffer in the file's byte order. */
  static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  void writeBoolean(boolean value) throws IOException {
    writeInt(value ? 1 : 0);
  }

  void writeInt(int value) throws IOException {
    room(Integer.BYTES).putInt(value);
  }

  void writeFloat(float value) throws IOException {
    writeInt(Float.floatToIntBits(value));
  }

  void writeDouble(double value) throws IOException {
    room(Double.BYTES).putLong(Double.doubleToLongBits(value));
  }

  void writeInts(int[] values) throws IOException {
    writeInt(values.length);
    for (int value : values) {
      writeInt(value);
    }
  }

  void writeFloats(float[] values) throws IOException {
    writeInt(values.length);
    writeFloats(values, values.length);
  }

  /** Writes the first values of an array, with no count before them. */
  void writeFloats(float[] values, int count) throws IOException {
    for (int done = 0, part; done < count; done += part) {
      part = Math.min(count - done, room(Float.BYTES).remaining() / Float.BYTES);
      block.asFloatBuffer().put(values, done, part);
      block.position(block.position() + part * Float.BYTES);
    }
  }

  void writeString(String value) throws IOException {
    byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
    if (hasSurrogate(value) && !value.equals(new String(bytes, StandardCharsets.UTF_8))) {
      throw new IOException(
          "\"" + value + "\" cannot be saved: it holds half of a surrogate pair; remove that");
    }
    writeInt(bytes.length);
    for (int done = 0, part; done < bytes.length; done += part) {
      part = Math.min(bytes.length - done, room(1).remaining());
      block.put(bytes, done, part);
    }
  }

  private static boolean hasSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  void writeStrings(List<String> values) throws IOException {
    writeInt(values.size());
    for (String value : values) {
      writeString(value);
    }
  }

  void writeProperties(Map<String, String> properties) throws IOException {
    writeInt(properties.size());
    for (Map.Entry<String, String> property : properties.entrySet()) {
      writeString(property.getKey());
      writeString(property.getValue());
    }
  }

  /** Writes the last values and the empty block that ends the file. */
  void finish() throws IOException {
    emitBlock();
    emitBlock();
    out.flush();
  }

  private ByteBuffer room(int bytes) throws IOException {
    if (block.remaining() < bytes) {
      emitBlock();
    }
    return block;
  }

  private void emitBlock() throws IOException {
    block.putInt(0, block.position() - Integer.BYTES);
    checksum.update(block.array(), 0, block.position());
    block.limit(block.capacity()).putInt((int) checksum.getValue());
    emit();
  }

  private void emit() throws IOException {
    out.write(block.array(), 0, block.position());
    block.position(Integer.BYTES).limit(Integer.BYTES + BLOCK_BYTES);
  }
}
