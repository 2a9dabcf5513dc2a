package io.lanewise.generator;

import io.lanewise.generator.Tile.Kind;
import java.util.ArrayList;
import java.util.List;

/** Which tiles exist. Those for one row come with a method that picks among them. */
final class TileTable {
  /** Eight chains hide the latency of FMA. */
  private static final int MOST_LISTED = 8;

  private TileTable() {}

  static String methods() {
    List<String> methods =
        new ArrayList<>(
            List.of(
                Tile.method(Kind.FULL, 8, 2),
                Tile.method(Kind.WHOLE, 6, 2),
                Tile.method(Kind.PART, 6, 2),
                Tile.method(Kind.PART, 4, 2),
                Tile.method(Kind.PART, 8, 1),
                Tile.method(Kind.TRANSPOSED, 8, 2),
                Tile.method(Kind.TRANSPOSED, 12, 2),
                Tile.method(Kind.TRANSPOSED, 4, 2),
                Tile.method(Kind.TRANSPOSED, 8, 1),
                Tile.method(Kind.ACROSS, 8, 2),
                Tile.method(Kind.ACROSS, 4, 2)));
    String arguments = Kind.LISTED.parameters.replaceAll("(int|float)(\\[])? ", "");
    StringBuilder cases = new StringBuilder();
    for (int vectors = 1; vectors <= MOST_LISTED; vectors++) {
      methods.add(Tile.method(Kind.LISTED, 1, vectors));
      cases.append("      case %1$s -> listed1x%1$s(%2$s);\n".formatted(vectors, arguments));
    }
    methods.add(
        """
          static void listed(int vectors, %s) {
            switch (vectors) {
        %s      default -> throw new AssertionError(vectors);
            }
          }
        """
            .formatted(Kind.LISTED.parameters, cases));
    return String.join("\n", methods);
  }
}
