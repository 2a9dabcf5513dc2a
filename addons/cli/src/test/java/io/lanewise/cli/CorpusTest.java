package io.lanewise.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The defaults on public tables and models. The reference scores are scikit-learn 1.9's. */
class CorpusTest {
  @TempDir Path folder;
  private Path tables;
  private double lead;

  @BeforeEach
  void findCorpus() {
    String corpus = System.getProperty("lanewise.corpus", "");
    assumeTrue(!corpus.isEmpty(), "lanewise.corpus is not set");
    tables = Path.of(corpus, "tables");
  }

  private List<Path> pair(String training, String test) {
    return List.of(tables.resolve(training), tables.resolve(test));
  }

  private List<Path> split(String name, boolean header, IntPredicate isTest) throws IOException {
    List<String> lines = Files.readAllLines(tables.resolve(name));
    List<String> training = new ArrayList<>(lines.subList(0, header ? 1 : 0));
    List<String> test = new ArrayList<>(training);
    for (int row = 0; row < lines.size() - 1; row++) {
      (isTest.test(row) ? test : training).add(lines.get(row + 1));
    }
    return List.of(
        Files.write(folder.resolve("training"), training),
        Files.write(folder.resolve("test"), test));
  }

  private void reach(double reference, double slack, List<Path> files, Object... options) {
    double mean = 0;
    for (int seed = 1; seed <= 3; seed++) {
      Cli run =
          Cli.run(
              "train",
              files.get(0),
              "--test",
              files.get(1),
              "--seed",
              seed,
              "--json",
              List.of(options));
      mean += run.number(run.json().has("r2") ? "r2" : "accuracy") / 3;
    }
    assertTrue(mean >= reference - slack, mean + " falls short of " + reference);
    lead += mean - reference;
  }

  @Test
  void theDefaultsMatchScikitLearnOnEachTableAndBeatItOnAverage() throws IOException {
    IntPredicate fifth = row -> row % 5 == 4;
    reach(0.966, 0.005, pair("optdigits.tra", "optdigits.tes"));
    reach(
        0.952, 0.005, split("letter-recognition.data", false, row -> row >= 16_000), "--target", 1);
    reach(0.937, 0.005, pair("dna.scale", "dna.scale.t"));
    reach(0.985, 0.02, split("penguins.csv", true, fifth), "--target", "species");
    reach(0.788, 0.02, split("titanic.csv", true, fifth), "--target", "survived");
    reach(0.384, 0.02, split("winequality-red.csv", true, fifth), "--task", "regress");
    assertTrue(lead > 0, "the sum of the leads is " + lead);
  }

  @Test
  void aWindowsTableNeedsOnlyItsEncoding() {
    List<Object> job =
        List.of(
            "train",
            tables.resolve("composites_cp1251.csv"),
            "--target",
            "Прочность при растяжении, МПа");
    Cli.run(job).failed(1, "--encoding");
    assertTrue(Cli.run(job, "--encoding", "windows-1251", "--json").number("rmse") > 0);
  }

  @Test
  void publicOnnxModelsGiveTheRuntimesOutputs() throws IOException {
    Path models = tables.resolveSibling("onnx");
    int checked = 0;
    for (String line : Files.readAllLines(models.resolve("manifest.tsv"))) {
      String[] fields = line.split("\t", -1);
      Path stem = models.resolve(fields[0]);
      if (Files.exists(Path.of(stem + ".expected.csv"))) {
        OnnxTest.assertMatchesRuntime(Path.of(stem + ".onnx"), stem, "--outputs", fields[1]);
        checked++;
      }
    }
    assertEquals(17, checked);
    Cli.run("inspect", models.resolve("stroke_sklearn_int8.onnx")).failed(1, "MatMulInteger");
  }
}
