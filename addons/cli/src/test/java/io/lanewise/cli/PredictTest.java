package io.lanewise.cli;

import static io.lanewise.cli.Cli.DIGITS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Model;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class PredictTest {
  @TempDir Path folder;

  /** A model of a table whose label follows from its column "kind", k0 and so on. */
  private Path modelOf(List<String> labels, Object... options) throws IOException {
    int classes = labels.size();
    Path table =
        Cli.table(
            folder.resolve("t.csv"),
            "size,kind,<i>y</i>",
            20 * classes,
            i -> i % 11 + ",k" + i % classes + ",\"" + labels.get(i % classes) + "\"");
    Path model = folder.resolve("m.lw");
    Cli.run("train", table, "--out", model, List.of(options)).done();
    return model;
  }

  @Test
  void evalAgreesWithACountOverWhatPredictWrites() throws IOException {
    Path model = folder.resolve("m.lw");
    Cli.run("train", DIGITS, "--epochs", 1, "--out", model).done();
    List<String> table = Files.readAllLines(DIGITS);
    List<String[]> rows = Cli.run("predict", model, DIGITS).cells();
    assertEquals(table.size(), rows.size());
    assertEquals("probability_9", rows.get(0)[10]);
    int[][] counts = new int[10][10];
    double loss = 0;
    for (int i = 1; i < rows.size(); i++) {
      int actual = table.get(i).charAt(table.get(i).length() - 1) - '0';
      counts[actual][Integer.parseInt(rows.get(i)[0])]++;
      loss -= Math.log(Double.parseDouble(rows.get(i)[1 + actual]));
    }
    Cli eval = Cli.run("eval", model, DIGITS, "--json");
    JsonArray matrix = eval.json().getAsJsonArray("confusion");
    int correct = 0;
    for (int actual = 0; actual < 10; actual++) {
      correct += counts[actual][actual];
      for (int predicted = 0; predicted < 10; predicted++) {
        assertEquals(
            counts[actual][predicted],
            matrix.get(actual).getAsJsonArray().get(predicted).getAsInt());
      }
    }
    assertEquals(correct / 1797.0, eval.number("accuracy"), 1e-12);
    assertEquals(loss / 1797, eval.number("logLoss"), 1e-6);
    assertTrue(Cli.run("eval", model, DIGITS).out().contains("confusion matrix"));
  }

  @Test
  void columnsMatchByNameAndEachRowGetsARow() throws IOException {
    Path model = modelOf(List.of("cat", "dog"));
    Cli run = Cli.withInput("KIND,extra,Size\nk1,x,2\nk0,x,\nnew,x,3\n", "predict", model, "-");
    List<String[]> rows = run.cells();
    assertEquals(4, rows.size());
    assertEquals(List.of("dog", "cat"), List.of(rows.get(1)[0], rows.get(2)[0]));
    assertTrue(run.err().contains("1 unseen") && run.err().contains("1 missing"), run.err());
    Cli.withInput("size,other\n1,2\n", "predict", model, "-").failed(1, "kind");
  }

  @Test
  void anUnknownLabelIsAMistakeAndAMissingOneIsLeftOut() throws IOException {
    String rows = "size,kind,<i>y</i>\n1,k0,cat\n1,k1,eel\n1,k1,\n";
    Cli eval = Cli.withInput(rows, "eval", modelOf(List.of("cat", "dog")), "-", "--json");
    assertEquals(2, eval.number("rows"));
    assertEquals(0.5, eval.number("accuracy"));
  }

  @Test
  void formulasBecomeTextAndNumbersStayAsTheyAre() throws IOException {
    Path model = modelOf(List.of("=1+2", "@SUM(A1)", "-1", "+1", "-2+3", "a;=b", "x,y"));
    String kinds = "size,kind\n1,k0\n1,k1\n1,k2\n1,k3\n1,k4\n1,k5\n1,k6\n";
    List<String> lines = Cli.withInput(kinds, "predict", model, "-").done().out().lines().toList();
    List<String> expected =
        List.of("'=1+2", "'@SUM(A1)", "-1", "+1", "'-2+3", "\"a;=b\"", "\"x,y\"");
    for (int i = 0; i < expected.size(); i++) {
      assertTrue(lines.get(i + 1).startsWith(expected.get(i) + ","), lines.get(i + 1));
    }
  }

  @Test
  void theReportKeepsLabelsAsTextAndLoadsNothing() throws IOException {
    Path page = folder.resolve("r.html");
    modelOf(List.of("</script><img src=x>", "{{title}}&"), "--report", page);
    String html = Files.readString(page);
    assertTrue(html.contains("&lt;/script&gt;&lt;img") && html.contains("{{title}}&amp;"));
    assertFalse(html.contains("<img") || html.contains("<i>y") || html.contains("<link"));
    assertTrue(html.contains("var uPlot=") && html.contains("Confusion matrix"));
  }

  @Test
  void aTargetWithALargeMeanKeepsItsDetail() throws IOException {
    Path table =
        Cli.table(
            folder.resolve("t.csv"),
            "x,y",
            300,
            i -> i % 100 / 10.0 + "," + (1_700_000_000L + i % 100));
    Path model = folder.resolve("m.lw");
    Path page = folder.resolve("r.html");
    Cli run =
        Cli.run("train", table, "--task", "regress", "--out", model, "--report", page, "--json");
    assertTrue(run.number("rmse") < 5, run.out());
    String predicted = Cli.withInput("x\n4.1\n", "predict", model, "-").cells().get(1)[0];
    assertEquals(1_700_000_041, Double.parseDouble(predicted), 5);
    assertTrue(Files.readString(page).contains("\"residual\":["));
  }

  @Test
  void rawRowsGoStraightThroughTheNetwork() throws IOException {
    Path model = folder.resolve("m.lw");
    float[] weights = {1, 2, 3, 4};
    Model.of(
            Network.builder(2).dense(weights, new float[] {0.5f, -20}, Activation.IDENTITY).build())
        .save(model);
    Cli run = Cli.withInput("1,2\n0,NaN\n-1,0\n", "predict", model, "-", "--raw");
    assertEquals("5.5,-9.0\nNaN,NaN\n-0.5,-23.0\n", run.done().out());
    assertArrayEquals(
        new String[] {"output_1", "output_2"},
        Cli.withInput("1,2\n", "predict", model, "-").cells().get(0));
    Cli.withInput("1,2,3\n", "predict", model, "-", "--raw").failed(1, "takes 2");
  }

  @Test
  void theLogLossOfALongFileIsThatOfItsParts() throws IOException {
    Path model = folder.resolve("digits.lw");
    Cli.run("train", Cli.DIGITS, "--epochs", 1, "--out", model).done();
    List<String> lines = Files.readAllLines(Cli.DIGITS);
    int rows = lines.size() - 1;
    Path eightfold =
        Cli.table(folder.resolve("long.csv"), lines.get(0), 8 * rows, i -> lines.get(1 + i / 8));
    assertEquals(
        Cli.run("eval", model, Cli.DIGITS, "--json").number("logLoss"),
        Cli.run("eval", model, eightfold, "--json").number("logLoss"),
        1e-12);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aModelMayComeThroughAPipe() throws Exception {
    Path model = folder.resolve("piped.lw");
    Cli.run("train", Cli.CANCER, "--epochs", 1, "--out", model).done();
    Process inspect = Cli.process(List.of(), "inspect", "/dev/stdin").start();
    try (OutputStream in = inspect.getOutputStream()) {
      Files.copy(model, in);
    }
    assertEquals(
        Cli.run("inspect", model).out().lines().toList(),
        inspect.inputReader(UTF_8).lines().toList());
  }
}
