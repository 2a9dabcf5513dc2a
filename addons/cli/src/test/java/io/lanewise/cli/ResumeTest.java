package io.lanewise.cli;

import static io.lanewise.cli.Cli.CANCER;
import static io.lanewise.cli.Cli.DIGITS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Network;
import io.lanewise.model.Model;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResumeTest {
  @TempDir Path folder;

  private static void assertSameWeights(Path expected, Path actual) throws IOException {
    Network one = Model.load(expected).network();
    Network other = Model.load(actual).network();
    for (int layer = 0; layer < one.layers(); layer++) {
      assertArrayEquals(one.weights(layer), other.weights(layer));
      assertArrayEquals(one.bias(layer), other.bias(layer));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--schedule constant", "--type adaline", "--type perceptron"})
  void twoRunsGiveTheBitsOfOneAndRememberTheOptions(String option) throws IOException {
    List<Object> options = List.of(List.of(option.split(" ")), "--seed", 5);
    Path whole = folder.resolve("whole.lw");
    Path parts = folder.resolve("parts.lw");
    Cli.run("train", CANCER, options, "--epochs", 5, "--out", whole).done();
    Cli.run("train", CANCER, options, "--epochs", 2, "--out", parts).done();
    Cli second =
        Cli.run("train", CANCER, "--resume", parts, "--epochs", 3, "--out", parts, "--json");
    assertEquals(5, second.number("epochs"));
    assertSameWeights(whole, parts);
  }

  @Test
  @Timeout(300)
  @DisabledOnOs(OS.WINDOWS)
  void anInterruptedRunIsFinishedWithTheSameBits() throws Exception {
    Path whole = folder.resolve("whole.lw");
    Path cut = folder.resolve("cut.lw");
    List<Object> job = List.of("train", DIGITS, "--epochs", 8, "--seed", 3, "--out");
    Process process = Cli.process(StalledRun.class, List.of(), job, cut).start();
    try (BufferedReader progress = process.errorReader()) {
      while (!progress.readLine().startsWith("epoch 1/")) {
        // Training has not begun.
      }
      process.toHandle().destroy();
      assertTrue(progress.lines().anyMatch(line -> line.contains("--resume")));
    }
    assertEquals(143, process.waitFor());
    assertTrue(Cli.run("eval", cut, DIGITS, "--json").number("accuracy") > 0.8);
    assertTrue(Cli.run("inspect", cut).out().contains("after 1 epoch of 8"));
    Cli.run("train", DIGITS, "--resume", cut, "--out", cut).done();
    Cli.run(job, whole).done();
    assertSameWeights(whole, cut);
  }

  @Test
  @Timeout(300)
  void aRunKilledOutrightLeavesACheckpoint() throws Exception {
    Path model = folder.resolve("m.lw");
    Process process =
        Cli.process(List.of(), "train", DIGITS, "--epochs", 10_000_000, "--out", model)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      while (process.isAlive() && !Files.exists(model)) {
        Thread.sleep(20);
      }
    } finally {
      process.destroyForcibly().waitFor();
    }
    Cli more = Cli.run("train", DIGITS, "--resume", model, "--epochs", 1, "--json");
    assertTrue(more.number("epochs") > 1 && more.number("accuracy") > 0.8, more.out());
  }

  @Test
  void heldOutRowsThatAnEarlierRunSawAreNotPassedOffAsUnseen() {
    Path model = folder.resolve("m.lw");
    List<Object> again = List.of("train", CANCER, "--resume", model, "--epochs", 1);
    Cli.run("train", CANCER, "--epochs", 1, "--out", model).done();
    assertFalse(Cli.run(again).done().out().contains("may have trained on"));
    assertTrue(Cli.run(again, "--seed", 1).done().out().contains("may have trained on"));
  }

  @Test
  void aModelWithoutATrainingStateIsTunedAndKeepsItsNetwork() {
    Path model = folder.resolve("m.lw");
    Path bare = folder.resolve("bare.lw");
    Cli.run("train", DIGITS, "--epochs", 8, "--out", model).done();
    Cli.run("convert", model, bare).done();
    Cli tuned = Cli.run("train", DIGITS, "--resume", bare, "--epochs", 1, "--json");
    assertEquals(1, tuned.number("epochs"));
    assertTrue(tuned.number("accuracy") > 0.94, tuned.out());
    Cli.run("train", DIGITS, "--resume", bare, "--hidden", 5).failed(2, "leave out --hidden");
  }
}
