package io.lanewise.onnx;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;

/** Moves large arrays through streams. */
final class Streams {
  /** The longest array. */
  static final int LONGEST = Integer.MAX_VALUE - 16;

  /**
   * A file's stream keeps native memory as large as the longest transfer, for the thread's life.
   */
  private static final int SLICE = 1 << 16;

  private Streams() {}

  /** Reads up to {@code most} bytes, with no second copy if there are as many as expected. */
  static byte[] read(InputStream in, int expected, int most) throws IOException {
    byte[] bytes = new byte[expected];
    int done = 0;
    for (int part = 1; part > 0; done += part) {
      part = in.readNBytes(bytes, done, Math.min(SLICE, expected - done));
    }
    int next = done < most ? in.read() : -1;
    if (next < 0) {
      return done == expected ? bytes : Arrays.copyOf(bytes, done);
    }
    // The filter hides the JDK's own readNBytes for files, which seeks and so fails on a pipe.
    byte[] rest = new FilterInputStream(in) {}.readNBytes(most - done - 1);
    bytes = Arrays.copyOf(bytes, done + 1 + rest.length);
    bytes[done] = (byte) next;
    System.arraycopy(rest, 0, bytes, done + 1, rest.length);
    return bytes;
  }

  /** How many bytes a stream says that it has ready, which for a file or an array is all. */
  static int ready(InputStream in) {
    try {
      return Math.max(0, in.available());
    } catch (IOException cannotSeek) {
      return 0;
    }
  }

  static void write(byte[] bytes, int from, int to, OutputStream out) throws IOException {
    for (int part; from < to; from += part) {
      part = Math.min(SLICE, to - from);
      out.write(bytes, from, part);
    }
  }
}
