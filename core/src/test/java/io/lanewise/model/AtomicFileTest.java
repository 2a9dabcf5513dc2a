package io.lanewise.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @TempDir Path folder;

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");
    AtomicFile.Content failing =
        out -> {
          out.write(new byte[200_000]);
          throw new IOException("the disk is full");
        };
    assertThrows(IOException.class, () -> AtomicFile.write(file, failing));
    assertEquals("old", Files.readString(file));
    try (Stream<Path> files = Files.list(folder)) {
      assertEquals(List.of(file), files.toList());
    }
  }

  @Test
  void anAbsentFolderIsReportedUnderTheGivenName() {
    Path file = folder.resolve("absent/file");
    Exception e = assertThrows(NoSuchFileException.class, () -> Models.classifier().save(file));
    assertEquals(file + ": its folder does not exist", e.getMessage());
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aLinkAndPrivatePermissionsSurvive() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), file);
    AtomicFile.write(
        link,
        out -> {
          out.write('n');
          out.close();
        });
    assertTrue(Files.isSymbolicLink(link));
    assertEquals("n", Files.readString(file));
    assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
  }

  @Test
  void killingAProcessThatSavesLeavesAWholeModel() throws Exception {
    Path file = folder.resolve("model");
    for (int round = 0; round < 5; round++) {
      Process child = Models.start(Saver.class, file.toString());
      try {
        assertEquals('!', child.getInputStream().read());
        for (int load = 0; load < round; load++) {
          assertWhole(file);
        }
      } finally {
        child.destroyForcibly().waitFor();
      }
      assertWhole(file);
    }
  }

  @Test
  void killingAProcessHalfwayThroughAWriteLeavesTheOldFile() throws Exception {
    Path file = Files.writeString(folder.resolve("file"), "old");
    Process child = Models.start(Staller.class, file.toString());
    try {
      assertEquals('!', child.getInputStream().read());
    } finally {
      child.destroyForcibly().waitFor();
    }
    assertEquals("old", Files.readString(file));
  }

  /** Writes some of a file, says so, and waits. */
  static final class Staller {
    public static void main(String[] arguments) throws IOException {
      AtomicFile.write(
          Path.of(arguments[0]),
          out -> {
            out.write(new byte[200_000]);
            System.out.print('!');
            System.out.flush();
            throw new IOException("not killed: " + System.in.read());
          });
    }
  }

  private static void assertWhole(Path file) throws IOException {
    float[] weights = Model.load(file).network().weights(0);
    assertTrue(Saver.MODELS.stream().anyMatch(m -> Arrays.equals(m.network().weights(0), weights)));
  }

  /** Saves two models of different sizes in turn, without end. */
  static final class Saver {
    static final List<Model> MODELS = List.of(Models.wide(500, 1), Models.wide(400, 2));

    public static void main(String[] arguments) throws IOException {
      for (int save = 0; !System.out.checkError(); save++) {
        MODELS.get(save % 2).save(Path.of(arguments[0]));
        System.out.print('!');
      }
    }
  }
}
