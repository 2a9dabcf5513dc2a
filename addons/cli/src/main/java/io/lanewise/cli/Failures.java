package io.lanewise.cli;

import io.lanewise.train.DivergenceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Turns whatever ended a command into one line for its user. */
final class Failures {
  private Failures() {}

  static String describe(Throwable failure) {
    if (failure instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
      return describe(wrapper.getCause());
    }
    if (failure instanceof OutOfMemoryError) {
      return "this needs more than the "
          + Text.count(Runtime.getRuntime().maxMemory() >> 20)
          + " MiB of memory that Java may use; allow more, as with JAVA_OPTS=-Xmx16g, or take"
          + " fewer rows or a smaller network";
    }
    if (failure instanceof FileSystemException file && file.getReason() == null) {
      if (file instanceof NoSuchFileException) {
        return file.getFile() + ": no such file";
      }
      if (file instanceof AccessDeniedException) {
        return file.getFile() + ": permission denied";
      }
    }
    boolean expected =
        failure instanceof IOException
            || failure instanceof IllegalArgumentException
            || failure instanceof IllegalStateException
            || failure instanceof DivergenceException;
    return expected && failure.getMessage() != null
        ? failure.getMessage()
        : "internal error: " + failure + "; JAVA_OPTS=-Dlanewise.trace=true shows where";
  }

  /** Whether the reader of standard output, such as {@code head}, has had all that it wants. */
  static boolean isClosedPipe(Throwable failure) {
    Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
    return cause instanceof IOException && brokenPipe().equals(cause.getMessage());
  }

  /**
   * Only its message tells a broken pipe, and that is in the user's language, so this makes one.
   */
  private static String brokenPipe() {
    try {
      Pipe pipe = Pipe.open();
      pipe.source().close();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        sink.write(ByteBuffer.allocate(1));
      } catch (IOException broken) {
        return String.valueOf(broken.getMessage());
      }
    } catch (IOException noPipe) {
      // The English words are the best guess then.
    }
    return "Broken pipe";
  }
}
