package io.lanewise.generator;

import java.util.ArrayList;
import java.util.List;

/** Which tiles exist, and the methods that pick among them. */
final class TileTable {
  /** For a width in vectors: the tallest tile that fits the registers, if the condition holds. */
  private record Shape(String condition, int vectors, int rows, int transposedRows) {}

  private static final List<Shape> SHAPES =
      List.of(
          new Shape("vectors == 4", 4, 6, 6),
          new Shape("vectors == 3", 3, 8, 8),
          new Shape("vectors == 2 && MANY_REGISTERS", 2, 12, 8),
          new Shape("vectors == 2", 2, 6, 6),
          new Shape("vectors == 1", 1, 8, 8));

  /** The height of the tile for leftover rows. */
  private static final int SHORT = 4;

  private static final int[] LISTED_VECTORS = {8, 4, 3, 2, 1};

  private TileTable() {}

  static String methods() {
    List<String> methods = new ArrayList<>(List.of(plain(), transposed(), listed()));
    for (Shape shape : SHAPES) {
      methods.add(Tile.plain(shape.rows, shape.vectors));
      methods.add(Tile.plain(shortRows(shape), shape.vectors));
      methods.add(Tile.transposed(shape.transposedRows, shape.vectors));
    }
    for (int vectors : LISTED_VECTORS) {
      methods.add(Tile.listed(vectors));
    }
    return String.join("\n", methods.stream().distinct().toList());
  }

  /** Fewer than eight chains cannot hide the latency of FMA, so they would be no faster. */
  private static int shortRows(Shape shape) {
    return Math.max(SHORT, 8 / shape.vectors);
  }

  private static String plain() {
    StringBuilder body = new StringBuilder("    int last = rows - 1;\n");
    for (Shape shape : SHAPES) {
      int low = shortRows(shape);
      String few = "rows <= %s || (rows > %s && rows <= %s)".formatted(low, shape.rows, 2 * low);
      if (shape.rows > 2 * low) {
        few = "rows <= " + 2 * low;
      }
      if (low < shape.rows) {
        body.append(
            branch(shape.condition + " && (" + few + ")", "plain", low, shape.vectors, low));
      }
      body.append(branch(shape.condition, "plain", shape.rows, shape.vectors, shape.rows));
    }
    String parameters =
        "int vectors, int rows, " + Tile.parameters("plain").replace(" int last,", "");
    return chooser("rows", "plain", parameters, body);
  }

  private static String transposed() {
    StringBuilder body = new StringBuilder();
    for (Shape shape : SHAPES) {
      int rows = shape.transposedRows;
      body.append(branch(shape.condition, "transposed", rows, shape.vectors, rows));
    }
    return chooser("rows", "transposed", "int vectors, " + Tile.parameters("transposed"), body);
  }

  private static String listed() {
    StringBuilder body = new StringBuilder();
    for (int vectors : LISTED_VECTORS) {
      body.append(branch("vectors >= " + vectors, "listed", 1, vectors, vectors));
    }
    return chooser("vectors", "listed", "int vectors, " + Tile.parameters("listed"), body);
  }

  private static String branch(String condition, String kind, int rows, int vectors, int result) {
    String arguments = Tile.parameters(kind).replaceAll("(int|float)(\\[])? ", "");
    return """
            if (%s) {
              %s%sx%s(%s);
              return %s;
            }
        """
        .formatted(condition, kind, rows, vectors, arguments, result);
  }

  private static String chooser(String unit, String kind, String parameters, CharSequence body) {
    return """
          /** Runs the tile that suits what is left, and returns how many %s it covers. */
          static int %s(%s) {
        %s    throw new AssertionError(vectors);
          }
        """
        .formatted(unit, kind, parameters, body);
  }
}
