package io.lanewise.data;

import static io.lanewise.data.Tables.CLEAN;
import static io.lanewise.data.Tables.assertRefused;
import static io.lanewise.data.Tables.read;
import static io.lanewise.data.Tables.stream;
import static io.lanewise.data.Tables.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lanewise.model.Encoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsTest {
  @TempDir Path folder;

  @Test
  void eachStatedLimitIsARefusal() {
    assertRefused(() -> read("1,".repeat(Limits.COLUMNS) + "1"), "1000000 columns");
    assertRefused(() -> read(CLEAN + "x".repeat(Limits.CELL_CHARS + 1)), "line 42", "1048576");
    assertRefused(() -> read(CLEAN + '"' + "x\n".repeat(1 << 21)), "line 42", "never closed");
    String many = table("a,b", Limits.CATEGORIES + 1, i -> "w" + i + "," + i % 2);
    assertRefused(() -> read(new TableReader().categorical(List.of("a")), many), "10000");
    assertRefused(() -> read(new TableReader().target("a"), many), "10000");
  }

  @Test
  void libsvmRowsTooManyToHoldDenseAreRefusedBeforeTheFileEnds() {
    String rows = "1 1000000:1\n".repeat(3000) + "not a row";
    assertRefused(() -> read(rows), "at least", "rows of 1000000 values");
  }

  @Test
  void aTableTooLargeForTheHeapIsRefusedYetStreams() throws Exception {
    String rows = ("1,".repeat(99) + "0\n" + "2,".repeat(99) + "1\n").repeat(50_000);
    Path file = Files.writeString(folder.resolve("large.csv"), rows);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
    Process child =
        new ProcessBuilder(java, "-Xmx32m", "-cp", classes, SmallHeap.class.getName(), "" + file)
            .redirectErrorStream(true)
            .start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, child.waitFor(), output);
    assertTrue(output.contains("MB) does not fit in the heap"), output);
    assertTrue(output.contains("110001 columns) does not fit in the heap"), output);
    assertTrue(output.contains("streamed 100000"), output);
  }

  static final class SmallHeap {
    public static void main(String[] arguments) throws IOException {
      Path file = Path.of(arguments[0]);
      try {
        new TableReader().read(file);
      } catch (TableException e) {
        System.out.println(e.getMessage());
      }
      try {
        Tables.encode(read("1 1:1\n0 110000:2\n"));
      } catch (TableException e) {
        System.out.println(e.getMessage());
      }
      int count = 0;
      try (RowStream stream = new TableReader().stream(file, Encoding.identity(99), true)) {
        for (Rows rows = stream.next(); rows != null; rows = stream.next()) {
          count += rows.count();
        }
      }
      System.out.println("streamed " + count);
    }
  }
}
