package io.lanewise.onnx;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Reads large arrays from streams. */
final class Streams {
  /**
   * A file's stream keeps native memory as large as the longest transfer, for the thread's life.
   */
  static final int SLICE = 1 << 16;

  private Streams() {}

  /** Reads up to {@code most} bytes, with no second copy if there are as many as expected. */
  static byte[] read(InputStream in, int expected, int most) throws IOException {
    byte[] bytes = new byte[expected];
    int done = 0;
    for (int part = 1; part > 0; done += part) {
      part = in.readNBytes(bytes, done, Math.min(SLICE, expected - done));
    }
    // The filter hides JDK 21's own readNBytes for files, which seeks and so fails on a pipe.
    byte[] rest = new FilterInputStream(in) {}.readNBytes(most - done);
    if (done == 0) {
      return rest;
    }
    if (done + rest.length != expected) {
      bytes = Arrays.copyOf(bytes, done + rest.length);
    }
    System.arraycopy(rest, 0, bytes, done, rest.length);
    return bytes;
  }
}
