package io.lanewise.generator;

/**
 * Transposes lanes × lanes values in registers. Round b swaps bit b of the row with bit b of the
 * lane, by one shuffle for each pair of rows: AVX2 has no shuffle of two vectors.
 */
final class Square {
  private static final String BY_SHUFFLE =
      """
          swapped = v%2$s.blend(v%1$s, high%3$s).rearrange(FLIP_BIT_%3$s);
          v%1$s = v%1$s.blend(swapped, high%3$s);
          v%2$s = swapped.blend(v%2$s, high%3$s);
      """;

  /** For neighbouring lanes. With AVX2, two shifts take less time than a shuffle. */
  private static final String BY_SHIFTS =
      """
          swapped = v%2$s.reinterpretAsLongs().lanewise(VectorOperators.LSHL, 32).reinterpretAsFloats();
          v%2$s = v%1$s.reinterpretAsLongs().lanewise(VectorOperators.LSHR, 32).reinterpretAsFloats().blend(v%2$s, high0);
          v%1$s = v%1$s.blend(swapped, high0);
      """;

  private Square() {}

  static String method(int lanes) {
    return """
      static void square%s(float[] a, int aAt, int aStride, float[] c, int cAt, int cStride) {
        %s
    %s%s  }
    """
        .formatted(
            lanes,
            Generator.outOfLine("aStride"),
            masks(lanes),
            body(lanes, "cStride", BY_SHUFFLE));
  }

  /** Squares of eight side by side, into rows a panel apart. That saves a third of the time. */
  static String strip() {
    return """
      static void strip8(float[] a, int aAt, int aStride, int columns, float[] c, int cAt) {
    %s    for (int end = aAt + columns; %s; aAt += LANES, cAt += LANES * PANEL) {
    %s    }
      }
    """
        .formatted(
            masks(8), Generator.uncounted("aAt", "end"), body(8, "PANEL", BY_SHIFTS).indent(2));
  }

  private static String masks(int lanes) {
    StringBuilder masks = new StringBuilder();
    for (int bit = 0; 1 << bit < lanes; bit++) {
      masks.append(
          "    VectorMask<Float> high%1$s = FloatVector.fromArray(FLOATS, LANE_HAS_BIT, %1$s * LANES).compare(VectorOperators.NE, 0f);\n"
              .formatted(bit));
    }
    return masks.toString();
  }

  private static String body(int lanes, String cStride, String firstRound) {
    StringBuilder body = new StringBuilder();
    for (int row = 0; row < lanes; row++) {
      body.append(
          "    FloatVector v%1$s = FloatVector.fromArray(FLOATS, a, aAt + %1$s * aStride);\n"
              .formatted(row));
    }
    body.append("    FloatVector swapped;\n");
    for (int bit = 0; 1 << bit < lanes; bit++) {
      for (int row = 0; row < lanes; row++) {
        if ((row >> bit & 1) == 0) {
          body.append((bit == 0 ? firstRound : BY_SHUFFLE).formatted(row, row + (1 << bit), bit));
        }
      }
    }
    for (int row = 0; row < lanes; row++) {
      body.append("    v%1$s.intoArray(c, cAt + %1$s * %2$s);\n".formatted(row, cStride));
    }
    return body.toString();
  }
}
