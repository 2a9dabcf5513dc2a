package io.lanewise.generator;

import java.util.ArrayList;
import java.util.List;

/**
 * A block of the product C = A·B that stays in registers: {@code rows} values of A are broadcast
 * against {@code vectors} vectors of B. It needs rows × vectors + vectors + 1 registers.
 */
final class Tile {
  private final int rows;
  private final int vectors;
  private final List<String> lines = new ArrayList<>();

  private Tile(int rows, int vectors) {
    this.rows = rows;
    this.vectors = vectors;
  }

  /** A's rows lie {@code aStride} apart. Rows after {@code last} repeat that one. */
  static String plain(int rows, int vectors) {
    Tile t = new Tile(rows, vectors);
    t.eachRow("int a{r} = aAt + Math.min({r}, last) * aStride;");
    t.eachRow("int s{r} = startAt + Math.min({r}, last) * startStride;");
    t.eachCell("FloatVector c{r}_{v} = FloatVector.fromArray(FLOATS, start, s{r} + {v} * LANES);");
    t.loop("k", "depth", "int p = bAt + k * bStride;", "p + {v} * LANES", "a{r} + k");
    t.eachRow("int o{r} = cAt + Math.min({r}, last) * cStride;");
    t.storeFloored("o{r}");
    return t.method("plain");
  }

  /** A is stored transposed, so the values to broadcast are neighbours. */
  static String transposed(int rows, int vectors) {
    Tile t = new Tile(rows, vectors);
    t.eachCell("FloatVector c{r}_{v} = FloatVector.zero(FLOATS);");
    t.loop(
        "k",
        "depth",
        "int p = bAt + k * bStride, q = aAt + k * aStride;",
        "p + {v} * LANES",
        "q + {r}");
    t.eachCell("c{r}_{v}.intoArray(c, cAt + {r} * cStride + {v} * LANES);");
    return t.method("transposed");
  }

  /** One row, over the listed values of A alone. It may span several panels. */
  static String listed(int vectors) {
    Tile t = new Tile(1, vectors);
    t.eachCell("FloatVector c0_{v} = FloatVector.fromArray(FLOATS, start, startAt + {v} * LANES);");
    t.loop(
        "i",
        "count",
        "int k = list[i], p = bAt + k * bStride;",
        "p + {v} / PANEL_VECTORS * panelStride + {v} % PANEL_VECTORS * LANES",
        "aAt + k");
    t.storeFloored("cAt");
    return t.method("listed");
  }

  static String parameters(String kind) {
    return switch (kind) {
      case "plain" ->
          "float[] a, int aAt, int aStride, int last, int depth, float[] b, int bAt, int bStride,"
              + " float[] start, int startAt, int startStride, float floor, float[] c, int cAt,"
              + " int cStride";
      case "transposed" ->
          "float[] a, int aAt, int aStride, int depth, float[] b, int bAt, int bStride, float[] c,"
              + " int cAt, int cStride";
      case "listed" ->
          "float[] a, int aAt, int[] list, int count, float[] b, int bAt, int bStride,"
              + " int panelStride, float[] start, int startAt, float floor, float[] c, int cAt";
      default -> throw new IllegalArgumentException(kind);
    };
  }

  private void loop(String index, String limit, String positions, String inB, String inA) {
    lines.add("for (int %1$s = 0; %1$s < %2$s; %1$s++) {".formatted(index, limit));
    lines.add("  " + positions);
    for (int v = 0; v < vectors; v++) {
      add("  FloatVector b{v} = FloatVector.fromArray(FLOATS, b, " + inB + ");", 0, v);
    }
    for (int r = 0; r < rows; r++) {
      add("  FloatVector x{r} = FloatVector.broadcast(FLOATS, a[" + inA + "]);", r, 0);
      for (int v = 0; v < vectors; v++) {
        add("  c{r}_{v} = x{r}.fma(b{v}, c{r}_{v});", r, v);
      }
    }
    lines.add("}");
  }

  private void storeFloored(String row) {
    lines.add("FloatVector low = FloatVector.broadcast(FLOATS, floor);");
    eachCell(
        "c{r}_{v}.blend(low, c{r}_{v}.compare(VectorOperators.LT, low)).intoArray(c, "
            + row
            + " + {v} * LANES);");
  }

  private void eachRow(String template) {
    for (int r = 0; r < rows; r++) {
      add(template, r, 0);
    }
  }

  private void eachCell(String template) {
    for (int r = 0; r < rows; r++) {
      for (int v = 0; v < vectors; v++) {
        add(template, r, v);
      }
    }
  }

  private void add(String template, int row, int vector) {
    lines.add(template.replace("{r}", "" + row).replace("{v}", "" + vector));
  }

  private String method(String kind) {
    return "  static void %s%sx%s(%s) {\n    %s\n  }\n"
        .formatted(kind, rows, vectors, parameters(kind), String.join("\n    ", lines));
  }
}
