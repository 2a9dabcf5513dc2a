package io.lanewise.model;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** Writes a model file's header, then its values in checksummed blocks. */
final class BlockOutput {
  static final int VERSION = 1;
  static final int BLOCK_BYTES = 1 << 16;

  /** The bytes 89 'L' 'N' 'W' CR LF 1A LF, which any transfer as text would change. */
  static final long MAGIC = 0x0a1a0a0d574e4c89L;

  private final OutputStream out;
  private final CRC32 checksum = new CRC32();
  private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private final ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);

  BlockOutput(OutputStream out) throws IOException {
    this.out = out;
    emit(word.putLong(0, MAGIC).array(), Long.BYTES);
    emit(word.putInt(0, VERSION).array(), Integer.BYTES);
  }

  void writeBoolean(boolean value) throws IOException {
    writeInt(value ? 1 : 0);
  }

  void writeInt(int value) throws IOException {
    room(Integer.BYTES).putInt(value);
  }

  void writeLong(long value) throws IOException {
    room(Long.BYTES).putLong(value);
  }

  void writeFloat(float value) throws IOException {
    writeInt(Float.floatToIntBits(value));
  }

  void writeDouble(double value) throws IOException {
    writeLong(Double.doubleToLongBits(value));
  }

  void writeInts(int[] values) throws IOException {
    writeInt(values.length);
    for (int value : values) {
      writeInt(value);
    }
  }

  void writeFloats(float[] values) throws IOException {
    writeInt(values.length);
    for (int done = 0, count; done < values.length; done += count) {
      count = Math.min(values.length - done, room(Float.BYTES).remaining() / Float.BYTES);
      block.asFloatBuffer().put(values, done, count);
      block.position(block.position() + count * Float.BYTES);
    }
  }

  void writeString(String value) throws IOException {
    ByteBuffer bytes = StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(value));
    writeInt(bytes.remaining());
    while (bytes.hasRemaining()) {
      room(1).put(bytes.get());
    }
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
    emit(word.putInt(0, block.position()).array(), Integer.BYTES);
    emit(block.array(), block.position());
    out.write(word.putInt(0, (int) checksum.getValue()).array(), 0, Integer.BYTES);
    block.clear();
  }

  private void emit(byte[] bytes, int count) throws IOException {
    checksum.update(bytes, 0, count);
    out.write(bytes, 0, count);
  }
}
