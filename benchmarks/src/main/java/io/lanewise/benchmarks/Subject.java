package io.lanewise.benchmarks;

import io.lanewise.Activation;
import io.lanewise.model.Model;
import io.lanewise.onnx.Onnx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * A model to be timed: one made for a {@link Workload}, or one read from an ONNX file.
 *
 * <p>Beside {@code NAME.onnx}, an optional {@code NAME.input.csv} holds sample rows with no header,
 * and an optional {@code manifest.tsv} has lines of a NAME and the outputs to compute.
 */
record Subject(Model model, @Nullable Path file) {
  private static final String SUFFIX = ".onnx";

  static boolean isOnnx(String workload) {
    return workload.toLowerCase(Locale.ROOT).endsWith(SUFFIX);
  }

  static Subject of(String workload) throws IOException {
    if (!isOnnx(workload)) {
      return new Subject(Model.of(Workload.parse(workload).network(Activation.IDENTITY)), null);
    }
    Path file = Path.of(workload);
    List<String> outputs =
        linesBeside(file, "manifest.tsv").stream()
            .map(line -> line.split("\t", 3))
            .filter(fields -> fields.length > 1 && fields[0].equals(stem(file)))
            .flatMap(fields -> List.of(fields[1].split(",")).stream())
            .toList();
    return new Subject(Onnx.read(file, outputs), file);
  }

  Batches batches(int rows) throws IOException {
    int count = Batches.poolRows(rows);
    int width = model.network().inputs();
    List<String> samples = file == null ? List.of() : linesBeside(file, stem(file) + ".input.csv");
    float[] values = samples.isEmpty() ? Rows.of(count, width) : recombine(samples, count, width);
    return new Batches(model.network(), values, rows);
  }

  /** Many different rows from a few: each value is that of its column in a random sample. */
  private float[] recombine(List<String> lines, int count, int width) {
    String[][] samples = lines.stream().map(line -> line.split(",", -1)).toArray(String[][]::new);
    float[][] parsed = new float[samples.length][width];
    for (int row = 0; row < samples.length; row++) {
      if (samples[row].length != width) {
        throw new IllegalArgumentException(
            "sample row %d for %s has %d values, but the model takes %d"
                .formatted(row + 1, file, samples[row].length, width));
      }
      for (int column = 0; column < width; column++) {
        String text = samples[row][column].strip();
        parsed[row][column] = text.equalsIgnoreCase("nan") ? Float.NaN : Float.parseFloat(text);
      }
    }
    Random random = new Random(7);
    float[] values = new float[count * width];
    for (int i = 0; i < values.length; i++) {
      values[i] = parsed[random.nextInt(parsed.length)][i % width];
    }
    return values;
  }

  private static String stem(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.substring(0, name.length() - SUFFIX.length());
  }

  private static List<String> linesBeside(Path file, String name) throws IOException {
    Path other = file.resolveSibling(name);
    return Files.exists(other)
        ? Files.readAllLines(other).stream().filter(line -> !line.isBlank()).toList()
        : List.of();
  }
}
