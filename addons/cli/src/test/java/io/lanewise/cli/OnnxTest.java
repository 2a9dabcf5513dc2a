package io.lanewise.cli;

import static io.lanewise.cli.Cli.CANCER;
import static io.lanewise.cli.Cli.DIABETES;
import static io.lanewise.cli.Cli.DIGITS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Model;
import io.lanewise.onnx.Onnx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnnxTest {
  private static final Path FIXTURES = Cli.HOME.resolve("src-test-data/onnx");

  @TempDir Path folder;

  /** Compares {@code predict --raw} with the outputs that ONNX Runtime gave. */
  static void assertMatchesRuntime(Path model, Path stem, Object... options) throws IOException {
    List<String[]> rows =
        Cli.run("predict", model, stem + ".input.csv", "--raw", List.of(options)).cells();
    List<String> expected = Files.readAllLines(Path.of(stem + ".expected.csv"));
    assertEquals(expected.size(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      String[] values = expected.get(row).split(",", -1);
      assertEquals(values.length, rows.get(row).length);
      for (int i = 0; i < values.length; i++) {
        double value = Double.parseDouble(values[i]);
        assertEquals(
            value,
            Double.parseDouble(rows.get(row)[i]),
            1e-4 * Math.max(1, Math.abs(value)),
            stem::toString);
      }
    }
  }

  @Test
  void anOnnxFileIsAModelBeforeAndAfterConversion() throws IOException {
    for (String name : List.of("sklearn_targets", "torch_residual_dynamo")) {
      Path onnx = FIXTURES.resolve(name + ".onnx");
      Path converted = folder.resolve("m.lw");
      assertMatchesRuntime(onnx, FIXTURES.resolve(name));
      Cli.run("convert", onnx, converted).done();
      assertMatchesRuntime(converted, FIXTURES.resolve(name));
      assertTrue(Cli.run("inspect", onnx).done().out().contains("ONNX"));
    }
  }

  @Test
  void anExportedModelScoresAsItsSourceDoes() {
    Path model = folder.resolve("m.lw");
    Path onnx = folder.resolve("m.onnx");
    for (Path table : List.of(CANCER, DIABETES)) {
      String score = table.equals(CANCER) ? "logLoss" : "r2";
      Cli.run("train", table, "--epochs", 3, "--out", model).done();
      Cli.run("convert", model, onnx).done();
      assertEquals(
          Cli.run("eval", model, table, "--json").number(score),
          Cli.run("eval", onnx, table, "--json").number(score),
          1e-4);
    }
  }

  @Test
  void anImportedChainOfLogitsCanBeScoredAndTrainedFurther() throws IOException {
    Path onnx = folder.resolve("m.onnx");
    Network logits =
        Network.builder(64).dense(32, Activation.RELU).dense(10, Activation.IDENTITY).build();
    Onnx.write(Model.of(logits), onnx);
    assertTrue(Cli.run("eval", onnx, DIGITS, "--json").number("accuracy") < 0.3);
    assertTrue(Cli.run("train", DIGITS, "--resume", onnx, "--json").number("accuracy") > 0.85);
  }
}
