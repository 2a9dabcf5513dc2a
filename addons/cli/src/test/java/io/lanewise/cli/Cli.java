package io.lanewise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** One run of the command line, with what it printed. Arguments may be paths, numbers or lists. */
record Cli(int status, String out, String err) {
  static final Path HOME = Path.of(System.getProperty("lanewise.home"));
  static final Path DIGITS = HOME.resolve("src-test-data/digits.csv");
  static final Path CANCER = HOME.resolve("src-test-data/breast-cancer.csv");
  static final Path DIABETES = HOME.resolve("src-test-data/diabetes.csv");

  static Cli run(Object... args) {
    return withInput("", args);
  }

  static Cli withInput(String input, Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console = new Console(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false);
    int status = Main.run(console, words(args).toArray(String[]::new));
    return new Cli(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The command in a JVM of its own. */
  static ProcessBuilder process(List<String> flags, Object... args) {
    return process(Main.class, flags, args);
  }

  static ProcessBuilder process(Class<?> main, List<String> flags, Object... args) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    String classes = System.getProperty("java.class.path");
    // The JVM prints its own warnings, such as those of a shared /tmp, on standard output.
    return new ProcessBuilder(
        words(java, "-Xlog:disable", flags, "-cp", classes, main.getName(), List.of(args)));
  }

  static Cli run(ProcessBuilder command, Path scratch) throws IOException, InterruptedException {
    Path out = Files.createTempFile(scratch, "out", ".txt");
    Path err = Files.createTempFile(scratch, "err", ".txt");
    int status = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start().waitFor();
    return new Cli(status, Files.readString(out), Files.readString(err));
  }

  private static List<String> words(Object... args) {
    List<String> words = new ArrayList<>();
    for (Object arg : args) {
      words.addAll(arg instanceof List<?> list ? words(list.toArray()) : List.of(arg.toString()));
    }
    return words;
  }

  static Path table(Path file, String header, int rows, IntFunction<String> row)
      throws IOException {
    List<String> lines = new ArrayList<>(List.of(header));
    lines.addAll(IntStream.range(0, rows).mapToObj(row).toList());
    return Files.write(file, lines);
  }

  Cli done() {
    assertEquals(0, status, err);
    return this;
  }

  JsonObject json() {
    assertEquals(1, done().out.lines().count(), out);
    return JsonParser.parseString(out).getAsJsonObject();
  }

  double number(String key) {
    return json().get(key).getAsDouble();
  }

  /** The output's cells, for output without quotes. */
  List<String[]> cells() {
    return done().out.lines().map(line -> line.split(",", -1)).toList();
  }

  /** Asserts a failure with one message that holds the words, and no result or stack trace. */
  void failed(int expected, String words) {
    assertEquals(expected, status, err);
    assertEquals("", out);
    List<String> messages = err.lines().filter(line -> line.startsWith("lanewise: ")).toList();
    assertEquals(1, messages.size(), err);
    assertTrue(messages.get(0).contains(words) && !err.contains("Exception"), err);
  }
}
