package io.lanewise.data;

import static io.lanewise.data.Tables.CLEAN;
import static io.lanewise.data.Tables.assertNoted;
import static io.lanewise.data.Tables.assertRefused;
import static io.lanewise.data.Tables.assertSameNumbers;
import static io.lanewise.data.Tables.encode;
import static io.lanewise.data.Tables.features;
import static io.lanewise.data.Tables.fit;
import static io.lanewise.data.Tables.gzip;
import static io.lanewise.data.Tables.idx;
import static io.lanewise.data.Tables.inputs;
import static io.lanewise.data.Tables.read;
import static io.lanewise.data.Tables.stream;
import static io.lanewise.data.Tables.table;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.lanewise.model.Encoding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrayFormatsTest {
  @TempDir Path folder;

  private TableReader labelled(byte... labels) throws IOException {
    Path file = Files.write(folder.resolve("labels"), gzip(idx(8, labels, labels.length)));
    return new TableReader().labels(file);
  }

  @Test
  void libsvmGivesTheTableOfItsDenseForm() throws IOException {
    Table table = read("# note\n-1\r\n+1 qid:3 3:2.5\t1:1 # why\n\n-1 2:-4e0 \n+1 1:?");
    assertSameNumbers(read("0,0,0,-1\n1,0,2.5,+1\n0,-4,0,-1\n?,0,0,+1"), table);
    assertEquals(List.of("0", "1"), features(read("1 0:1\n2 1:1")));
  }

  @Test
  void libsvmStreamsAtTheModelsWidth() throws IOException {
    Encoding encoding = fit(read("1 1:1 3:1\n2 2:1\n"));
    RowStream stream = stream("2 2:1\n1 1:1 9:1\n3:1\n", encoding, true);
    Rows rows = stream.next();
    assertArrayEquals(new float[] {0, 1, 0, 1, 0, 0, 0, 0, 1}, inputs(rows, encoding));
    assertArrayEquals(new int[] {1, 0, Rows.MISSING}, Arrays.copyOf(rows.classes(), 3));
    assertNoted(stream.notes(), "Ignored 1 value");
    assertRefused(() -> stream("1 0:1", encoding, false).next(), "index is 0", "from 1 to 3");
  }

  @Test
  void libsvmFaultsNameTheirLine() {
    assertRefused(() -> read("1 1:1\n2 1:x"), "line 2", "\"1:x\"");
    assertRefused(() -> read("1 1:1\n2 7"), "line 2", "\"7\"");
    assertRefused(() -> read("1 1:1\n2 1:1 1:2"), "line 2", "twice");
    assertRefused(() -> read("1 1:1\n2 99999999999:1"), "line 2", "limit of 1000000");
  }

  @Test
  void pixelsShareOneScaleAndZerosStayZeros() throws IOException {
    byte[] images = gzip(idx(8, new byte[] {0, 51, -1, 0, 102, 0, 0, 51}, 2, 2, 2));
    TableReader reader = labelled((byte) 3, (byte) 7);
    Table table = read(reader, images);
    float[] expected = {0, 0.2f, 1, 0, 0.4f, 0, 0, 0.2f};
    assertArrayEquals(expected, encode(table).inputs());
    assertEquals(List.of("3", "7"), table.labels());
    Rows rows = reader.stream(new ByteArrayInputStream(images), "x", fit(table), true).readAll();
    assertArrayEquals(expected, inputs(rows, fit(table)));
    assertEquals(1, rows.classes()[1]);
  }

  @Test
  void idxHoldsOtherNumbersToo() throws IOException {
    TableReader reader = labelled((byte) 0, (byte) 1);
    byte[] floats = ByteBuffer.allocate(8).putFloat(-1.5f).putFloat(300).array();
    assertSameNumbers(read("-1.5,0\n300,1"), read(reader, idx(0x0d, floats, 2)));
    assertSameNumbers(read("-2,0\n258,1"), read(reader, idx(0x0b, new byte[] {-1, -2, 1, 2}, 2)));
  }

  @Test
  void idxFaultsAreNamed() throws IOException {
    TableReader reader = labelled((byte) 0, (byte) 1);
    assertRefused(() -> read(new TableReader(), idx(8, new byte[4], 2, 2)), "--labels");
    assertRefused(() -> read(reader, idx(8, new byte[6], 3, 2)), "3 rows", "has 2");
    assertRefused(() -> read(reader, idx(8, new byte[3], 2, 2)), "cut short after 1");
    assertRefused(() -> read(reader, idx(8, new byte[5], 2, 2)), "goes on");
    assertRefused(() -> read(reader, idx(8, new byte[0], 2, -1, -1)), "limits");
    assertRefused(() -> read(reader, CLEAN), "not an IDX file");
  }

  @Test
  void anIndexIsNotGivenTwiceEvenIfItWasZero() {
    assertRefused(() -> read("1 1:0 1:4\n0 2:4\n"), "line 1", "given twice");
  }
}
