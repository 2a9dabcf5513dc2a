package io.lanewise.data;

import static io.lanewise.data.Tables.CLEAN;
import static io.lanewise.data.Tables.assertNoted;
import static io.lanewise.data.Tables.assertRefused;
import static io.lanewise.data.Tables.encode;
import static io.lanewise.data.Tables.features;
import static io.lanewise.data.Tables.fit;
import static io.lanewise.data.Tables.inputs;
import static io.lanewise.data.Tables.read;
import static io.lanewise.data.Tables.stream;
import static io.lanewise.data.Tables.table;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Target;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypingTest {
  @Test
  void anEmptyCellIsImputedAndCounted() throws IOException {
    Table table = read("1,,3\n2,4,5\n3,8,3\n");
    assertEquals(6, ((Feature.Numeric) fit(table).features().get(1)).fill());
    assertEquals(0, encode(table).inputs()[1]);
    assertNoted(table.notes(), "Imputed 1 missing value: 1 in \"2\"");
  }

  @Test
  void aConstantColumnIsZerosWhateverComesLater() throws IOException {
    Table table = read("a,y\n0.1,0\n0.1,1\n0.1,0\n");
    assertArrayEquals(new float[3], encode(table).inputs());
    assertEquals(0, stream("a\n7\n", fit(table), false).next().inputs()[0]);
  }

  @ParameterizedTest
  @CsvSource({"5, 0, oops", "5, 4, 12kg", "3000, 0, #DIV/0!", "3000, 2999, inf", "3000, 70, 1e39"})
  void aStrayWordIsAnErrorWithItsPlace(int rows, int at, String word) {
    String text = table("y,size,b", rows, i -> i % 2 + "," + (i == at ? word : i + ".5") + ",1");
    String place = "line " + (at + 2) + ", column 2 \"size\": \"" + word + "\"";
    assertRefused(() -> read(new TableReader().target("y"), text), place);
    assertRefused(() -> read(new TableReader().target("size"), text), place);
  }

  @Test
  void aStrayWordInTheFirstRowDoesNotMakeItAHeader() {
    assertRefused(() -> read("1,oops,3\n2,4,5\n3,8,3\n4,1,5\n"), "line 1, column 2", "oops");
  }

  @Test
  void fewNumbersAmongWordsAreCategories() throws IOException {
    List<String> doors = List.of("2", "3.5", "10", "5more");
    Table table = read(table("doors,y", 400, i -> doors.get(i / 100) + "," + i % 2));
    assertEquals(doors, ((Feature.Categorical) fit(table).features().get(0)).categories());
    assertNoted(table.notes(), "\"doors\" as categories");
    assertRefused(() -> read(table("a,y", 10, i -> (i < 3 ? "-" : i) + "," + i % 2)), "line 2");
    float[] inputs = encode(table).inputs();
    for (int row = 0; row < 400; row++) {
      assertEquals(1, inputs[4 * row + row / 100]);
    }
  }

  @Test
  void identifiersDatesAndFreeTextAreLeftOutUnlessAskedFor() throws IOException {
    String text =
        table(
            "x,user_id,day,remark,ticket,void,y",
            2500,
            i ->
                i % 7
                    + ","
                    + i * 31 % 2503
                    + ",2024-01-0"
                    + (1 + i % 9)
                    + ",\"so, no. "
                    + i
                    + "\","
                    + (i % 4 == 3 ? "PC " : "")
                    + i
                    + ",,"
                    + i % 2);
    Table table = read(text);
    assertEquals(List.of("x"), features(table));
    assertNoted(table.notes(), "\"user_id\": it looks like an identifier");
    assertNoted(table.notes(), "\"day\": it looks like dates");
    assertNoted(table.notes(), "\"remark\": it looks like identifiers or free text");
    assertNoted(table.notes(), "\"void\": it has no values");
    TableReader reader =
        new TableReader().numeric(List.of("USER ID")).categorical(List.of("day", "1"));
    assertEquals(7 + 1 + 9, fit(read(reader, text)).width());
    assertEquals(List.of("user_id", "day"), features(read(reader.ignore(List.of("x")), text)));
  }

  @ParameterizedTest
  @CsvSource({
    "31.01.2024, true",
    "1/31/24, true",
    "2024-01-31T10:00:00Z, true",
    "'Jan 31, 2024', true",
    "31-Jan-24, true",
    "18-25, false",
    "May, false",
    "10.0.0.1, false",
    "A/5 21171, false"
  })
  void tellsDates(String text, boolean date) {
    assertEquals(date, Shapes.isDate(text));
  }

  @Test
  void letterCaseCountsInCodesAndWhenAskedFor() throws IOException {
    List<String> codes = List.of("AA", "Aa", "aa");
    assertEquals(codes, read(table("x,y", 9, i -> i + "," + codes.get(i % 3))).labels());
    String words = "x,y\n1,wren\n2,Wren\n3,wren\n4,robin\n";
    assertEquals(List.of("robin", "wren"), read(words).labels());
    assertEquals(3, read(new TableReader().categorical(List.of("y")), words).labels().size());
  }

  @Test
  void aCategoricalColumnMayHoldNa() throws IOException {
    String text = "country,y\nNA,NA\nDE,EU\n,EU\nDE,NA\n";
    Table table = read(new TableReader().categorical(List.of("country", "y")), text);
    Rows rows = stream(text, fit(table), true).readAll();
    assertArrayEquals(new float[] {0, 1, 1, 0, 1, 0, 1, 0}, inputs(rows, fit(table)));
    assertArrayEquals(new int[] {1, 0, 0, 1}, Arrays.copyOf(rows.classes(), 4));
    assertArrayEquals(encode(table).inputs(), inputs(rows, fit(table)));
  }

  @Test
  void theTaskFollowsTheTarget() throws IOException {
    assertEquals(List.of("-1", "+1"), read("x,y\n1,+1\n2,-1\n3,1.0\n4,+1").labels());
    assertEquals(26, read(table("x,y", 520, i -> i % 7 + "," + i % 26)).labels().size());
    assertEquals(Task.REGRESS, read(table("x,y", 10, i -> i + "," + (3 * i + 2))).task());
    String halves = table("x,y", 60, i -> i + "," + i % 3 / 2.0);
    assertEquals(Task.REGRESS, read(halves).task());
    assertEquals(3, read(new TableReader().task(Task.CLASSIFY), halves).labels().size());
    assertRefused(() -> read(new TableReader().task(Task.REGRESS), CLEAN), "line 2", "\"wren\"");
    assertRefused(() -> read("x,y\n1,a\n2,a\n"), "only the value \"a\"");
    Table many = read(table("x,y", 12_000, i -> i % 7 + "," + (1e9 + i * 0.25)));
    assertArrayEquals(
        IntStream.range(0, 12_000).mapToDouble(i -> 1e9 + i * 0.25).toArray(),
        encode(many).values());
  }

  @Test
  void theEncodingSeesOnlyTheTrainingRows() throws IOException {
    Table table = read("x,c,y\n1,a,1.5\n3,b,2.5\n,b,2\n1000,z,900\n");
    Encoding encoding = table.fit(new int[] {0, 1, 2});
    assertEquals(
        List.of(
            new Feature.Numeric("x", 2, 1, 2, 0),
            new Feature.Categorical("c", List.of("a", "b"), 1)),
        encoding.features());
    assertEquals(2, ((Target.Values) encoding.target()).columns().get(0).center());
    assertArrayEquals(new float[] {998, 0, 0}, table.encode(encoding, new int[] {3}).inputs());
  }

  @Test
  void timestampsKeepTheirDetail() throws IOException {
    Table table =
        read(
            table(
                "ms,late,y",
                300,
                i ->
                    (1_700_000_000_000L + i) + "," + (i < 100 ? "" : 9e8 + i / 4.0) + "," + i % 2));
    float[] inputs = encode(table).inputs();
    for (int i = 100; i < 300; i++) {
      assertEquals((i - 149.5) / Math.sqrt((300 * 300 - 1) / 12.0), inputs[2 * i], 1e-6);
      assertEquals((i - 199.5) / Math.sqrt((200 * 200 - 1) / 12.0), inputs[2 * i + 1], 1e-6);
    }
  }

  @Test
  void binaryAndSparseColumnsKeepTheirZeros() throws IOException {
    Table table = read("flag,gain,y\n1,0,a\n0,0,b\n1,0,a\n1,500,b\n1,-500,b\n");
    assertArrayEquals(new float[] {1, 0, 0, 0, 1, 0, 1, 1, 1, -1}, encode(table).inputs());
  }

  @Test
  void encodingInPlaceGivesTheSameRowsAndEndsTheTable() throws IOException {
    Table table = read(table("a,id,b,y", 99, i -> i % 7 + "," + i + "," + i * i + "," + i % 2));
    int[] rows = IntStream.range(0, 99).filter(i -> i % 5 != 2).toArray();
    Encoding encoding = table.fit(rows);
    float[] copied = table.encode(encoding, rows).inputs();
    assertThrows(IllegalArgumentException.class, () -> table.encodeInPlace(encoding, new int[2]));
    Rows inPlace = table.encodeInPlace(encoding, rows);
    assertArrayEquals(copied, inputs(inPlace, encoding));
    assertEquals(rows.length, inPlace.dataset().rows());
    assertThrows(IllegalStateException.class, () -> table.fit(rows));
  }

  @Test
  void numbersAgreeWithTheJdk() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 5_000; i++) {
      double value = random.nextDouble(-1, 1) * Math.pow(10, random.nextInt(-30, 30));
      String text =
          String.format(Locale.ROOT, "%." + random.nextInt(25) + "ef".charAt(i % 2), value);
      double exact = Double.parseDouble(text);
      assertEquals(exact, Numbers.parse(text, '.'), 3 * Math.ulp(exact), text);
      String brief = String.format(Locale.ROOT, "%.6f", random.nextDouble(-1e8, 1e8));
      assertEquals(Double.parseDouble(brief), Numbers.parse(brief.replace('.', ','), ','));
    }
    for (String word : "- . e5 1e 1e+ 1.2.3 1,23 0,123 12,3456 1f 0x1 --1 10²".split(" ", -1)) {
      assertEquals(Double.NaN, Numbers.parse(word, '.'), word);
    }
    assertEquals(-1234567.5, Numbers.parse("\u2212１,234,567.5", '.'));
  }

  @Test
  void longCodesBeforeTheFirstWordAreNotRoundedIntoOtherCategories() throws IOException {
    List<String> codes = List.of("123456789", "987654321", "555555555");
    String text = table("code,y", 200, i -> (i < 100 ? codes.get(i % 3) : "none") + "," + i % 2);
    assertRefused(() -> read(text), "\"code\"", "--categorical");
    assertEquals(4, fit(read(new TableReader().categorical(List.of("code")), text)).width());
  }

  @Test
  void negativesInBracketsDoNotTurnAColumnIntoText() {
    String text =
        table(
            "a,sum,y",
            60,
            i -> i % 7 + "," + (i % 2 == 0 ? i + ".5" : "(" + i + ".5)") + "," + i % 3);
    assertRefused(() -> read(text), "line 3", "(1.5)", "plain numbers");
  }
}
