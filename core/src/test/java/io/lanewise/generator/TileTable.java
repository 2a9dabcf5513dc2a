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
                Tile.method(Kind.TRANSPOSED, 8, 2),
                Tile.method(Kind.TRANSPOSED, 12, 2),
                Tile.method(Kind.PACKED, 6, 2),
                Tile.method(Kind.FULL, 5, 2),
                Tile.method(Kind.FULL, 6, 2),
                Tile.method(Kind.TRANSPOSED, 8, 1)));
    methods.add(family(Kind.WHOLE, "4x2 5x2 6x2 7x2 8x1"));
    methods.add(family(Kind.PART, "3x2 4x1 6x2 8x1"));
    methods.add(family(Kind.DIRECT, "4x2 5x2 4x3"));
    methods.add(family(Kind.STAGED, "5x2 6x2"));
    methods.add(family(Kind.JOINED, "4x3 5x3 6x3 4x4 5x4 6x4"));
    methods.add(family(Kind.ACROSS, "1x2 2x2 3x2 4x2 5x2 6x2 7x2 8x2"));
    // Eight chains hide the latency of FMA.
    for (Kind kind : List.of(Kind.LISTED, Kind.ROW)) {
      methods.add(family(kind, "1x1 1x2 1x3 1x4 1x5 1x6 1x7 1x8"));
    }
    methods.add(
        family(
            Kind.MARKED,
            "1x4 1x5 1x6 1x7 1x8 1x9 1x10 1x11 1x12 1x13 1x14 1x15",
            "float[] own, int aAt, long[] marks, int first, int rows, long wanted, int bAt,"
                + " int startAt, int startStride, int cAt",
            "for (int row = 0; row < rows; row++) TILE(own, aAt + (first + row) * Long.SIZE,"
                + " marks[first + row] & wanted, bAt, startAt + row * startStride,"
                + " cAt + row * vectors * LANES);"));
    return String.join("\n", methods);
  }

  private static String family(Kind kind, String shapes) {
    String arguments = kind.parameters.replaceAll("(int|float|Weights)(\\[])? ", "");
    return family(kind, shapes, kind.parameters, "TILE(" + arguments + ");");
  }

  /** Tiles of each shape, and a method that runs a statement with the right one for TILE. */
  private static String family(Kind kind, String shapes, String parameters, String statement) {
    StringBuilder tiles = new StringBuilder();
    StringBuilder cases = new StringBuilder();
    for (String shape : shapes.split(" ", -1)) {
      String[] sides = shape.split("x", -1);
      tiles.append(Tile.method(kind, Integer.parseInt(sides[0]), Integer.parseInt(sides[1])));
      tiles.append('\n');
      String call = statement.replace("TILE", kind.label() + shape);
      cases.append("      case 16 * %s + %s -> { %s }\n".formatted(sides[0], sides[1], call));
    }
    return """
    %s  static void %s(int height, int vectors, %s) {
        switch (16 * height + vectors) {
    %s      default -> throw new AssertionError();
        }
      }
    """
        .formatted(tiles, kind.label(), parameters, cases);
  }
}
