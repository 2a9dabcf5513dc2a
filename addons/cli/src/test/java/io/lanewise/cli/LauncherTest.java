package io.lanewise.cli;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the script in a made-up checkout, with a java that prints its arguments and a mock mvn. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @TempDir Path folder;
  private Path home;
  private Path link;

  @BeforeEach
  void makeCheckout() throws IOException {
    home = Files.createDirectory(folder.toRealPath().resolve("a checkout"));
    Files.copy(
        Cli.HOME.resolve("lanewise"), home.resolve("lanewise"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.createFile(home.resolve("pom.xml"));
    for (String module :
        List.of("core", "addons/data", "addons/onnx", "addons/cli", "benchmarks")) {
      Files.createDirectories(home.resolve(module + "/src/main"));
      Files.createDirectories(home.resolve(module + "/target"));
      Files.createFile(home.resolve(module + "/pom.xml"));
    }
    Files.createDirectory(home.resolve("core/src/generated"));
    Files.createDirectory(folder.resolve("bin"));
    script("java", "printf '%s\\n' \"$@\"");
    script(
        "mvn",
        "echo \"$*\" | tee -a builds; touch addons/cli/target/lanewise.jar benchmarks/target/benchmarks.jar");
    link = Files.createSymbolicLink(folder.resolve("bin/lw"), Path.of("../a checkout/lanewise"));
  }

  private void script(String name, String text) throws IOException {
    Path file = Files.writeString(folder.resolve("bin/" + name), "#!/bin/sh\n" + text + "\n");
    assertTrue(file.toFile().setExecutable(true));
  }

  private Cli launch(String javaOptions, String... args) throws Exception {
    ProcessBuilder command = new ProcessBuilder(link.toString()).directory(folder.toFile());
    command.command().addAll(List.of(args));
    command.environment().merge("PATH", folder + "/bin:", (path, mocks) -> mocks + path);
    command.environment().put("JAVA_HOME", folder.toString());
    command.environment().put("JAVA_OPTS", javaOptions);
    return Cli.run(command, folder);
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(home.resolve("builds"));
  }

  @Test
  void buildsOnlyWhenSourcesChangeAndNeverOntoStandardOutput() throws Exception {
    String out = launch("", "train", "my *.csv").done().out();
    assertTrue(out.startsWith("--add-modules\njdk.incubator.vector\n"), out);
    assertTrue(out.endsWith("io.lanewise.cli.Main\ntrain\nmy *.csv\n"), out);
    assertEquals("", launch("", "doctor").done().err());
    assertEquals(1, builds().size());
    assertTrue(builds().get(0).contains("-pl addons/cli -am"));

    Path source = Files.createFile(home.resolve("core/src/main/New.java"));
    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
    launch("", "doctor").done();
    assertEquals(2, builds().size());
  }

  @Test
  void aFailedBuildShowsItsOutputAndRunsNothing() throws Exception {
    script("mvn", "echo cannot compile; exit 1");
    Cli run = launch("", "doctor");
    assertEquals(List.of(1, ""), List.of(run.status(), run.out()));
    assertTrue(run.err().contains("cannot compile"), run.err());
  }

  @Test
  void theUsersFlagsComeLastAndMayChooseTheCollector() throws Exception {
    String out = launch("-Xmx64m -XX:+UseG1GC", "doctor").done().out();
    assertTrue(out.contains("-Xmx64m\n-XX:+UseG1GC\n-cp\n"), out);
    assertFalse(out.contains("SerialGC"), out);
  }

  @Test
  void benchRunsTheBenchmarksOfTheCheckout() throws Exception {
    String out = launch("", "bench", "quick").done().out();
    assertTrue(out.contains("-Dlanewise.home=" + home + "\n"), out);
    assertTrue(out.endsWith("benchmarks/target/benchmarks.jar\nquick\n"), out);
    assertTrue(builds().get(0).contains("-pl benchmarks -am"));
  }

  @Test
  void theArchiveNeedsNoBuild() throws Exception {
    Files.delete(home.resolve("pom.xml"));
    Path jar = Files.createFile(Files.createDirectory(home.resolve("lib")).resolve("lanewise.jar"));
    assertTrue(launch("", "doctor").done().out().contains(jar + "\n"));
    assertFalse(Files.exists(home.resolve("builds")));
  }

  @Test
  void theClassListLinksNoClassOfPicocli() throws Exception {
    script(
        "java",
        """
        for flag; do
          case $flag in
            -XX:DumpLoaded*) printf '%s\\n' picocli/A '@cp picocli/A 1' '@cp java/B 1' >"${flag#*=}" ;;
            -XX:SharedClassList*) cp "${flag#*=}" archived ;;
          esac
        done\
        """);
    launch("", "doctor").done();
    assertEquals(
        List.of("picocli/A", "@cp java/B 1"), Files.readAllLines(folder.resolve("archived")));
  }

  @Test
  void theRehearsalRunsAllItsCommands() {
    assertDoesNotThrow(() -> Rehearsal.main(new String[0]));
  }
}
