package io.lanewise.cli;

import static io.lanewise.cli.Cli.CANCER;
import static io.lanewise.cli.Cli.DIABETES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "trian | trian",
        "train | DATA",
        "train x --epoch 3 | --epoch",
        "train x --epochs 0 | 1 or more",
        "train x --hidden 8,0 | --hidden",
        "train x --rate NaN | --rate",
        "train x --batch some | online",
        "train x --activation swish2 | relu",
        "train x --optimizer newton | --optimizer",
        "train x --threads 0 | --threads",
        "train x --holdout 1 | --holdout",
        "train x --encoding klingon | no known encoding",
        "train x --delimiter ab | one character",
        "train x --type adaline --hidden 4 | no hidden layer",
        "train x --out m.onnx | convert",
        "train x --optimizer irprop --batch 4 | offline",
        "train - --test - | standard input",
        "predict m | DATA",
        "convert a b c | c"
      })
  void wrongUsageExitsWithTwo(String command, String words) {
    Cli.run(List.of(command.split(" "))).failed(2, words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "train ", "predict ", "eval ", "inspect ", "convert "})
  void helpHasExamples(String command) {
    String help = Cli.run(List.of((command + "--help").split(" "))).done().out();
    assertTrue(help.contains("Example") && help.contains("  lanewise " + command), help);
  }

  @Test
  void badInputExitsWithOne() throws IOException {
    Cli.run("train", folder.resolve("absent.csv")).failed(1, "absent.csv");
    Cli.run("train", CANCER, "--target", "nothing").failed(1, "nothing");
    Cli.run("train", DIABETES, "--type", "adaline").failed(1, "214 different values");
    Cli.run("inspect", CANCER).failed(1, "not a Lanewise model");
    Cli.run("inspect", folder).failed(1, "folder");
    Cli.run("bench", "quick").failed(1, "checkout");
    Path model = folder.resolve("m.lw");
    Cli.run("train", CANCER, "--epochs", 1, "--out", model).done();
    Files.write(model, Arrays.copyOf(Files.readAllBytes(model), 1000));
    Cli.run("eval", model, CANCER).failed(1, "m.lw");
  }

  @Test
  void faultsInOtherFilesAreFoundBeforeTraining() {
    for (String option : List.of("--out", "--report", "--test")) {
      Cli run = Cli.run("train", CANCER, option, folder.resolve("absent/file"));
      run.failed(1, "absent");
      assertFalse(run.err().contains("epoch"), run.err());
    }
  }

  @Test
  void noInputIsOverwrittenAndAFailedRunKeepsTheOldModel() throws IOException {
    Path data = Files.copy(DIABETES, folder.resolve("data.csv"));
    Cli.run("train", data, "--out", data).failed(1, "would replace");
    Cli.run("train", data, "--report", folder.resolve("./data.csv")).failed(1, "would replace");
    assertEquals(-1, Files.mismatch(DIABETES, data));
    Path model = Files.writeString(folder.resolve("m.lw"), "old");
    Cli.run("train", data, "--optimizer", "sgd", "--rate", 1000, "--out", model)
        .failed(1, "diverge");
    assertEquals("old", Files.readString(model));
  }

  /** The C library words its errors in that language, if it has the translations. */
  @ParameterizedTest
  @ValueSource(strings = {"en", "fr"})
  @DisabledOnOs(OS.WINDOWS)
  void aReaderThatStopsEarlyIsNoFailure(String language) throws Exception {
    Path model = folder.resolve("m.lw");
    Cli.run("train", Cli.DIGITS, "--epochs", 1, "--out", model).done();
    ProcessBuilder command = Cli.process(List.of(), "predict", model, Cli.DIGITS);
    command.environment().putAll(Map.of("LC_ALL", "C.UTF-8", "LANGUAGE", language));
    Process predict = command.start();
    predict.getInputStream().close();
    assertEquals(0, predict.waitFor());
  }

  @Test
  void aNetworkTooLargeForTheHeapGetsOneMessage() throws Exception {
    Cli.run(Cli.process(List.of("-Xmx32m"), "train", CANCER, "--hidden", "9000,9000"), folder)
        .failed(1, "-Xmx");
  }

  @Test
  void withoutTheVectorModuleTheFlagIsNamed() throws Exception {
    String advice = Cli.run(Cli.process(List.of(), "doctor"), folder).done().out();
    assertTrue(advice.contains("scalar") && advice.contains("--add-modules"), advice);
    Cli.run(Cli.process(List.of(), "train", CANCER, "--backend", "vector"), folder)
        .failed(1, "--add-modules");
  }
}
