package io.lanewise.generator;

import io.lanewise.generator.Tile.Kind;
import java.util.ArrayList;
import java.util.List;

/** Which tiles exist. A family of sizes comes with a method that picks among them. */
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
                Tile.method(Kind.WHOLE, 8, 1),
                Tile.method(Kind.PART, 8, 1),
                Tile.method(Kind.PART, 4, 1),
                Tile.method(Kind.TRANSPOSED, 8, 2),
                Tile.method(Kind.TRANSPOSED, 12, 2),
                Tile.method(Kind.TRANSPOSED, 4, 2),
                Tile.method(Kind.TRANSPOSED, 8, 1)));
    methods.add(family(Kind.JOINED, 5, 8, Kind.JOINED.parameters, call(Kind.JOINED)));
    methods.add(family(Kind.ACROSS, 1, 8, Kind.ACROSS.parameters, call(Kind.ACROSS)));
    // Eight chains hide the latency of FMA.
    for (Kind kind : List.of(Kind.LISTED, Kind.ROW)) {
      methods.add(family(kind, 1, 8, kind.parameters, call(kind)));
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
                + " cAt + row * size * LANES);"));
    return String.join("\n", methods);
  }

  private static String call(Kind kind) {
    return "TILE(" + kind.parameters.replaceAll("(int|float|Weights)(\\[])? ", "") + ");";
  }

  /** Tiles of each size, and a method that runs a statement with the right one in place of TILE. */
  private static String family(
      Kind kind, int least, int most, String parameters, String statement) {
    StringBuilder tiles = new StringBuilder();
    StringBuilder cases = new StringBuilder();
    for (int size = least; size <= most; size++) {
      int vectors = kind == Kind.ACROSS ? 2 : kind == Kind.JOINED ? 3 : size;
      int rows = kind == Kind.ACROSS || kind == Kind.JOINED ? size : 1;
      tiles.append(Tile.method(kind, rows, vectors)).append('\n');
      String call = statement.replace("TILE", kind.label() + rows + "x" + vectors);
      cases.append("      case %s -> { %s }\n".formatted(size, call));
    }
    return """
        %s  static void %s(int size, %s) {
            switch (size) {
        %s      default -> throw new AssertionError(size);
            }
          }
        """
        .formatted(tiles, kind.label(), parameters, cases);
  }
}
