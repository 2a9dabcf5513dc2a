package io.lanewise.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** The first rows of Zalando Research's Fashion-MNIST, without unpacking the rest. */
final class FashionMnist {
  private static final int PIXELS = 784;
  private static final int ROWS = 60_000;
  private static final Path FOLDER =
      Path.of(System.getenv().getOrDefault("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"));

  private FashionMnist() {}

  static boolean suits(int rows, int inputs) {
    return inputs == PIXELS && rows <= ROWS && Files.isDirectory(FOLDER);
  }

  static String describe() {
    return suits(1, PIXELS)
        ? "Networks with 784 inputs read Fashion-MNIST; the others standard normal values."
        : "All inputs are standard normal: for real images, install dataset-fashion-mnist or set"
            + " FASHION_MNIST to its folder.";
  }

  /** Pixels from 0 to 1. */
  static float[] images(int rows) {
    byte[] bytes = read("train-images-idx3-ubyte.gz", 16, rows * PIXELS);
    float[] pixels = new float[rows * PIXELS];
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = Byte.toUnsignedInt(bytes[i]) / 255f;
    }
    return pixels;
  }

  static byte[] labels(int rows) {
    return read("train-labels-idx1-ubyte.gz", 8, rows);
  }

  private static byte[] read(String name, int header, int count) {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(FOLDER.resolve(name)), 65536)) {
      in.skipNBytes(header);
      return in.readNBytes(count);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
