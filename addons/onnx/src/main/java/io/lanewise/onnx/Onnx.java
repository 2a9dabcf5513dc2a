package io.lanewise.onnx;

import io.lanewise.model.AtomicFile;
import io.lanewise.model.Model;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes dense ONNX models. All methods are safe to call from any thread.
 *
 * <p>The network of a model that was read takes the graph's own inputs, flattened and joined into
 * one row in graph order, and gives its outputs likewise. {@link Model#inputRanges} and {@link
 * Model#outputRanges} say which columns are which. It takes any number of rows, whatever batch size
 * the file declares.
 */
public final class Onnx {
  private Onnx() {}

  /**
   * Reads a model with all its outputs, except that a classifier gives only its scores, whose
   * labels are {@link Model#labels}. External data is read from the file's folder.
   *
   * @throws IOException if the file cannot be read, is damaged or too large, or needs anything
   *     unsupported; the message then names every such operator and node
   */
  public static Model read(Path path) throws IOException {
    return read(path, List.of());
  }

  /**
   * Reads the named outputs, joined in the order given. Nodes and inputs that they do not need are
   * dropped.
   *
   * @param outputs names of the graph's outputs; empty for those of {@link #read(Path)}
   * @throws IOException as {@link #read(Path)} does, or if there is no output of such a name
   */
  public static Model read(Path path, List<String> outputs) throws IOException {
    if (Files.isDirectory(path)) {
      throw new IOException(path + " is a folder; name the ONNX file in it");
    }
    try (InputStream in = Files.newInputStream(path)) {
      return read(in, path, outputs);
    }
  }

  /**
   * As {@link #read(Path)}, for a model with no external data. The stream is read to its end and
   * left open.
   */
  public static Model read(InputStream in) throws IOException {
    return read(in, List.of());
  }

  /** As {@link #read(Path, List)}, from a stream as {@link #read(InputStream)} takes it. */
  public static Model read(InputStream in, List<String> outputs) throws IOException {
    return read(in, null, outputs);
  }

  private static Model read(InputStream in, @Nullable Path path, List<String> outputs)
      throws IOException {
    try {
      Budget budget = new Budget();
      int longest = budget.longestFile();
      long expected = path == null ? Math.min(Streams.ready(in), longest) : Files.size(path);
      byte[] file = expected > longest ? null : Streams.read(in, (int) expected, longest);
      if (file == null || in.read() >= 0) {
        throw Refusal.ofFile(
            "it is too large: the limit is 2 GiB, or a quarter of the heap, here "
                + longest
                + " bytes");
      }
      budget.allowFor(file.length);
      budget.hold(file.length);
      Path folder = path == null ? null : path.toAbsolutePath().getParent();
      Graph graph = new Graph(new Message(file, budget));
      return new Importer(graph, new ExternalData(folder, budget), budget).read(outputs);
    } catch (Refusal | IllegalArgumentException e) {
      throw new IOException((path == null ? "ONNX stream" : path) + ": " + e.getMessage(), e);
    }
  }

  /**
   * Writes a model in opset 17, with its numeric scaling and imputation, its target's scaling and
   * its labels. A failure leaves an older file whole.
   *
   * @throws IOException if the file cannot be written, or the model exceeds ONNX's 2 GiB
   */
  public static void write(Model model, Path path) throws IOException {
    AtomicFile.write(path, out -> write(model, out));
  }

  /** As {@link #write(Model, Path)}. The stream is flushed and left open. */
  public static void write(Model model, OutputStream out) throws IOException {
    try {
      new Exporter(model).export().writeTo(out);
    } catch (Refusal e) {
      throw new IOException("the model cannot be written as ONNX: " + e.getMessage(), e);
    }
    out.flush();
  }
}
