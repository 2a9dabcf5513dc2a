package io.lanewise.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A block of the product C = A·B that stays in registers: {@code rows} values of A are broadcast
 * against {@code vectors} vectors of B. It needs rows × vectors + vectors + 1 registers.
 */
final class Tile {
  enum Kind {
    /** Starts from a bias, and has the least set-up. */
    WHOLE(
        "float[] start, int startAt, float floor, float[] c, int cAt, int cStride, int depth,"
            + " float[] a, int aAt, int aStride, float[] b, int bAt, int bStride"),
    /** A full panel together with the next, which may be narrow. */
    JOINED("Weights w, int column, float[] a, int aAt, float floor, float[] c, int cAt"),
    /** Any start; rows after {@code last} repeat that one. */
    PART("int last, int startStride, " + WHOLE.parameters),
    /** Any start; the rows of A are a constant distance apart. */
    STAGED(
        "int startStride, float[] start, int startAt, float floor, float[] c, int cAt, int cStride,"
            + " int depth, float[] a, int aAt, float[] b, int bAt"),
    /** As whole, where the rows of B are as wide as the tile. */
    DIRECT(WHOLE.parameters.replace(", int bStride", "")),
    /** A is stored transposed, so the values to broadcast are neighbours. */
    TRANSPOSED(
        "float[] a, int aAt, int aStride, int rows, int depth, float[] b, int bAt, int bStride,"
            + " float[] c, int cAt, int cStride"),
    /** As transposed, where the rows of B are a panel apart. */
    PACKED(TRANSPOSED.parameters.replace(" int bAt, int bStride,", "")),
    /** As transposed, where A is weights, each row has a bias, and B and C are a panel wide. */
    ACROSS(
        "float[] a, int aAt, int aStride, int rows, int depth, float[] b, int bAt, int biasAt,"
            + " float floor, float[] c, int cAt"),
    /** As across, where the rows of A are a panel apart. */
    FULL(ACROSS.parameters.replace(" int aStride, int rows,", "")),
    /** One row, over the listed values of A alone and several panels; the last may be narrow. */
    LISTED(
        "float[] a, int aAt, int[] list, int count, float[] b, int bAt, int bStride,"
            + " int panelStride, int lastStride, float[] start, int startAt, float floor,"
            + " float[] c, int cAt"),
    /** One row, over all of A. It has few arguments, because a small layer's call is short. */
    ROW("Weights w, int column, float[] a, int aAt, float floor, float[] c"),
    /** One row, over the values of A whose bits are set; the rows of B are as wide as the tile. */
    MARKED("float[] own, int aAt, long marks, int bAt, int startAt, int cAt");

    final String parameters;

    Kind(String parameters) {
      this.parameters = parameters;
    }

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The steps in a turn of an unrolled tile's main loop, and of the loop for what is left. */
  private static final int[] TURNS = {8, 1};

  private final int rows;
  private final int vectors;
  private final List<String> lines = new ArrayList<>();
  private int indent = 2;

  private Tile(int rows, int vectors) {
    this.rows = rows;
    this.vectors = vectors;
  }

  static String method(Kind kind, int rows, int vectors) {
    Tile tile = new Tile(rows, vectors);
    switch (kind) {
      case WHOLE -> tile.whole();
      case JOINED -> tile.joined();
      case PART -> tile.part();
      case STAGED -> tile.staged();
      case DIRECT -> tile.direct();
      case TRANSPOSED -> tile.transposed(false);
      case PACKED -> tile.transposed(true);
      case ACROSS -> tile.across();
      case FULL -> tile.full();
      case LISTED -> tile.listed();
      case ROW -> tile.row();
      case MARKED -> tile.marked();
    }
    return "  static void %s%sx%s(%s) {\n%s\n  }\n"
        .formatted(kind.label(), rows, vectors, kind.parameters, String.join("\n", tile.lines));
  }

  private void part() {
    add("int a{r} = {r} == 0 ? 0 : Math.min({r}, last) * aStride;");
    add("int s{r} = startAt + Math.min({r}, last) * startStride;");
    add("FloatVector c{r}_{v} = FloatVector.fromArray(FLOATS, start, s{r} + {v} * LANES);");
    alongRows("a{r}");
    add("int o{r} = cAt + Math.min({r}, last) * cStride;");
    storeFloored("o{r}");
  }

  private void whole() {
    startFromBias();
    alongRows("{r} * aStride");
    add("int o{r} = cAt + {r} * cStride;");
    storeFloored("o{r}");
  }

  private void staged() {
    startFromRows();
    loopAtConstantStrides("1", "StagedProduct.STRIDE");
    add("int o{r} = cAt + {r} * cStride;");
    storeFloored("o{r}");
  }

  /**
   * Each row has an index of its own. A mask shows C2 that it is not negative; otherwise it keeps a
   * second, long form of each, and runs out of registers.
   */
  private void direct() {
    startFromBias();
    add("int p = bAt;");
    for (int steps : TURNS) {
      add(
          steps == 1
              ? "a{r} += %s;".formatted(TURNS[0] - 1)
              : "int a{r} = aAt + {r} * aStride - %s;".formatted(steps));
      overPanel(steps, "");
      add("a{r} = (a{r} + %s) & Integer.MAX_VALUE;".formatted(steps));
      turn(steps, "a{r} + {k}");
    }
    add("int o{r} = cAt + {r} * cStride;");
    storeFloored("o{r}");
  }

  private void startFromRows() {
    add("int s{r} = startAt + {r} * startStride;");
    add("FloatVector c{r}_{v} = FloatVector.fromArray(FLOATS, start, s{r} + {v} * LANES);");
  }

  private void joined() {
    add("float[] b = w.values, start = b;");
    add("int depth = w.inputs, startAt = column, bAt = w.panelAt(column);");
    add("int tail = Math.min(PANEL, w.outputs - column - PANEL);");
    add("int a{r} = aAt + {r} * depth;");
    startFromBias();
    add("for (int k = 0, q = bAt + depth * PANEL; k < depth; k++, q += tail) {");
    add("int p = bAt + k * PANEL;");
    step("({v} < 2 ? p : q) + {v} % 2 * LANES", "a{r} + k");
    add("}");
    add("int o{r} = cAt + {r} * w.outputs;");
    storeFloored("o{r}");
  }

  private void startFromBias() {
    add("FloatVector s{v} = FloatVector.fromArray(FLOATS, start, startAt + {v} * LANES);");
    add("FloatVector c{r}_{v} = s{v};");
  }

  /**
   * C2 spills integers to vector registers, from which they return only after the FMAs before them.
   * That costs a fifth of the speed. It spills none if the loop counts along the first row and the
   * operands are the last parameters; {@code -XX:-UseFPUForSpilling} shows any such loss.
   */
  private void alongRows(String rowOffset) {
    add("for (int k = aAt, end = aAt + depth, p = bAt; k < end; k++, p += bStride) {");
    step("p + {v} * LANES", "k + " + rowOffset);
    add("}");
  }

  private void transposed(boolean packed) {
    overRows();
    add("FloatVector c{r}_{v} = FloatVector.zero(FLOATS);");
    if (packed) {
      loopInPairs("{k} * PANEL + {v} * LANES", "aAt + row + {k} * aStride + {r}", true);
    } else {
      loop("int p = bAt + k * bStride, q = aAt + row + k * aStride;", "q + {r}");
    }
    add("int o{r} = cAt + (row + {r}) * cStride;");
    add("c{r}_{v}.intoArray(c, o{r} + {v} * LANES);");
    add("}");
  }

  private void across() {
    add(Generator.outOfLine("rows"));
    overRows();
    startFromRowBias("biasAt + row");
    loopInPairs("bAt + {k} * PANEL + {v} * LANES", "aAt + row + {k} * aStride + {r}", false);
    add("int o = cAt + row * PANEL;");
    storeFloored("o + {r} * PANEL");
    add("}");
  }

  private void full() {
    startFromRowBias("biasAt");
    loopAtConstantStrides("PANEL", "1");
    storeFloored("cAt + {r} * PANEL");
  }

  private void startFromRowBias(String first) {
    add("FloatVector s{r} = FloatVector.broadcast(FLOATS, a[" + first + " + {r}]);");
    add("FloatVector c{r}_{v} = s{r};");
  }

  private void overRows() {
    add("for (int row = 0; %s; row += %s) {".formatted(Generator.uncounted("row", "rows"), rows));
  }

  private void listed() {
    add(Generator.outOfLine("count"));
    add("FloatVector c0_{v} = FloatVector.fromArray(FLOATS, start, startAt + {v} * LANES);");
    add("for (int i = 0; i < count; i++) {");
    add("int k = list[i];");
    for (int panel = 0; panel <= lastPanel(); panel++) {
      String stride = panel < lastPanel() ? "bStride" : "lastStride";
      add("int p%1$s = bAt + %1$s * panelStride + k * %2$s;".formatted(panel, stride));
    }
    add("FloatVector x = FloatVector.broadcast(FLOATS, a[aAt + k]);");
    stepOverPanels();
    add("}");
    storeFloored("cAt");
  }

  private void row() {
    add(Generator.outOfLine("aAt"));
    add("float[] b = w.values;");
    add("int count = w.inputs, bAt = w.panelAt(column), panelStride = count * PANEL;");
    add(
        "int lastStride = Math.min(PANEL, w.outputs - column - %s * PANEL);"
            .formatted(lastPanel()));
    add("FloatVector c0_{v} = FloatVector.fromArray(FLOATS, b, column + {v} * LANES);");
    add(
        "for (int k = 0, p%1$s = bAt + %1$s * panelStride; k < count; k++, p%1$s += lastStride) {"
            .formatted(lastPanel()));
    for (int panel = 0; panel < lastPanel(); panel++) {
      add("int p%1$s = bAt + %1$s * panelStride + k * PANEL;".formatted(panel));
    }
    if (vectors == 3 || vectors == 4) {
      // These wait on their vector loads, of which a broadcast from memory is one.
      // An operation that changes nothing sends the value through an integer register instead.
      add("int bits = Float.floatToRawIntBits(a[aAt + k]) ^ (aAt >>> 31);");
      add("FloatVector x = IntVector.broadcast(INTS, bits).reinterpretAsFloats();");
    } else {
      add("FloatVector x = FloatVector.broadcast(FLOATS, a[aAt + k]);");
    }
    stepOverPanels();
    add("}");
    storeFloored("column");
  }

  private int lastPanel() {
    return (vectors - 1) / 2;
  }

  private void stepOverPanels() {
    for (int v = 0; v < vectors; v++) {
      add(
          "c0_%1$s = x.fma(FloatVector.fromArray(FLOATS, b, p%2$s + %3$s * LANES), c0_%1$s);"
              .formatted(v, v / 2, v % 2));
    }
  }

  /** The loop is counted, since any other polls for a safepoint on each turn, with two loads. */
  private void marked() {
    add(Generator.outOfLine("aAt"));
    add("FloatVector c0_{v} = FloatVector.fromArray(FLOATS, own, startAt + {v} * LANES);");
    add("for (int left = Long.bitCount(marks); left > 0; left--) {");
    add("int k = Long.numberOfTrailingZeros(marks), p = bAt + k * (" + vectors + " * LANES);");
    add("marks &= marks - 1;");
    add("FloatVector x = FloatVector.broadcast(FLOATS, own[aAt + k]);");
    add("c0_{v} = x.fma(FloatVector.fromArray(FLOATS, own, p + {v} * LANES), c0_{v});");
    add("}");
    add("c0_{v}.intoArray(own, cAt + {v} * LANES);");
  }

  private void loop(String positions, String inA) {
    add("for (int k = 0; k < depth; k++) {");
    add(positions);
    step("p + {v} * LANES", inA);
    add("}");
  }

  /**
   * Two steps a turn share the arithmetic on positions, and make the last turn easier to predict.
   */
  private void loopInPairs(String inB, String inA, boolean fenced) {
    add("if ((depth & 1) != 0) {");
    step(inB.replace("{k}", "0"), inA.replace("{k}", "0"));
    add("}");
    add("for (int k = depth & 1; k < depth; k += 2) {");
    step(inB.replace("{k}", "k"), inA.replace("{k}", "k"), fenced ? rows : 0);
    step(inB.replace("{k}", "(k + 1)"), inA.replace("{k}", "(k + 1)"), fenced ? rows - 1 : 0);
    add("}");
  }

  private void loopAtConstantStrides(String stepInA, String rowInA) {
    add("int p = bAt, q = aAt;");
    for (int steps : TURNS) {
      overPanel(steps, ", q += %s * %s".formatted(steps, stepInA));
      turn(steps, "q + {k} * %s + {r} * %s".formatted(stepInA, rowInA));
    }
  }

  /**
   * In a loop that is not counted, C2 checks only the first and last index of a turn. Before a
   * counted one it would check each, which costs as much as a shallow tile.
   */
  private void overPanel(int steps, String alsoEachTurn) {
    add(
        "for (int end = bAt + (depth & -%1$s) * %4$s; %2$s; p += %1$s * %4$s%3$s) {"
            .formatted(steps, Generator.uncounted("p", "end"), alsoEachTurn, width()));
  }

  private String width() {
    return vectors == 2 ? "PANEL" : "(" + vectors + " * LANES)";
  }

  private void turn(int steps, String inA) {
    for (int k = 0; k < steps; k++) {
      step(
          "p + %s * %s + {v} * LANES".formatted(k, width()),
          inA.replace("{k}", "" + k),
          k < steps - 1 ? rows : rows - 1);
    }
    add("}");
  }

  private void step(String inB, String inA) {
    step(inB, inA, 0);
  }

  /**
   * C2 moves broadcasts ahead of the FMAs before them, and with 16 registers it then spills sums. A
   * fence after each of the first {@code fenced} rows stops that, and on x86 it is no instruction.
   */
  private void step(String inB, String inA, int fenced) {
    add("{");
    add("FloatVector b{v} = FloatVector.fromArray(FLOATS, b, " + inB + ");");
    for (int r = 0; r < rows; r++) {
      // One line a row keeps the jar's table of line numbers short.
      StringBuilder line =
          new StringBuilder("FloatVector x{r} = FloatVector.broadcast(FLOATS, a[" + inA + "]);");
      for (int v = 0; v < vectors; v++) {
        line.append(" c{r}_%1$s = x{r}.fma(b%1$s, c{r}_%1$s);".formatted(v));
      }
      line.append(r < fenced ? " VarHandle.acquireFence();" : "");
      add(line.toString().replace("{r}", "" + r));
    }
    add("}");
  }

  private void storeFloored(String row) {
    add("if (floor != Products.NO_FLOOR) {");
    // C2 repeats a bare broadcast at each use; the result of an addition stays in a register.
    add("FloatVector low = FloatVector.broadcast(FLOATS, floor).add(FloatVector.zero(FLOATS));");
    add("c{r}_{v} = c{r}_{v}.blend(low, c{r}_{v}.compare(VectorOperators.LT, low));");
    add("}");
    add("c{r}_{v}.intoArray(c, " + row + " + {v} * LANES);");
  }

  /** Adds a line for each row if it has {r}, and for each vector if it has {v}. */
  private void add(String template) {
    indent -= template.startsWith("}") ? 1 : 0;
    for (int r = 0; r < (template.contains("{r}") ? rows : 1); r++) {
      for (int v = 0; v < (template.contains("{v}") ? vectors : 1); v++) {
        lines.add("  ".repeat(indent) + template.replace("{r}", "" + r).replace("{v}", "" + v));
      }
    }
    indent += template.endsWith("{") ? 1 : 0;
  }
}
