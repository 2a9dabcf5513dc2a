package io.lanewise.cli;

import io.lanewise.Backend;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the common commands on a made-up table, so that the launcher can archive their classes. */
final class Rehearsal {
  private Rehearsal() {}

  /** Fails if any of the commands does. */
  public static void main(String[] args) throws IOException {
    StringBuilder rows = new StringBuilder("size,weight,kind,label\n");
    for (int i = 0; i < 64; i++) {
      rows.append(i % 7 + "," + i % 9 * 0.25 + ",k" + i % 3 + ",c" + i % 2 + "\n");
    }
    Path folder = Files.createTempDirectory("lanewise");
    String table = Files.writeString(folder.resolve("table.csv"), rows).toString();
    String model = folder.resolve("model.lw").toString();
    String onnx = folder.resolve("model.onnx").toString();
    try {
      run("train", table, "--ignore", "kind", "--epochs", "1", "--hidden", "4", "--out", model);
      run("train", table, "--test", table, "--target", "weight", "--epochs", "1", "--json");
      run("train", table, "--task", "classify", "--epochs=2", "--patience=1", "--json");
      run("predict", model, table);
      run("eval", model, table);
      run("convert", model, onnx);
      run("inspect", onnx);
      if (Backend.active() == Backend.VECTOR) {
        run("train", table, "--epochs", "1", "--backend", "vector");
      }
    } finally {
      for (String file : List.of(table, model, onnx, folder.toString())) {
        Files.deleteIfExists(Path.of(file));
      }
    }
  }

  private static void run(String... args) {
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    Console console =
        new Console(
            InputStream.nullInputStream(), OutputStream.nullOutputStream(), messages, false);
    if (Main.run(console, args) != 0) {
      throw new IllegalStateException(
          "the rehearsal failed at "
              + List.of(args)
              + ": "
              + messages.toString(StandardCharsets.UTF_8));
    }
  }
}
