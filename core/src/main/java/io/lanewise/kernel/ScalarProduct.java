package io.lanewise.kernel;

import static io.lanewise.kernel.ScalarKernels.fma;

import org.jspecify.annotations.Nullable;

/** C ← C + A·B in plain loops. A[r][k] is {@code a[aAt + r * rowStep + k * depthStep]}. */
final class ScalarProduct {
  /** Wide, because the JIT's vector loops have a high fixed cost. */
  static final int PANEL_WIDTH = 256;

  private static final int BLOCK_ROWS = 32;
  private static final int LEAST_ROWS = 4;
  private static final int LEAST_WIDTH = 48;

  /** Rows of C, then four rows of B; made on first use. */
  private float[][] lines = {};

  void add(
      float[] a,
      int aAt,
      int rowStep,
      int depthStep,
      int rows,
      int depth,
      float[] b,
      int bAt,
      int bStride,
      int width,
      float[] c,
      int cAt,
      int cStride) {
    boolean lined = rows >= LEAST_ROWS && width >= LEAST_WIDTH;
    int step = lined ? BLOCK_ROWS : 4;
    for (int row = 0; row < rows; row += step) {
      int from = aAt + row * rowStep;
      int count = Math.min(step, rows - row);
      int to = cAt + row * cStride;
      if (lined) {
        addInLines(
            a, from, rowStep, depthStep, count, depth, b, bAt, bStride, width, c, to, cStride);
      } else {
        addInRegisters(
            a, from, rowStep, depthStep, count, depth, b, bAt, bStride, width, c, to, cStride);
      }
    }
  }

  /** One row, over the listed values of A, or all of them. */
  static void addListed(
      float[] a,
      int aAt,
      int @Nullable [] list,
      int count,
      float[] b,
      int bAt,
      int bStride,
      int width,
      float[] c,
      int cAt) {
    int i = 0;
    for (; i + 4 <= count; i += 4) {
      float x0 = a[aAt + index(list, i)];
      float x1 = a[aAt + index(list, i + 1)];
      float x2 = a[aAt + index(list, i + 2)];
      float x3 = a[aAt + index(list, i + 3)];
      int b0 = bAt + index(list, i) * bStride;
      int b1 = bAt + index(list, i + 1) * bStride;
      int b2 = bAt + index(list, i + 2) * bStride;
      int b3 = bAt + index(list, i + 3) * bStride;
      for (int j = 0; j < width; j++) {
        float sum = fma(x1, b[b1 + j], fma(x0, b[b0 + j], c[cAt + j]));
        c[cAt + j] = fma(x3, b[b3 + j], fma(x2, b[b2 + j], sum));
      }
    }
    for (; i < count; i++) {
      float x = a[aAt + index(list, i)];
      int row = bAt + index(list, i) * bStride;
      for (int j = 0; j < width; j++) {
        c[cAt + j] = fma(x, b[row + j], c[cAt + j]);
      }
    }
  }

  private static int index(int @Nullable [] list, int i) {
    return list == null ? i : list[i];
  }

  /** The JIT vectorises a loop only if all its arrays share one index, so rows are copied out. */
  private void addInLines(
      float[] a,
      int aAt,
      int rowStep,
      int depthStep,
      int rows,
      int depth,
      float[] b,
      int bAt,
      int bStride,
      int width,
      float[] c,
      int cAt,
      int cStride) {
    if (lines.length == 0) {
      lines = new float[BLOCK_ROWS + 4][PANEL_WIDTH];
    }
    for (int row = 0; row < rows; row++) {
      System.arraycopy(c, cAt + row * cStride, lines[row], 0, width);
    }
    for (int k = 0; k < depth; k += 4) {
      int left = depth - k;
      for (int i = 0; i < 4; i++) {
        int from = bAt + Math.min(k + i, depth - 1) * bStride;
        System.arraycopy(b, from, lines[BLOCK_ROWS + i], 0, width);
      }
      for (int row = 0; row < rows; row++) {
        int at = aAt + row * rowStep + k * depthStep;
        float x1 = left > 1 ? a[at + depthStep] : 0;
        float x2 = left > 2 ? a[at + 2 * depthStep] : 0;
        float x3 = left > 3 ? a[at + 3 * depthStep] : 0;
        addFour(lines[row], a[at], x1, x2, x3, width);
      }
    }
    for (int row = 0; row < rows; row++) {
      System.arraycopy(lines[row], 0, c, cAt + row * cStride, width);
    }
  }

  private void addFour(float[] sums, float x0, float x1, float x2, float x3, int width) {
    float[] b0 = lines[BLOCK_ROWS];
    float[] b1 = lines[BLOCK_ROWS + 1];
    float[] b2 = lines[BLOCK_ROWS + 2];
    float[] b3 = lines[BLOCK_ROWS + 3];
    for (int j = 0; j < width; j++) {
      sums[j] = fma(x3, b3[j], fma(x2, b2[j], fma(x1, b1[j], fma(x0, b0[j], sums[j]))));
    }
  }

  /** Four rows by two columns: eight chains. Missing rows and columns repeat the last. */
  private static void addInRegisters(
      float[] a,
      int aAt,
      int rowStep,
      int depthStep,
      int rows,
      int depth,
      float[] b,
      int bAt,
      int bStride,
      int width,
      float[] c,
      int cAt,
      int cStride) {
    int r1 = Math.min(1, rows - 1);
    int r2 = Math.min(2, rows - 1);
    int r3 = Math.min(3, rows - 1);
    for (int j = 0; j < width; j += 2) {
      int next = Math.min(1, width - 1 - j);
      int o0 = cAt + j;
      int o1 = o0 + r1 * cStride;
      int o2 = o0 + r2 * cStride;
      int o3 = o0 + r3 * cStride;
      float left0 = c[o0];
      float left1 = c[o1];
      float left2 = c[o2];
      float left3 = c[o3];
      float right0 = c[o0 + next];
      float right1 = c[o1 + next];
      float right2 = c[o2 + next];
      float right3 = c[o3 + next];
      for (int k = 0; k < depth; k++) {
        int at = aAt + k * depthStep;
        float left = b[bAt + k * bStride + j];
        float right = b[bAt + k * bStride + j + 1];
        float x0 = a[at];
        float x1 = a[at + r1 * rowStep];
        float x2 = a[at + r2 * rowStep];
        float x3 = a[at + r3 * rowStep];
        left0 = fma(x0, left, left0);
        left1 = fma(x1, left, left1);
        left2 = fma(x2, left, left2);
        left3 = fma(x3, left, left3);
        right0 = fma(x0, right, right0);
        right1 = fma(x1, right, right1);
        right2 = fma(x2, right, right2);
        right3 = fma(x3, right, right3);
      }
      c[o0 + next] = right0;
      c[o1 + next] = right1;
      c[o2 + next] = right2;
      c[o3 + next] = right3;
      c[o0] = left0;
      c[o1] = left1;
      c[o2] = left2;
      c[o3] = left3;
    }
  }
}
