package io.lanewise.cli;

import static io.lanewise.cli.Cli.CANCER;
import static io.lanewise.cli.Cli.DIABETES;
import static io.lanewise.cli.Cli.DIGITS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import io.lanewise.Backend;
import io.lanewise.model.Model;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrainTest {
  @TempDir Path folder;

  @Test
  void classifiesDigitsAndReportsAsTheContractSays() {
    Cli run = Cli.run("train", DIGITS, "--json");
    JsonObject json = run.json();
    assertTrue(run.number("accuracy") > 0.95, run.out());
    assertTrue(run.number("rowsPerSecond") > 0 && run.number("epochs") > 1);
    assertTrue(json.getAsJsonPrimitive("converged").isBoolean());
    assertEquals(Text.name(Backend.active()), json.get("backend").getAsString());
    assertEquals("scalar", json.get("kernels").getAsString());
    assertEquals("holdout", json.get("scoredOn").getAsString());
    assertEquals(1797, run.number("rows") + run.number("trainingRows"));
    assertTrue(run.err().contains("epoch 1/") && !run.err().contains("\r"), run.err());
  }

  @Test
  void regressesInTheTargetsUnits() {
    Cli run = Cli.run("train", DIABETES, "--test", DIABETES, "--json");
    // The target's standard deviation is 77.006.
    assertEquals(1 - Math.pow(run.number("rmse") / 77.006, 2), run.number("r2"), 1e-4);
    assertTrue(run.number("r2") > 0.5 && !run.json().has("accuracy"), run.out());
  }

  @ParameterizedTest
  @CsvSource({
    "mlp, 0110, true",
    "mlp, 0001, true",
    "adaline, 0001, true",
    "adaline, 0111, true",
    "adaline, 1110, true",
    "adaline, 0110, false",
    "perceptron, 0001, true",
    "perceptron, 0111, true",
    "perceptron, 1110, true",
    "perceptron, 0110, false"
  })
  void learnsATruthTableOrSaysThatItDidNot(String type, String truth, boolean learnable)
      throws IOException {
    Path table =
        Cli.table(
            folder.resolve("t.csv"), "a,b,y", 4, i -> i / 2 + "," + i % 2 + "," + truth.charAt(i));
    Path model = folder.resolve("m.lw");
    for (int seed = 0; seed < 5; seed++) {
      Cli run = Cli.run("train", table, "--type", type, "--seed", seed, "--out", model, "--json");
      assertEquals(learnable, run.json().get("converged").getAsBoolean());
      assertEquals(4, run.number("trainingRows"));
      List<String[]> rows = Cli.run("predict", model, table).cells();
      String predicted = String.join("", rows.stream().skip(1).map(row -> row[0]).toList());
      assertEquals(learnable, predicted.equals(truth));
    }
    String summary = Cli.run("train", table, "--type", type).done().out();
    assertEquals(!learnable, summary.contains("did not converge"), summary);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--optimizer sgd --batch online",
        "--optimizer momentum",
        "--optimizer nesterov",
        "--optimizer rmsprop",
        "--optimizer adam --activation tanh",
        "--optimizer irprop",
        "--hidden 0 --schedule step(5,0.5)",
        "--type adaline",
        "--type adaline --batch 16",
        "--type perceptron"
      })
  void everyRuleLearnsAtItsDefaultRate(String options) {
    Cli run = Cli.run("train", CANCER, "--epochs", 20, "--json", List.of(options.split(" ")));
    assertTrue(run.number("accuracy") > 0.9, run.out());
  }

  private byte[] trained(Object... args) throws IOException {
    Path model = folder.resolve("m.lw");
    Cli.run("train", List.of(args), "--out", model).done();
    return Files.readAllBytes(model);
  }

  @Test
  void theModelDependsOnTheSeedButNotOnThreadsOrBackEnd() throws IOException {
    List<Object> job = List.of(CANCER, "--epochs", 2, "--batch", 256);
    byte[] plain = trained(job, "--backend", "scalar");
    assertArrayEquals(plain, trained(job, "--threads", 2, "--backend", Backend.active()));
    float first = Model.load(folder.resolve("m.lw")).network().weights(0)[0];
    trained(job, "--seed", 1);
    assertNotEquals(first, Model.load(folder.resolve("m.lw")).network().weights(0)[0]);
  }

  @Test
  void anExplicitBackEndIsObeyed() {
    for (Backend backend : List.of(Backend.SCALAR, Backend.active())) {
      JsonObject json =
          Cli.run("train", CANCER, "--epochs", 1, "--backend", Text.name(backend), "--json").json();
      assertEquals(Text.name(backend), json.get("backend").getAsString());
      assertEquals(Text.name(backend), json.get("kernels").getAsString());
    }
  }

  private Path noise(String name, int rows, long seed) throws IOException {
    Random random = new Random(seed);
    return Cli.table(
        folder.resolve(name),
        "a,b,y",
        rows,
        i -> random.nextFloat() + "," + random.nextFloat() + "," + random.nextInt(2));
  }

  @Test
  void testRowsNeverSteerTraining() throws IOException {
    Path data = noise("data.csv", 300, 1);
    assertArrayEquals(
        trained(data, "--patience", 3, "--test", noise("a.csv", 50, 2)),
        trained(data, "--patience", 3, "--test", noise("b.csv", 70, 3)));
  }

  @Test
  void stopsEarlyOnALargeTableWithNothingToLearn() throws IOException {
    Cli run = Cli.run("train", noise("data.csv", 6000, 1), "--json");
    assertTrue(run.json().get("converged").getAsBoolean(), run.err());
    assertTrue(run.number("keptEpoch") < run.number("epochs"), run.out());
  }

  @Test
  void readsGzippedIdxFiles() throws IOException {
    Path images = folder.resolve("images.gz");
    Path labels = folder.resolve("labels.gz");
    try (DataOutputStream pixels = idx(images, 200, 2, 2);
        DataOutputStream classes = idx(labels, 200)) {
      for (int row = 0; row < 200; row++) {
        pixels.writeInt(0xFF << (8 * (row % 4)));
        classes.write(row % 4);
      }
    }
    Path model = folder.resolve("m.lw");
    List<Object> test = List.of("--test", images, "--test-labels", labels);
    Cli run = Cli.run("train", images, "--labels", labels, test, "--out", model, "--json");
    assertEquals(1, run.number("accuracy"));
    Cli.run("train", images, "--labels", labels, "--resume", model, "--epochs", 1).done();
    assertEquals(
        1, Cli.run("eval", model, images, "--labels", labels, "--json").number("accuracy"));
  }

  private static DataOutputStream idx(Path file, int... sizes) throws IOException {
    DataOutputStream out = new DataOutputStream(new GZIPOutputStream(Files.newOutputStream(file)));
    out.writeInt(0x800 + sizes.length);
    for (int size : sizes) {
      out.writeInt(size);
    }
    return out;
  }

  @Test
  void readingOptionsReachTheReader() throws IOException {
    String table = "junk\nid|\"size, cm\"|kind|y\n1|1,5|7|a\n2|none|8|b\n3|2,5|7|a\n4|4,5|9|b\n";
    Path model = folder.resolve("m.lw");
    Cli.withInput(
            table,
            "train",
            "-",
            "--skip-lines",
            1,
            "--header",
            "--delimiter",
            "|",
            "--decimal",
            ",",
            "--missing",
            "none",
            "--ignore",
            "id",
            "--numeric",
            "\"size, cm\"",
            "--categorical",
            3,
            "--out",
            model)
        .done();
    String described = Cli.run("inspect", model).done().out();
    assertTrue(described.contains("size, cm  a number, less 2.833"), described);
    assertTrue(described.contains("a category: 7, 8, 9") && !described.contains("\nid"), described);
  }

  @Test
  void aTerminalGetsABarThatIsErasedAtTheEnd() {
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    Console console = new Console(InputStream.nullInputStream(), screen, screen, true);
    assertEquals(0, Main.run(console, "train", CANCER.toString(), "--epochs", "2"));
    String shown = screen.toString(StandardCharsets.UTF_8);
    assertTrue(shown.contains("[########--------] epoch 1/2"), shown);
    assertTrue(shown.contains("\r\u001b[Knetwork"), shown);
    assertFalse(shown.contains("\nepoch "), shown);
  }
}
