package io.lanewise.generator;

/**
 * Transposes lanes × lanes values in registers. Round b swaps bit b of the row with bit b of the
 * lane, by one shuffle for each pair of rows: AVX2 has no shuffle of two vectors.
 */
final class Square {
  private Square() {}

  static String method(int lanes) {
    return """
      static void square%s(float[] a, int aAt, int aStride, float[] c, int cAt, int cStride) {
        %s
    %s%s  }
    """
        .formatted(lanes, Generator.outOfLine("aStride"), masks(lanes), body(lanes, "cStride"));
  }

  /** Squares of eight side by side, into rows a panel apart. That saves a quarter of the time. */
  static String strip() {
    return """
      static void strip8(float[] a, int aAt, int aStride, int columns, float[] c, int cAt) {
    %s    for (int end = aAt + columns; %s; aAt += LANES, cAt += LANES * PANEL) {
    %s    }
      }
    """
        .formatted(masks(8), Generator.uncounted("aAt", "end"), body(8, "PANEL").indent(2));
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

  private static String body(int lanes, String cStride) {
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
          body.append(
              """
                  swapped = v%2$s.blend(v%1$s, high%3$s).rearrange(FLIP_BIT_%3$s);
                  v%1$s = v%1$s.blend(swapped, high%3$s);
                  v%2$s = swapped.blend(v%2$s, high%3$s);
              """
                  .formatted(row, row + (1 << bit), bit));
        }
      }
    }
    for (int row = 0; row < lanes; row++) {
      body.append("    v%1$s.intoArray(c, cAt + %1$s * %2$s);\n".formatted(row, cStride));
    }
    return body.toString();
  }
}
