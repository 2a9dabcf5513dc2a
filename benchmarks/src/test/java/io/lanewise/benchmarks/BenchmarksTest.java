package io.lanewise.benchmarks;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.benchmarks.Table.Unit;
import io.lanewise.model.Model;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bookkeeping behind the figures. Nothing here asserts a speed. */
class BenchmarksTest {
  private static final Path MODELS =
      Path.of(System.getProperty("lanewise.home"), "src-test-data", "onnx");

  private final StringWriter screen = new StringWriter();
  private final StringWriter results = new StringWriter();

  @Test
  void arithmeticIsCountedFromTheShape() {
    assertEquals(2 * (16 * 32 + 32 * 32 + 32) * 5, new Cell("tiny", 5).flops());
    assertEquals(2 * (2 * 4 * 3 + 3 * 3 * 2), Workload.parse("4-3-2").trainingFlops());
  }

  @Test
  void theSecondGridIsUntidyAndFollowsItsSeed() {
    assertEquals(Cell.inference(1L), Cell.inference(1L));
    assertNotEquals(Cell.inference(1L), Cell.inference(2L));
    for (long seed = 0; seed < 100; seed++) {
      for (List<Cell> grid : List.of(Cell.inference(seed), Cell.training(seed))) {
        for (Cell cell : grid) {
          assertNotEquals(0, cell.rows() % 8, cell::toString);
          assertTrue(cell.shape().widths().stream().allMatch(w -> w == 784 || w % 8 != 0));
        }
      }
    }
  }

  @Test
  void trialsTakeTurnsAndTheMedianCounts() {
    Settings settings = new Settings();
    settings.forks = 3;
    Iterator<Double> times = List.of(9.0, 20.0, 1.0, 10.0, 2.0, 90.0).iterator();
    Harness.Trial next = () -> new double[] {times.next()};
    Harness harness = new Harness(settings, new PrintWriter(screen), new PrintWriter(results));
    assertArrayEquals(new double[][] {{2}, {20}}, harness.alternate(next, next));
  }

  @Test
  void theLeastOfEachFigureMayComeFromAnotherFork() {
    Forks forks = new Forks();
    forks.add(new double[] {9, 10});
    forks.add(new double[] {1, 90});
    assertArrayEquals(new double[] {1, 10}, forks.least());
  }

  @Test
  void theMeanIsGeometricAndLeavesOutWhatWasNotMeasured() {
    Table table =
        new Table(new PrintWriter(screen), new PrintWriter(results), "t", "", Unit.RATIO.of("vs"));
    table.row("a", 0.5);
    table.row("b", Double.NaN);
    table.row("c", 8);
    table.summarise();
    assertTrue(screen.toString().contains("mean 2.00x over 2 cells, from 0.50x to 8.00x"));
    assertEquals("t\ta\tvs\t0.5\nt\tc\tvs\t8.0\n", results.toString());
  }

  @Test
  void aWrongOutputStopsTheComparison() throws IOException {
    Batches batches = Subject.of("tiny").batches(2048);
    float[] output = batches.network.predict(batches.values);
    batches.check("peer", output);
    output[2047] += 0.001f;
    assertThrows(IllegalStateException.class, () -> batches.check("peer", output));
  }

  @Test
  void onnxRuntimeAgreesOnWorkloadsAndOnExportedFiles() throws IOException {
    assertTrue(OnnxRuntimePeer.accepts(Subject.of("policy"), 32));
    for (String name : List.of("sklearn_classifier", "torch_embeddings_dynamo")) {
      Subject subject = Subject.of(MODELS.resolve(name + ".onnx").toString());
      assertTrue(OnnxRuntimePeer.accepts(subject, 5), name);
    }
    Subject fixed = Subject.of(MODELS.resolve("torch_residual_batch3.onnx").toString());
    assertTrue(OnnxRuntimePeer.accepts(fixed, 3));
    assertFalse(OnnxRuntimePeer.accepts(fixed, 5));
  }

  @Test
  void aProblemSurvivesItsFile(@TempDir Path folder) throws IOException {
    Problem problem = Problem.of(new Cell("5-4-3", 8), 50);
    problem.write(folder.resolve("problem"));
    Problem read = Problem.read(folder.resolve("problem"), problem.cell, 50);
    assertArrayEquals(problem.inputs, read.inputs);
    assertArrayEquals(problem.targets, read.targets);
  }

  @Test
  void aSuiteRunsThroughJmhIntoTheResultsFile(@TempDir Path folder) throws IOException {
    Path out = folder.resolve("results.tsv");
    assertEquals(
        0, run("onnxruntime", "--only=tiny x32", "--time=1", "--skip=peak", "--out=" + out));
    assertTrue(Files.readString(out).contains("onnxruntime\ttiny x32\tvs ONNX Runtime\t"));
  }

  @Test
  void theBareReaderReadsWhatTheJdkDoes(@TempDir Path folder) throws IOException {
    Model model = Model.of(Workload.parse("40-3").network(Activation.IDENTITY));
    for (TableFile.Kind kind : List.of(TableFile.Kind.NUMBERS, TableFile.Kind.LIBSVM)) {
      Path file = new TableFile(kind, 40, 5).in(folder);
      BareReader reader = new BareReader(model, file.toString());
      List<String> lines = Files.readAllLines(file);
      for (int row = 0; row < 5; row++) {
        float[] expected = new float[40];
        String[] cells = lines.get(lines.size() - 5 + row).split("[, :]", -1);
        for (int i = 0; i < 40; i += reader.isSparse() ? 2 : 1) {
          int column = reader.isSparse() ? Integer.parseInt(cells[i + 1]) - 1 : i;
          expected[column] = (float) Double.parseDouble(cells[reader.isSparse() ? i + 2 : i]);
        }
        float[] actual = new float[40];
        assertEquals(row % 3, reader.read(actual, 0));
        assertArrayEquals(expected, actual);
      }
    }
  }

  @Test
  void anUnknownSuiteIsWrongUsage() {
    assertEquals(2, run("infrence"));
    assertTrue(screen.toString().contains("'infrence' is neither a suite nor a file"));
  }

  private int run(String... args) {
    PrintWriter writer = new PrintWriter(screen, true);
    return Main.commandLine().setOut(writer).setErr(writer).execute(args);
  }
}
