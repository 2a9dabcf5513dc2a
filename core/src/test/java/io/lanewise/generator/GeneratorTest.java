package io.lanewise.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class GeneratorTest {
  @Test
  void committedOutputIsCurrent() throws IOException {
    for (var file : Generator.files().entrySet()) {
      assertEquals(
          file.getValue().lines().toList(),
          Files.readAllLines(Generator.FOLDER.resolve(file.getKey())),
          file.getKey() + " is stale: run core/generate");
    }
  }
}
