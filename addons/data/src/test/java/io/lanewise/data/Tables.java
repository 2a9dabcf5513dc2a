package io.lanewise.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.model.Encoding;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.function.Executable;

/** Tables made from text, and assertions about them. */
final class Tables {
  /** Forty rows with decimals, a category, missing values and a label. */
  static final String CLEAN =
      table(
          "length,site,mass,kind",
          40,
          i ->
              (10 + i * 7 % 23)
                  + "."
                  + (1 + i % 9)
                  + ","
                  + List.of("north", "south", "east").get(i % 3)
                  + ","
                  + (i == 5 ? "" : 3000 + i * 37 % 900)
                  + ","
                  + (i % 2 == 0 ? "wren" : "robin"));

  private Tables() {}

  static String table(String header, int rows, IntFunction<String> row) {
    return IntStream.range(0, rows)
        .mapToObj(row)
        .collect(Collectors.joining("\n", header.isEmpty() ? "" : header + "\n", "\n"));
  }

  static Table read(String text) throws IOException {
    return read(new TableReader(), text);
  }

  static Table read(TableReader reader, String text) throws IOException {
    return read(reader, text.getBytes(UTF_8));
  }

  static Table read(TableReader reader, byte[] bytes) throws IOException {
    return reader.read(new ByteArrayInputStream(bytes), "data");
  }

  static RowStream stream(String text, Encoding encoding, boolean withTarget) throws IOException {
    ByteArrayInputStream in = new ByteArrayInputStream(text.getBytes(UTF_8));
    return new TableReader().stream(in, "data", encoding, withTarget);
  }

  static Encoding fit(Table table) throws IOException {
    return table.fit(table.allRows());
  }

  static Rows encode(Table table) throws IOException {
    return table.encode(fit(table), table.allRows());
  }

  static float[] inputs(Rows rows, Encoding encoding) {
    return Arrays.copyOf(rows.inputs(), rows.count() * encoding.width());
  }

  static List<String> features(Table table) throws IOException {
    return Match.featureNames(fit(table));
  }

  static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
      out.write(bytes);
    }
    return zipped.toByteArray();
  }

  static byte[] idx(int type, byte[] values, int... dimensions) {
    ByteBuffer file = ByteBuffer.allocate(4 + 4 * dimensions.length + values.length);
    file.putInt(type << 8 | dimensions.length);
    Arrays.stream(dimensions).forEach(file::putInt);
    return file.put(values).array();
  }

  static void assertSameNumbers(Table expected, Table actual) throws IOException {
    assertArrayEquals(encode(expected).inputs(), encode(actual).inputs());
    assertArrayEquals(encode(expected).targets(), encode(actual).targets());
    assertEquals(expected.labels(), actual.labels());
  }

  static void assertRefused(Executable action, String... parts) {
    String message = assertThrows(TableException.class, action).getMessage();
    for (String part : parts) {
      assertTrue(message.contains(part), message);
    }
  }

  static void assertNoted(List<String> notes, String part) {
    assertTrue(notes.stream().anyMatch(note -> note.contains(part)), notes::toString);
  }
}
