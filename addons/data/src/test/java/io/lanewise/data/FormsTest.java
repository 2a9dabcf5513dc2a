package io.lanewise.data;

import static io.lanewise.data.Tables.CLEAN;
import static io.lanewise.data.Tables.assertNoted;
import static io.lanewise.data.Tables.assertRefused;
import static io.lanewise.data.Tables.assertSameNumbers;
import static io.lanewise.data.Tables.encode;
import static io.lanewise.data.Tables.features;
import static io.lanewise.data.Tables.fit;
import static io.lanewise.data.Tables.gzip;
import static io.lanewise.data.Tables.inputs;
import static io.lanewise.data.Tables.read;
import static io.lanewise.data.Tables.stream;
import static io.lanewise.data.Tables.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lanewise.model.Feature;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table as people save it gives the model of the clean one, or a message with the cause. */
class FormsTest {
  private static final String EUROPEAN = CLEAN.replace(',', ';').replace('.', ',');
  private static final String BODY = CLEAN.substring(CLEAN.indexOf('\n') + 1);

  private static String withIndex(String headerStart, int first) {
    List<String> lines = BODY.lines().toList();
    return table(headerStart + "length,site,mass,kind", 40, i -> (i + first) + "," + lines.get(i));
  }

  static Stream<Arguments> forms() {
    return Stream.of(
        arguments("semicolons", CLEAN.replace(',', ';')),
        arguments("tabs", CLEAN.replace(',', '\t')),
        arguments("decimal commas", EUROPEAN),
        arguments("decimal commas and tabs", EUROPEAN.replace(';', '\t')),
        arguments("quoted decimal commas", CLEAN.replaceAll("(\\d+)\\.(\\d)", "\"$1,$2\"")),
        arguments("thousands points", EUROPEAN.replaceAll(";3(\\d{3})", ";3.$1")),
        arguments("thousands spaces", EUROPEAN.replaceAll(";3(\\d{3})", ";3\u00a0$1")),
        arguments("thousands commas", CLEAN.replaceAll(",3(\\d{3})", ",\"3,$1\"")),
        arguments("exponents", CLEAN.replaceAll("(\\d)(\\d)\\.(\\d)", "$1.$2$3000E+01")),
        arguments("quotes", CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
        arguments("padded quotes", CLEAN.replaceAll("[^,\n]+", " \"$0\" ")),
        arguments("padding", CLEAN.replace(",", " ,\u00a0 ")),
        arguments("byte order mark", "\ufeff" + CLEAN),
        arguments("byte order mark and quote", "\ufeff" + CLEAN.replace("length", "\"length\"")),
        arguments("CRLF", CLEAN.replace("\n", "\r\n")),
        arguments("joined files", CLEAN.replaceFirst("robin\n", "$0\ufefflength,site,mass,kind\n")),
        arguments("CR", CLEAN.replace('\n', '\r')),
        arguments("no last line end", CLEAN.strip()),
        arguments("blank rows", "\n" + CLEAN.replace("wren\n", "wren\n\n  \n,,,\n")),
        arguments("trailing delimiters", CLEAN.replace("\n", ",\n")),
        arguments("trailing delimiters in rows", CLEAN.replace("n\n", "n,\n")),
        arguments("trailing delimiter in header", CLEAN.replace("kind", "kind,")),
        arguments("title", "Birds of 2024\n\n" + CLEAN),
        arguments("title with a comma", "Birds, 2024\n" + EUROPEAN),
        arguments("padded title", "Birds,,,\n,,,\n" + CLEAN),
        arguments("group names", "Place,,Bird,\n" + CLEAN),
        arguments("comments", "# Exported: today\n# a,b,c,d\n" + CLEAN),
        arguments("Excel's hint", "sep=;\n" + EUROPEAN),
        arguments("pandas' index", withIndex(",", 0)),
        arguments("R's index", withIndex("", 1)),
        arguments("identifier", withIndex("BirdId,", 700)),
        arguments("NA", CLEAN.replace(",,", ",NA,")),
        arguments("NaN", CLEAN.replace(",,", ",NaN,")),
        arguments("question mark", CLEAN.replace(",,", ", ?,")),
        arguments("row without a target", CLEAN + "1.5,west,9,\n"),
        arguments("another spelling", CLEAN.replaceFirst("south", "South.")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("forms")
  void givesTheSameModel(String name, String text) throws IOException {
    Table clean = read(CLEAN);
    Table table = read(text);
    assertEquals(fit(clean).features(), fit(table).features());
    assertSameNumbers(clean, table);
    Rows streamed = stream(text, fit(clean), true).readAll();
    assertArrayEquals(encode(clean).inputs(), inputs(streamed, fit(clean)), 1e-6f);
    assertArrayEquals(clean.classes(), Arrays.copyOf(streamed.classes(), 40));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Birds\n", "My birds,,,\n", "A,B,C,D,E,F,G,H,I\n"})
  void aTableWithoutAHeaderHasNumberedColumns(String title) throws IOException {
    Table table = read(title + BODY);
    assertEquals(List.of("1", "2", "3"), features(table));
    assertSameNumbers(read(CLEAN), table);
  }

  @Test
  void decimalCommasWithoutAHeaderAreNoDelimiters() throws IOException {
    assertSameNumbers(read("1.5,2.5\n3.5,1.25\n0.5,7.5"), read("1,5;2,5\n3,5;1,25\n0,5;7,5"));
  }

  @Test
  void headersOfWordsAndOfNumbersAreTold() throws IOException {
    String words =
        table("", 12, i -> "abc".charAt(i % 3) + "," + "xy".charAt(i % 2) + ",p" + i / 6);
    assertEquals(12, read(words).rows());
    assertEquals(List.of("cap", "gill"), features(read("Fungi\ncap,gill,kind\n" + words)));
    assertEquals(24, read(("cap,gill,kind\n" + words).repeat(2)).rows());
    String indexed = table(",cap,kind", 12, i -> i + "," + "abc".charAt(i % 3) + ",p" + i / 6);
    assertEquals(List.of("cap"), features(read(indexed)));
    String numbers = table("", 12, i -> i * i % 7 + ".5," + i % 5 + "," + i % 3 + ",p" + i / 6);
    assertEquals(List.of("0", "1", "2"), features(read("0,1,2,label\n" + numbers)));
    assertEquals(List.of("2019", "2020", "2021"), features(read("2019,2020,2021,y\n" + numbers)));
    assertEquals(4, read("0,1,2\n0,0,1\n1,0,2\n1,1,1").rows());
    assertEquals(List.of("a", "a.1"), features(read("a,a,y\n0,0,0\n0,1,1")));
  }

  @Test
  void aRowOfTotalsIsLeftOut() throws IOException {
    String rows = table("kind,a,b", 10, i -> "xy".charAt(i % 2) + "," + (i + 1) + ",2.5");
    Table table = read(new TableReader().target("kind"), rows + "Total,55,25\n");
    assertSameNumbers(read(new TableReader().target("1"), rows), table);
    assertNoted(table.notes(), "line 12, which holds the totals");
    assertRefused(() -> stream(rows + "Total,55,25", fit(table), true).next(), "line 12", "totals");
    assertEquals(12, read(table("a,b,y", 12, i -> (1 << i) + "," + (3 << i) + "," + i % 2)).rows());
  }

  @Test
  void readsGzipInSeveralMembersAndRefusesAPart() throws IOException {
    byte[] head = gzip(CLEAN.substring(0, 300).getBytes(UTF_8));
    byte[] tail = gzip(CLEAN.substring(300).getBytes(UTF_8));
    InputStream pipe =
        new SequenceInputStream(new ByteArrayInputStream(head), new ByteArrayInputStream(tail));
    assertSameNumbers(read(CLEAN), new TableReader().read(pipe, "pipe"));
    assertRefused(() -> read(new TableReader(), Arrays.copyOf(head, 50)), "gzip", "cut short");
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1251", "UTF-16", "UTF-16LE"})
  void otherEncodingsMustBeNamed(String name) throws IOException {
    Charset charset = Charset.forName(name);
    byte[] bytes = CLEAN.replace("mass", "масса").getBytes(charset);
    assertRefused(() -> read(new TableReader(), bytes), "--encoding");
    assertEquals("масса", features(read(new TableReader().charset(charset), bytes)).get(2));
  }

  @Test
  void faultsNameTheirPlace() {
    assertRefused(() -> read(""), "is empty");
    assertRefused(() -> read("a,b,y\n"), "no rows");
    assertRefused(() -> read(CLEAN + "1.5,north\n"), "line 42", "2 cells", "4 columns");
    assertRefused(() -> read(CLEAN + "1,5,north,3000,wren\n"), "line 42", "5 cells");
    assertRefused(() -> read("1,2\n" + BODY), "line 1", "2 cells");
    assertRefused(() -> read("a,b,c,d,e\n" + BODY), "line 1", "5 names", "4 cells");
    assertRefused(() -> read(CLEAN.replaceFirst("robin", "\"robin")), "line 3", "never closed");
    assertRefused(() -> read(CLEAN.replaceFirst("robin", "\"ro\"bin")), "line 3", "quote");
    assertRefused(() -> read(CLEAN.replace("kind\n", "kind\nmm,,g,x\n")), "line 2", "\"mm\"");
    assertRefused(() -> read(CLEAN.replaceAll("\\.\\d", "$0 mm")), "\"10.1 mm\" has a unit");
    assertRefused(() -> read("1 2 3\n4 5 6\n"), "--delimiter");
    assertRefused(() -> read(new TableReader().target("sort"), CLEAN), "--target", "\"kind\"");
  }

  @Test
  void anAmbiguousMarkIsRefusedUntilItIsNamed() throws IOException {
    String text = "a;y\n1,234;x\n5,678;z\n";
    assertRefused(() -> read(text), "line 2", "\"1,234\"", "--decimal");
    assertEquals(3456, center(read(new TableReader().decimal('.'), text)));
    assertEquals(3.456, center(read(new TableReader().decimal(','), text)), 1e-6);
    String late = table("a;y", 200, i -> (i < 199 ? "1" : "201,5") + ";" + i % 2);
    assertEquals(2.0025, center(read(late)), 1e-9);
  }

  private static double center(Table table) throws IOException {
    return ((Feature.Numeric) fit(table).features().get(0)).center();
  }

  @Test
  void optionsOverrideTheLayout() throws IOException {
    TableReader reader = new TableReader().skipLines(2).delimiter('|');
    String text = "\"odd\" title\r\n1|2|3|4\r\n" + CLEAN.replace(',', '|');
    assertSameNumbers(read(CLEAN), read(reader, text));
    assertRefused(() -> read(reader, text + "1|2"), "line 44");
    assertEquals(39, read(new TableReader().header(true), BODY).rows());
    assertEquals(3, read(new TableReader().header(false), "a,b\nc,d\ne,f").rows());
    TableReader marked = new TableReader().missing(List.of("-999", "none"));
    assertSameNumbers(read(CLEAN), read(marked, CLEAN.replace(",,", ",-999.0,")));
    assertSameNumbers(read(CLEAN), read(marked, CLEAN.replace(",,", ",none,")));
  }
}
