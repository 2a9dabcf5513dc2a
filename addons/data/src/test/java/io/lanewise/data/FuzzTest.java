package io.lanewise.data;

import static io.lanewise.data.Tables.CLEAN;
import static io.lanewise.data.Tables.encode;
import static io.lanewise.data.Tables.fit;
import static io.lanewise.data.Tables.gzip;
import static io.lanewise.data.Tables.idx;
import static io.lanewise.data.Tables.read;
import static io.lanewise.data.Tables.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Encoding;
import io.lanewise.model.Model;
import io.lanewise.model.ModelFormatException;
import io.lanewise.spi.Step;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Trainer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

/**
 * Jazzer targets: any input must give a result or the documented exception. {@code .ci/fuzz} fuzzes
 * one of them; the build replays their seeds and a few seeded mutations.
 */
public final class FuzzTest {
  private FuzzTest() {}

  private interface Parser {
    /** Whether the input was accepted. */
    boolean parse(byte[] input) throws IOException;
  }

  /** Delimited text, which is typed, encoded, and streamed through its own encoding. */
  public static final class Typing {
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
      parseTable(new TableReader(), input);
    }

    public static void main(String[] folder) throws IOException {
      write(textSeeds(), folder[0]);
    }
  }

  /** LIBSVM lines, after a first one that settles the format. */
  public static final class Libsvm {
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
      parseLibsvm(input);
    }

    public static void main(String[] folder) throws IOException {
      write(libsvmSeeds(), folder[0]);
    }
  }

  /** An IDX file with two labels. */
  public static final class Idx {
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
      parseIdx(input);
    }

    public static void main(String[] folder) throws IOException {
      write(idxSeeds(), folder[0]);
    }
  }

  /** The values of a model file, which are given right checksums so that they reach the parser. */
  public static final class ModelFile {
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
      parseModel(input);
    }

    public static void main(String[] folder) throws IOException {
      write(modelSeeds(), folder[0]);
    }
  }

  private static void write(List<byte[]> seeds, String folder) throws IOException {
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(folder, "seed-" + i), seeds.get(i));
    }
  }

  private static List<byte[]> utf8(String... texts) {
    return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
  }

  private static List<byte[]> textSeeds() {
    return utf8(
        CLEAN,
        "Title;;\n;day;x;y\n0;2024-01-02;1.234,5;+1\n1;2024-01-03;NA;-1\n",
        "a\t\"b \"\"c\"\"\"\ty\t\r\n2\tx\t1.5\t\r\n5more\tX\t2e3\t\r\n3\t?\t7\t\r\nmany\tx\t1\t",
        "0,0,0\n0,1,1\n1,0,1\n1,1,0\n");
  }

  private static List<byte[]> libsvmSeeds() {
    return utf8("-1 qid:1 2:0.5 7:1e3 # note\r\n2 0:? 3:-1\n");
  }

  private static List<byte[]> idxSeeds() throws IOException {
    return List.of(
        idx(8, new byte[] {0, 1, 2, 3, 4, 5, 6, -1}, 2, 2, 2),
        idx(0x0d, new byte[] {64, 0, 0, 0, 65, 0, 0, 0}, 2),
        gzip(idx(0x0b, new byte[] {0, 1, 2, 3}, 2, 1)));
  }

  private static List<byte[]> modelSeeds() throws IOException {
    Table table = read(CLEAN);
    Network network =
        Network.builder(5)
            .dense(2, Activation.leakyRelu(0.1f))
            .dense(2, Activation.SOFTMAX)
            .build();
    Trainer trainer =
        Trainer.builder(network).optimizer(Optimizer.adam(0.1f)).earlyStopping(2).build();
    trainer.fit(encode(table).dataset(), 1);
    Model model = Model.of(network, fit(table));
    List<Step> steps =
        List.of(
            new Step.Activate(0, 2, Activation.TANH),
            new Step.Apply(
                Step.Formula.ADD, 2, new int[] {1, Step.Apply.CONSTANT}, new float[] {1, 2}),
            new Step.Normalize(2, 2, 2, 1e-5f),
            new Step.Reduce(3, 1, Step.Reduction.ARGMAX),
            Step.Lookup.of(4, 2, 2, new float[] {1, 2, 3, 4}),
            new Step.Columns(new int[] {0, 5}, new int[] {3, 0}));
    Model graph = Model.of(Network.of(2, steps));
    List<byte[]> seeds = new ArrayList<>();
    for (Model seed : List.of(model, graph, Model.of(network).withTrainingState(trainer.state()))) {
      byte[] file = bytes(seed);
      seeds.add(Arrays.copyOfRange(file, 16, file.length - 12));
    }
    return seeds;
  }

  private static byte[] bytes(Model model) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    model.save(out);
    return out.toByteArray();
  }

  private static boolean parseTable(TableReader reader, byte[] input) throws IOException {
    try {
      reader.stream(new ByteArrayInputStream(input), "data", Encoding.identity(2), true).readAll();
    } catch (TableException e) {
      assertTrue(e.getMessage().contains("data") || e.getMessage().contains("labels"));
    }
    try {
      Table table = read(reader, input);
      Encoding encoding = fit(table);
      // A data set refuses values that are not finite.
      assertEquals(table.rows(), table.encodeInPlace(encoding, table.allRows()).dataset().rows());
      reader.stream(new ByteArrayInputStream(input), "data", encoding, true).readAll();
      return true;
    } catch (TableException e) {
      return false;
    }
  }

  private static boolean parseLibsvm(byte[] input) throws IOException {
    byte[] first = "1 1:1\n".getBytes(UTF_8);
    byte[] text = ByteBuffer.allocate(first.length + input.length).put(first).put(input).array();
    return parseTable(new TableReader(), text);
  }

  private static boolean parseIdx(byte[] input) throws IOException {
    Path labels = Files.write(Files.createTempFile("labels", ""), idx(8, new byte[] {0, 1}, 2));
    try {
      return parseTable(new TableReader().labels(labels), input);
    } finally {
      Files.delete(labels);
    }
  }

  private static boolean parseModel(byte[] values) throws IOException {
    ByteBuffer file = ByteBuffer.allocate(values.length + 28).order(ByteOrder.LITTLE_ENDIAN);
    file.putLong(0x0a1a0a0d574e4c89L).putInt(1);
    CRC32 checksum = new CRC32();
    int from = 0;
    for (byte[] block : List.of(values, new byte[0])) {
      file.putInt(block.length).put(block);
      checksum.update(file.array(), from, file.position() - from);
      from = file.putInt((int) checksum.getValue()).position();
    }
    try {
      Model model = Model.load(new ByteArrayInputStream(file.array()));
      byte[] saved = bytes(model);
      assertArrayEquals(saved, bytes(Model.load(new ByteArrayInputStream(saved))));
      if (model.network().inputs() < 1000) {
        double[] raw = new double[model.encoding().rawWidth()];
        Arrays.fill(raw, Double.NaN);
        try {
          model.scorer().predict(raw, 0, new double[model.network().outputs()], 0, 1);
        } catch (IllegalArgumentException e) {
          // Only a table of embeddings may refuse a row.
          assertTrue(model.network().steps().stream().anyMatch(Step.Lookup.class::isInstance));
        }
      }
      return true;
    } catch (ModelFormatException e) {
      return false;
    }
  }

  private static void replay(List<byte[]> seeds, Parser parser) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (byte[] seed : seeds) {
      assertTrue(parser.parse(seed));
      for (int trial = 0; trial < 100; trial++) {
        byte[] input =
            Arrays.copyOf(seed, trial % 4 == 0 ? random.nextInt(1, seed.length) : seed.length);
        input[random.nextInt(input.length)] = seed[random.nextInt(seed.length)];
        parser.parse(input);
      }
    }
  }

  @Test
  void typing() throws IOException {
    replay(textSeeds(), input -> parseTable(new TableReader(), input));
  }

  @Test
  void libsvm() throws IOException {
    replay(libsvmSeeds(), FuzzTest::parseLibsvm);
  }

  @Test
  void idxFiles() throws IOException {
    replay(idxSeeds(), FuzzTest::parseIdx);
  }

  @Test
  void modelFiles() throws IOException {
    replay(modelSeeds(), FuzzTest::parseModel);
  }
}
