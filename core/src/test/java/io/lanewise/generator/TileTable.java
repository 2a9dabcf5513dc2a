package io.lanewise.generator;

import io.lanewise.generator.Tile.Kind;
import java.util.ArrayList;
import java.util.List;

/** Which tiles exist, and the methods that pick among them. The first tile that fits is run. */
final class TileTable {
  private record Choice(String condition, int rows, int vectors) {}

  /**
   * For leftover rows. Fewer than eight chains cannot hide FMA's latency, so would be no faster.
   */
  private static final List<Choice> PLAIN =
      List.of(
          new Choice("vectors == 4 && (rows <= 4 || rows == 7 || rows == 8)", 4, 4),
          new Choice("vectors == 4", 6, 4),
          new Choice("vectors == 3", 4, 3),
          new Choice("vectors == 2 && (rows <= 4 || rows == 7 || rows == 8)", 4, 2),
          new Choice("vectors == 2", 6, 2),
          new Choice("vectors == 1", 8, 1));

  private static final List<Choice> STRIP =
      List.of(
          new Choice("vectors == 4", 6, 4),
          new Choice("vectors == 3", 8, 3),
          new Choice("vectors == 2 && MANY_REGISTERS", 12, 2),
          new Choice("vectors == 2", 6, 2),
          new Choice("vectors == 1", 8, 1));

  private static final List<Choice> TRANSPOSED =
      List.of(
          new Choice("vectors == 4", 6, 4),
          new Choice("vectors == 3", 8, 3),
          new Choice("vectors == 2 && MANY_REGISTERS", 8, 2),
          new Choice("vectors == 2", 6, 2),
          new Choice("vectors == 1", 8, 1));

  private static final List<Choice> ACROSS =
      List.of(new Choice("height == 8", 8, 2), new Choice("height == 4", 4, 2));

  private static final List<Choice> LISTED =
      List.of(
          new Choice("vectors >= 8", 1, 8),
          new Choice("vectors >= 4", 1, 4),
          new Choice("vectors == 3", 1, 3),
          new Choice("vectors == 2", 1, 2),
          new Choice("vectors == 1", 1, 1));

  private final List<String> methods = new ArrayList<>();

  private TileTable() {}

  static String methods() {
    TileTable table = new TileTable();
    table.add(Kind.PLAIN, PLAIN, "int vectors, int rows", "", "{r}", "the rows covered");
    table.add(
        Kind.STRIP, STRIP, "int vectors", "rows = whole(rows, {r}); ", "rows", "the rows covered");
    table.add(Kind.TRANSPOSED, TRANSPOSED, "int vectors", "", "rows", "the rows covered");
    table.add(Kind.ACROSS, ACROSS, "int height", "", "rows", "the rows covered");
    table.add(Kind.LISTED, LISTED, "int vectors", "", "{v}", "the vectors covered");
    return String.join("\n", table.methods)
        + """

          /** The rows that whole tiles cover, leaving 8 rather than 2 if they are six high. */
          private static int whole(int rows, int height) {
            int rest = rows % height;
            return rows - (height == 6 && rest > 0 && rest <= 2 && rows > 6 ? rest + 6 : rest);
          }
        """;
  }

  private void add(
      Kind kind, List<Choice> choices, String by, String before, String result, String meaning) {
    String arguments = kind.parameters.replaceAll("(int|float)(\\[])? ", "");
    StringBuilder body = new StringBuilder();
    for (Choice choice : choices) {
      methods.add(Tile.method(kind, choice.rows, choice.vectors));
      body.append(
          """
              if (%s) {
                %s%s{r}x{v}(%s);
                return %s;
              }
          """
              .formatted(choice.condition, before, kind.label(), arguments, result)
              .replace("{r}", "" + choice.rows)
              .replace("{v}", "" + choice.vectors));
    }
    methods.add(
        """
          /** Runs the tile that suits, and returns %s. */
          static int %s(%s, %s) {
        %s    throw new AssertionError();
          }
        """
            .formatted(meaning, kind.label(), by, kind.parameters, body));
  }
}
