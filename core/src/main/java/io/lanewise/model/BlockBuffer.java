package io.lanewise.model;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Passes the buffer for a block from one load or save to the next, until the collector takes it.
 * Fresh memory is not in cache, so for a small model a new buffer costs a fifth of the time.
 */
final class BlockBuffer {
  private static WeakReference<@Nullable ByteBuffer> spare = new WeakReference<>(null);

  private BlockBuffer() {}

  /** Room for a block with its length and checksum. It may hold old bytes. */
  static synchronized ByteBuffer take() {
    ByteBuffer buffer = spare.get();
    spare.clear();
    return buffer != null ? buffer.clear() : of(BlockOutput.BLOCK_BYTES + 2 * Integer.BYTES);
  }

  /** Takes back a buffer of {@link #take} that its user is done with. */
  static synchronized void release(ByteBuffer buffer) {
    spare = new WeakReference<>(buffer);
  }

  static ByteBuffer of(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
