package io.lanewise.kernel;

import java.util.Arrays;

/** The scalar back end: plain Java, both the fallback and the benchmarks' reference. */
final class ScalarKernels extends ScalarFormulas implements Kernels {
  private final ScalarProduct product = new ScalarProduct();

  /** Without hardware support, {@link Math#fma} falls back on BigDecimal. */
  static float fma(float a, float b, float c) {
    return Selection.FMA ? Math.fma(a, b, c) : a * b + c;
  }

  static float pick(boolean condition, float yes, float no) {
    int yesBits = Float.floatToRawIntBits(yes);
    int noBits = Float.floatToRawIntBits(no);
    return Float.intBitsToFloat(condition ? yesBits : noBits);
  }

  @Override
  public int lanes() {
    return 1;
  }

  @Override
  public int panelWidth() {
    return ScalarProduct.PANEL_WIDTH;
  }

  @Override
  public void multiply(
      float[] a,
      int aAt,
      int aStride,
      int rows,
      int depth,
      float[] b,
      int bAt,
      int width,
      float[] start,
      int startAt,
      int startStride,
      float floor,
      float[] c,
      int cAt,
      int cStride) {
    for (int row = 0; row < rows; row++) {
      System.arraycopy(start, startAt + row * startStride, c, cAt + row * cStride, width);
    }
    product.add(a, aAt, aStride, 1, rows, depth, b, bAt, width, width, c, cAt, cStride);
    for (int row = 0; row < rows; row++) {
      raise(c, cAt + row * cStride, width, floor);
    }
  }

  @Override
  public void multiplyTransposed(
      float[] a,
      int aAt,
      int aStride,
      int rows,
      int depth,
      float[] b,
      int bAt,
      int bStride,
      int width,
      float[] c) {
    Arrays.fill(c, 0, rows * width, 0f);
    product.add(a, aAt, 1, aStride, rows, depth, b, bAt, bStride, width, c, 0, width);
  }

  @Override
  public void multiplyAcross(
      float[] a,
      int aAt,
      int rows,
      int depth,
      int biasAt,
      float[] b,
      int bAt,
      float floor,
      float[] c,
      int cAt) {
    for (int i = 0; i < 2 * rows; i++) {
      c[cAt + i] = a[biasAt + i / 2];
    }
    product.add(a, aAt, 1, rows, rows, depth, b, bAt, 2, 2, c, cAt, 2);
    raise(c, cAt, 2 * rows, floor);
  }

  @Override
  public void multiplyRow(Weights w, float[] a, int aAt, float floor, float[] c) {
    System.arraycopy(w.values, 0, c, 0, w.outputs);
    for (int column = 0; column < w.outputs; column += w.panelWidth) {
      int width = w.widthAt(column);
      ScalarProduct.addListed(
          a, aAt, null, w.inputs, w.values, w.panelAt(column), width, width, c, column);
    }
    raise(c, 0, w.outputs, floor);
  }

  @Override
  public void multiplyListed(
      float[] a,
      int aAt,
      int[] list,
      int count,
      float[] b,
      int bAt,
      int bStride,
      int panelStride,
      int lastStride,
      int width,
      float[] start,
      int startAt,
      float floor,
      float[] c,
      int cAt) {
    System.arraycopy(start, startAt, c, cAt, width);
    for (int column = 0, panel = bAt;
        column < width;
        column += panelWidth(), panel += panelStride) {
      int columns = Math.min(panelWidth(), width - column);
      int stride = column + columns == width ? lastStride : bStride;
      ScalarProduct.addListed(a, aAt, list, count, b, panel, stride, columns, c, cAt + column);
    }
    raise(c, cAt, width, floor);
  }

  @Override
  public void subtractOuter(
      float[] a,
      int[] list,
      int count,
      float[] d,
      int dAt,
      float rate,
      float[] b,
      int bAt,
      int width) {
    for (int i = 0; i < count; i++) {
      float x = a[list[i]];
      int row = bAt + list[i] * width;
      for (int j = 0; j < width; j++) {
        b[row + j] = fma(x * d[dAt + j], -rate, b[row + j]);
      }
    }
  }

  @Override
  public int listNonZeros(float[] a, int aAt, int count, int[] list) {
    return appendNonZeros(a, aAt, 0, count, list, 0);
  }

  @Override
  public void transpose(
      float[] a, int aAt, int aStride, int rows, int columns, float[] c, int cAt, int cStride) {
    copyTransposed(a, aAt, aStride, rows, columns, c, cAt, cStride);
  }

  @Override
  public float largestMagnitude(float[] a, int count) {
    float top = 0;
    for (int i = 0; i < count; i++) {
      top = Math.max(top, Math.abs(a[i]));
    }
    return top;
  }

  @Override
  public void addSquares(float[] a, int aAt, int rows, int width, float[] sums, int sumsAt) {
    for (int row = 0; row < rows; row++) {
      for (int j = 0; j < width; j++) {
        float x = a[aAt + row * width + j];
        sums[sumsAt + j] = fma(x, x, sums[sumsAt + j]);
      }
    }
  }

  @Override
  public void spread(float[] values, int rows, int width, float[] out) {
    for (int row = 0; row < rows; row++) {
      Arrays.fill(out, row * width, (row + 1) * width, values[row]);
    }
  }

  static int appendNonZeros(float[] a, int aAt, int from, int to, int[] list, int listed) {
    int found = listed;
    for (int k = from; k < to; k++) {
      list[found] = k;
      // Counts without a branch, which would be mispredicted half the time.
      found += -(Float.floatToRawIntBits(a[aAt + k]) & Integer.MAX_VALUE) >>> 31;
    }
    return found;
  }

  static void copyTransposed(
      float[] a, int aAt, int aStride, int rows, int columns, float[] c, int cAt, int cStride) {
    // In strips, so that the lines being written stay in cache.
    for (int first = 0; first < columns; first += 8) {
      int last = Math.min(first + 8, columns);
      for (int row = 0; row < rows; row++) {
        for (int j = first; j < last; j++) {
          c[cAt + j * cStride + row] = a[aAt + row * aStride + j];
        }
      }
    }
  }

  private static void raise(float[] c, int at, int count, float floor) {
    if (floor != Float.NEGATIVE_INFINITY) {
      for (int i = at; i < at + count; i++) {
        c[i] = Math.max(c[i], floor);
      }
    }
  }
}
