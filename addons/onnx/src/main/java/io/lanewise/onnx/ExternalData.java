package io.lanewise.onnx;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads weights that a model keeps in other files, which must lie inside the model's folder. */
final class ExternalData {
  private final @Nullable Path folder;
  private final Budget budget;
  private final Set<Path> opened = new HashSet<>();

  /** The folder is null for a model that came from a stream. */
  ExternalData(@Nullable Path folder, Budget budget) {
    this.folder = folder;
    this.budget = budget;
  }

  ByteBuffer read(Message tensor, long bytes) {
    Map<String, String> entries = new HashMap<>();
    for (Message entry : tensor.children(Schema.TENSOR_EXTERNAL)) {
      entries.put(entry.string(Schema.ENTRY_KEY), entry.string(Schema.ENTRY_VALUE));
    }
    String location = entries.getOrDefault("location", "");
    try {
      long offset = Long.parseLong(entries.getOrDefault("offset", "0"));
      String length = entries.get("length");
      if (offset < 0 || (length != null && Long.parseLong(length) != bytes)) {
        throw refusal(location, "is given an offset or length that does not fit the tensor");
      }
      return read(location, offset, bytes);
    } catch (NoSuchFileException e) {
      throw refusal(location, "is missing; put it beside the model");
    } catch (IOException | InvalidPathException | NumberFormatException e) {
      throw refusal(location, "cannot be read: " + e.getMessage());
    }
  }

  private ByteBuffer read(String location, long offset, long bytes) throws IOException {
    Path file = locate(location);
    try (FileChannel channel = FileChannel.open(file)) {
      long size = channel.size();
      if (bytes > size - offset || bytes > budget.longestFile()) {
        throw refusal(
            location,
            "has %s bytes, and %s cannot be read from offset %s".formatted(size, bytes, offset));
      }
      if (opened.add(file)) {
        budget.allowFor(size);
      }
      budget.hold(bytes);
      channel.position(offset);
      byte[] data = Streams.read(Channels.newInputStream(channel), (int) bytes, (int) bytes);
      if (data.length < bytes) {
        throw refusal(location, "shrank while it was read");
      }
      return ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  private Path locate(String location) throws IOException {
    if (folder == null) {
      throw refusal(location, "cannot be found from a stream; read the model from its path");
    }
    Path home = folder.toRealPath();
    Path relative = home.getFileSystem().getPath(location);
    // The name is checked first, so that the answer says nothing of what exists outside.
    if (relative.getRoot() != null || relative.normalize().startsWith("..")) {
      throw refusal(location, "must be a relative path inside the model's folder");
    }
    Path file = home.resolve(relative).toRealPath();
    if (!file.startsWith(home)) {
      throw refusal(location, "is a link that leads outside the model's folder");
    }
    if (!Files.isRegularFile(file)) {
      throw refusal(location, "is not a regular file");
    }
    return file;
  }

  private static Refusal refusal(String location, String problem) {
    return Refusal.ofFile("the external data file '" + location + "' " + problem);
  }
}
