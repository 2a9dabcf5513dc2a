package io.lanewise.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.lanewise.model.ColumnRange;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as real exporters wrote them: the project's fixtures, and public models if given. */
class RealModelsTest {
  static List<Path> fixtures() throws IOException {
    try (Stream<Path> files = Files.list(Tables.FIXTURES)) {
      return files.filter(file -> file.toString().endsWith(".onnx")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void fixturesMatch(Path file) throws Exception {
    assertMatches(file, Onnx.read(file));
  }

  @TestFactory
  Stream<DynamicTest> publicModelsMatch() throws IOException {
    String corpus = System.getProperty("lanewise.corpus", "");
    assumeTrue(!corpus.isEmpty(), "lanewise.corpus is not set");
    Path folder = Path.of(corpus, "onnx");
    return Files.readAllLines(folder.resolve("manifest.tsv")).stream()
        .skip(1)
        .map(line -> line.split("\t"))
        .map(cells -> dynamicTest(cells[0], () -> checkPublic(folder, cells[0], cells[1])));
  }

  private static void checkPublic(Path folder, String name, String outputs) throws Exception {
    Path file = folder.resolve(name + ".onnx");
    if (Files.exists(folder.resolve(name + ".expected.csv"))) {
      assertMatches(file, Onnx.read(file, List.of(outputs.split(","))));
    } else {
      String message = assertThrows(IOException.class, () -> Onnx.read(file)).getMessage();
      assertTrue(
          message.contains("DynamicQuantizeLinear") && message.contains("MatMulInteger"), message);
    }
  }

  /** As read, after saving and loading, and in ONNX Runtime after exporting. */
  private static void assertMatches(Path file, Model model) throws Exception {
    float[] x = Tables.beside(file, ".input.csv");
    Tables.assertComputes(Tables.beside(file, ".expected.csv"), model.network(), x, "read");

    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    model.save(saved);
    Model loaded = Model.load(new ByteArrayInputStream(saved.toByteArray()));
    assertArrayEquals(model.network().predict(x), loaded.network().predict(x));
    assertEquals(model.outputRanges(), loaded.outputRanges());

    byte[] exported = Sketch.export(model);
    float[] y = Peer.run(exported, x, x.length / model.network().inputs()).numbers();
    Tables.assertComputes(y, model.network(), x, "exported");
    Model back = Sketch.read(exported);
    Tables.assertComputes(y, back.network(), x, "read back");
    assertEquals(model.labels(), back.labels());
    assertEquals(model.inputRanges(), back.inputRanges());
  }

  @Test
  void classifiersKeepTheirLabels() throws IOException {
    assertEquals(List.of("high", "low", "middle"), fixture("sklearn_classifier").labels());
    assertEquals(List.of("-1", "7"), fixture("sklearn_binary").labels());
    assertEquals(List.of("-1", "7"), fixture("sklearn_binary", "probabilities").labels());

    Model both = fixture("sklearn_binary", "label", "probabilities");
    assertEquals(
        List.of(new ColumnRange("label", 0, 1), new ColumnRange("probabilities", 1, 2)),
        both.outputRanges());
    assertEquals(1, both.scores().from());
    float[] y = both.network().predict(new float[] {3, 50, 1e5f, -7});
    assertTrue(y[0] == 7 && y[2] > 0.5f);
  }

  @Test
  void aLogitOfZeroGivesEvenOddsWithTheLabels() throws IOException {
    Model model =
        Sketch.read(
            "x:N,1; ml.Scaler x offset=[3.0] scale=[2.0]; MatMul _ <5>1,1; p=Sigmoid _; Sub 1.0 p;"
                + " Concat _ p axis=1; odds=ml.ZipMap _ classlabels_strings=[no,yes]; out odds");
    assertArrayEquals(new float[] {0.5f, 0.5f}, model.network().predict(new float[] {3}));
    assertEquals(List.of("no", "yes"), model.labels());
    assertTrue(model.scores().probabilities());
  }

  @Test
  void oneInputAColumnNamesTheFeatures() throws IOException {
    List<Feature> features = fixture("sklearn_columns").encoding().features();
    assertEquals(List.of("a", "b", "c", "d"), features.stream().map(Feature::name).toList());
  }

  @Test
  void choosingOutputsDropsWhatTheyDoNotNeed() throws IOException {
    String sketch =
        "a:N,1; b:N,2; mean=Neg b; RandomNormalLike a; sample=Add mean _; out sample mean";
    String message = assertThrows(IOException.class, () -> Sketch.read(sketch)).getMessage();
    assertTrue(message.contains("RandomNormalLike") && message.endsWith("name: [mean]"), message);
    Model model = Sketch.read(sketch, "mean");
    assertEquals(List.of(new ColumnRange("b", 0, 2)), model.inputRanges());
    assertArrayEquals(new float[] {-1, -2}, model.network().predict(new float[] {1, 2}));
    assertFalse(model.network().isChain());
  }

  static Model fixture(String name, String... outputs) throws IOException {
    return Onnx.read(Tables.FIXTURES.resolve(name + ".onnx"), List.of(outputs));
  }
}
