package io.lanewise.model;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/** Replaces a file so that readers see the whole old content or the whole new, never a part. */
public final class AtomicFile {
  /** Writes a file's content. It may close the stream, but need not. */
  @FunctionalInterface
  public interface Content {
    /** Writes everything to the stream, which is buffered. */
    void writeTo(OutputStream out) throws IOException;
  }

  private AtomicFile() {}

  /**
   * Writes a temporary file in the same folder, forces it to disk and renames it to {@code path}.
   * An existing file keeps its permissions, and a symbolic link to it stays a link. A device or a
   * pipe, which cannot be replaced, is written directly.
   *
   * @throws IOException if anything fails, in which case an existing file is untouched
   */
  public static void write(Path path, Content content) throws IOException {
    boolean exists = Files.exists(path);
    if (exists && !Files.isRegularFile(path)) {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(path))) {
        content.writeTo(out);
      }
      return;
    }
    Path target = exists ? path.toRealPath() : path.toAbsolutePath();
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(path.toString(), null, "the file is read-only");
    }
    Path temporary =
        target.resolveSibling(
            ".lanewise-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    try (FileChannel channel = create(temporary, path)) {
      PosixFileAttributeView view =
          Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
      if (exists && view != null) {
        view.setPermissions(Files.getPosixFilePermissions(target));
      }
      OutputStream out =
          new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16) {
            @Override
            public void close() throws IOException {
              flush();
            }
          };
      content.writeTo(out);
      out.flush();
      channel.force(true);
      // Windows cannot rename a file that is open, so the move waits for the channel to close.
    } catch (IOException | RuntimeException | Error e) {
      discard(temporary, e);
      throw e;
    }
    try {
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      discard(temporary, e);
      throw e;
    }
  }

  private static FileChannel create(Path temporary, Path path) throws IOException {
    try {
      return FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    } catch (NoSuchFileException e) {
      throw new NoSuchFileException(path.toString(), null, "its folder does not exist");
    } catch (AccessDeniedException e) {
      throw new AccessDeniedException(path.toString(), null, "its folder is not writable");
    }
  }

  private static void discard(Path temporary, Throwable failure) {
    try {
      Files.deleteIfExists(temporary);
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
  }
}
