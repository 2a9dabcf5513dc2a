package io.lanewise.cli;

import io.lanewise.model.Model;
import io.lanewise.onnx.Onnx;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Opens a model of either format, and checks where results are to go before any work is done. */
final class ModelFiles {

  private ModelFiles() {}

  /** Reads a model; {@code outputs} is empty for the default ones. */
  static Model load(Path path, List<String> outputs) throws IOException {
    refuseFolder(path);
    if (isLanewise(path)) {
      if (!outputs.isEmpty()) {
        throw new IllegalArgumentException(
            "--outputs chooses among the outputs of an ONNX file, but "
                + path
                + " is a Lanewise model; choose them when you convert it");
      }
      return Model.load(path);
    }
    try {
      return Onnx.read(path, outputs);
    } catch (IOException e) {
      if (isOnnxName(path)) {
        throw e;
      }
      throw new IOException(
          path + " is not a Lanewise model, and reading it as ONNX failed: " + e.getMessage(), e);
    }
  }

  /** A pipe can be read only once, so its name has to decide. */
  static boolean isLanewise(Path path) throws IOException {
    return Files.isRegularFile(path) ? Model.isModelFile(path) : !isOnnxName(path);
  }

  static boolean isOnnxName(Path path) {
    return path.toString().toLowerCase(Locale.ROOT).endsWith(".onnx");
  }

  /** Refuses a place that cannot be written, or that holds one of the {@code others}. */
  static void checkOutput(Path path, @Nullable Path... others) throws IOException {
    refuseFolder(path);
    boolean exists = Files.exists(path);
    Path whole = path.toAbsolutePath().normalize();
    for (Path other : others) {
      if (other != null
          && (whole.equals(other.toAbsolutePath().normalize())
              || (exists && Files.exists(other) && Files.isSameFile(path, other)))) {
        throw new IllegalArgumentException(
            "writing "
                + path
                + " would replace "
                + other
                + ", which this command also uses;"
                + " choose another name");
      }
    }
    Path place = exists ? path : whole.resolveSibling(".");
    if (!exists && !Files.isDirectory(place)) {
      throw new NoSuchFileException(path.toString(), null, "its folder does not exist");
    }
    if (!Files.isWritable(place)) {
      throw new AccessDeniedException(path.toString());
    }
  }

  private static void refuseFolder(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      throw new FileSystemException(path.toString(), null, "this is a folder; name a file");
    }
  }
}
