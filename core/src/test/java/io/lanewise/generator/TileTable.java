package io.lanewise.generator;

import io.lanewise.generator.Tile.Kind;
import java.util.ArrayList;
import java.util.List;

/** Which tiles exist. Those for one row come with a method that picks among them. */
final class TileTable {
  private TileTable() {}

  static String methods() {
    List<String> methods =
        new ArrayList<>(
            List.of(
                Tile.method(Kind.FULL, 8, 2),
                Tile.method(Kind.FULL, 7, 2),
                Tile.method(Kind.FULL, 6, 2),
                Tile.method(Kind.FULL, 5, 2),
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
    // Eight chains hide the latency of FMA.
    for (Kind kind : List.of(Kind.LISTED, Kind.ROW)) {
      String arguments = kind.parameters.replaceAll("(int|float)(\\[])? ", "");
      methods.add(family(kind, 1, 8, kind.parameters, "TILE(" + arguments + ");"));
    }
    methods.add(
        family(
            Kind.MARKED,
            4,
            10,
            "float[] own, int aAt, long[] marks, int first, int rows, long wanted, int bAt,"
                + " int startAt, int startStride, int cAt",
            "for (int row = 0; row < rows; row++) TILE(own, aAt + (first + row) * Long.SIZE,"
                + " marks[first + row] & wanted, bAt, startAt + row * startStride,"
                + " cAt + row * vectors * LANES);"));
    return String.join("\n", methods);
  }

  /** Tiles of one row, and a method that runs a statement with the right one in place of TILE. */
  private static String family(
      Kind kind, int leastVectors, int mostVectors, String parameters, String statement) {
    StringBuilder tiles = new StringBuilder();
    StringBuilder cases = new StringBuilder();
    for (int vectors = leastVectors; vectors <= mostVectors; vectors++) {
      tiles.append(Tile.method(kind, 1, vectors)).append('\n');
      String call = statement.replace("TILE", kind.label() + "1x" + vectors);
      cases.append("      case %s -> { %s }\n".formatted(vectors, call));
    }
    return """
        %s  static void %s(int vectors, %s) {
            switch (vectors) {
        %s      default -> throw new AssertionError(vectors);
            }
          }
        """
        .formatted(tiles, kind.label(), parameters, cases);
  }
}
