package io.lanewise.generator;

/**
 * Transposes lanes × lanes values in registers. Round b swaps bit b of the row with bit b of the
 * lane, by one shuffle for each pair of rows: AVX2 has no shuffle of two vectors.
 */
final class Square {
  private Square() {}

  static String method(int lanes) {
    StringBuilder body = new StringBuilder("    " + Generator.outOfLine("aStride") + "\n");
    for (int row = 0; row < lanes; row++) {
      body.append(
          "    FloatVector v%1$s = FloatVector.fromArray(FLOATS, a, aAt + %1$s * aStride);\n"
              .formatted(row));
    }
    body.append("    VectorMask<Float> high;\n    FloatVector swapped;\n");
    for (int bit = 0; 1 << bit < lanes; bit++) {
      body.append(
          "    high = FloatVector.fromArray(FLOATS, LANE_HAS_BIT, %s * LANES).compare(VectorOperators.NE, 0f);\n"
              .formatted(bit));
      for (int row = 0; row < lanes; row++) {
        if ((row >> bit & 1) == 0) {
          body.append(
              """
                  swapped = v%2$s.blend(v%1$s, high).rearrange(FLIP_BIT_%3$s);
                  v%1$s = v%1$s.blend(swapped, high);
                  v%2$s = swapped.blend(v%2$s, high);
              """
                  .formatted(row, row + (1 << bit), bit));
        }
      }
    }
    for (int row = 0; row < lanes; row++) {
      body.append("    v%1$s.intoArray(c, cAt + %1$s * cStride);\n".formatted(row));
    }
    return "  static void square%s(float[] a, int aAt, int aStride, float[] c, int cAt, int cStride) {\n%s  }\n"
        .formatted(lanes, body);
  }
}
