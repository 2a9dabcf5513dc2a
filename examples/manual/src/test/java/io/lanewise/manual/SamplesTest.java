package io.lanewise.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each sample in a JVM of its own, in a folder that the samples of one page share. */
class SamplesTest {
  private static final Path HOME = Path.of(System.getProperty("lanewise.home"));
  private static final Pattern SAMPLE = Pattern.compile("(?ms)^ *```java *$(.*?)^ *```");
  private static final Pattern IMPORT = Pattern.compile("(?m)^ *import .*?;");

  @TempDir Path folder;

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(HOME.resolve("docs"))) {
      return Stream.concat(Stream.of(HOME.resolve("README.md")), docs.sorted())
          .filter(page -> page.toString().endsWith(".md"))
          .map(HOME::relativize)
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void theSamplesCompileAndRun(Path page) throws Exception {
    run(page.toString(), Files.readString(HOME.resolve(page)));
  }

  @Test
  void aFailingSampleIsReportedWithItsLine() {
    String page = "Text\n\n```java\nimport java.util.List;\n\nList.of().get(0);\n```\n";
    AssertionError error = assertThrows(AssertionError.class, () -> run("page", page));
    assertTrue(error.getMessage().contains("Sample0.java:6"), error.getMessage());
  }

  private void run(String name, String page) throws Exception {
    List<MatchResult> samples = SAMPLE.matcher(page).results().toList();
    if (samples.isEmpty()) {
      return;
    }
    copyTestData();
    for (int i = 0; i < samples.size(); i++) {
      Path source = folder.resolve("Sample" + i + ".java");
      Files.writeString(source, program("Sample" + i, page, samples.get(i)));
      Path log = folder.resolve("log");
      Process java =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "--add-modules=jdk.incubator.vector",
                  "-ea",
                  "-cp",
                  System.getProperty("java.class.path"),
                  source.toString())
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      try {
        assertTrue(java.waitFor(5, TimeUnit.MINUTES), name + ": sample " + i + " does not end");
      } finally {
        java.destroyForcibly();
      }
      assertEquals(0, java.exitValue(), name + ":\n" + Files.readString(log));
    }
  }

  /** Wraps a sample so that its statements keep the line numbers that they have on the page. */
  private static String program(String className, String page, MatchResult sample) {
    String code = sample.group(1);
    return String.join("", IMPORT.matcher(code).results().map(MatchResult::group).toList())
        + "class "
        + className
        + " { public static void main(String[] args) throws Exception {"
        + page.substring(0, sample.start()).replaceAll("[^\n]", "")
        + IMPORT.matcher(code).replaceAll("")
        + "}}";
  }

  private void copyTestData() throws IOException {
    try (Stream<Path> files = Files.walk(HOME.resolve("src-test-data"))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(HOME.relativize(file)));
      }
    }
  }
}
