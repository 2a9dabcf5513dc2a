package io.lanewise.kernel;

import static io.lanewise.kernel.Species.FLOATS;
import static io.lanewise.kernel.Species.INTS;
import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.MANY_REGISTERS;
import static io.lanewise.kernel.Species.PANEL_VECTORS;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The vector back end: it covers each product with the tiles that fit the registers. */
final class VectorKernels extends VectorFormulas implements Kernels {
  /** The most vectors that a tile of several rows can hold abreast. */
  private static final int TILE_VECTORS = MANY_REGISTERS ? 4 : 2;

  /** It has no scratch, so threads share it. */
  static final Kernels INSTANCE = new VectorKernels();

  private VectorKernels() {}

  @Override
  public int lanes() {
    return LANES;
  }

  @Override
  public int panelWidth() {
    return PANEL_VECTORS * LANES;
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
    // From the right, so that the first columns mend the junk of the last.
    for (int end = vectors(width); end > 0; end -= TILE_VECTORS) {
      int vectors = Math.min(end, TILE_VECTORS);
      int column = (end - vectors) * LANES;
      int row =
          startStride != 0
              ? 0
              : Tiles.strip(
                  vectors,
                  a,
                  aAt,
                  aStride,
                  rows,
                  depth,
                  b,
                  bAt + column,
                  width,
                  start,
                  startAt + column,
                  floor,
                  c,
                  cAt + column,
                  cStride);
      while (row < rows) {
        row +=
            Tiles.plain(
                vectors,
                rows - row,
                a,
                aAt + row * aStride,
                aStride,
                rows - row - 1,
                depth,
                b,
                bAt + column,
                width,
                start,
                startAt + row * startStride + column,
                startStride,
                floor,
                c,
                cAt + row * cStride + column,
                cStride);
      }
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
    for (int end = vectors(width); end > 0; end -= TILE_VECTORS) {
      int vectors = Math.min(end, TILE_VECTORS);
      int column = (end - vectors) * LANES;
      Tiles.transposed(
          vectors, a, aAt, aStride, rows, depth, b, bAt + column, bStride, c, column, width);
    }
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
    int tall = MANY_REGISTERS ? (rows + 3) & -8 : 0;
    if (tall > 0) {
      Tiles.across(8, a, aAt, rows, tall, depth, b, bAt, biasAt, floor, c, cAt);
    }
    if (tall < rows) {
      Tiles.across(
          4,
          a,
          aAt + tall,
          rows,
          rows - tall,
          depth,
          b,
          bAt,
          biasAt + tall,
          floor,
          c,
          cAt + tall * 2 * LANES);
    }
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
      int width,
      float[] start,
      int startAt,
      float floor,
      float[] c,
      int cAt) {
    for (int done = 0, vectors = vectors(width); done < vectors; ) {
      int column = done * LANES;
      done +=
          Tiles.listed(
              vectors - done,
              a,
              aAt,
              list,
              count,
              b,
              bAt + done / PANEL_VECTORS * panelStride,
              bStride,
              panelStride,
              start,
              startAt + column,
              floor,
              c,
              cAt + column);
    }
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
    FloatVector step = FloatVector.broadcast(FLOATS, -rate);
    // Pairs of vectors keep the inner loop long; a lone last vector is stored twice.
    for (int left = 0; left < width; left += 2 * LANES) {
      int right = Math.min(left + LANES, width - LANES);
      FloatVector d0 = FloatVector.fromArray(FLOATS, d, dAt + left);
      FloatVector d1 = FloatVector.fromArray(FLOATS, d, dAt + right);
      for (int i = 0; i < count; i++) {
        int k = list[i];
        int row = bAt + k * width;
        FloatVector x = FloatVector.broadcast(FLOATS, a[k]);
        FloatVector b0 = FloatVector.fromArray(FLOATS, b, row + left);
        FloatVector b1 = FloatVector.fromArray(FLOATS, b, row + right);
        x.mul(d0).fma(step, b0).intoArray(b, row + left);
        x.mul(d1).fma(step, b1).intoArray(b, row + right);
      }
    }
  }

  @Override
  public int listNonZeros(float[] a, int aAt, int count, int[] list) {
    return VectorScan.listNonZeros(a, aAt, count, list);
  }

  @Override
  public void transpose(
      float[] a, int aAt, int aStride, int rows, int columns, float[] c, int cAt, int cStride) {
    // A ragged side ends with a square that overlaps the one before.
    for (int i = 0; i < rows; i += LANES) {
      int row = Math.max(0, Math.min(i, rows - LANES));
      for (int j = 0; j < columns; j += LANES) {
        int column = Math.max(0, Math.min(j, columns - LANES));
        int from = aAt + row * aStride + column;
        int to = cAt + column * cStride + row;
        if (LANES == 16) {
          Tiles.square16(a, from, aStride, c, to, cStride);
        } else if (LANES == 8) {
          Tiles.square8(a, from, aStride, c, to, cStride);
        } else {
          Tiles.square4(a, from, aStride, c, to, cStride);
        }
      }
    }
  }

  @Override
  public float largestMagnitude(float[] a, int count) {
    // Magnitudes order as their bits do, with NaN on top; an integer max is one instruction.
    IntVector magnitude = IntVector.broadcast(INTS, Integer.MAX_VALUE);
    IntVector top = IntVector.zero(INTS);
    int i = 0;
    for (; i < count - LANES; i += LANES) {
      top = top.max(FloatVector.fromArray(FLOATS, a, i).reinterpretAsInts().and(magnitude));
    }
    IntVector wanted = IntVector.fromArray(INTS, Species.FIRST_LANES, LANES - (count - i));
    top =
        top.max(FloatVector.fromArray(FLOATS, a, i).reinterpretAsInts().and(magnitude).and(wanted));
    return Float.intBitsToFloat(top.reduceLanes(VectorOperators.MAX));
  }

  @Override
  public void addSquares(float[] a, int aAt, int rows, int width, float[] sums, int sumsAt) {
    for (int column = 0; column < width; column += LANES) {
      FloatVector sum = FloatVector.fromArray(FLOATS, sums, sumsAt + column);
      for (int row = 0; row < rows; row++) {
        FloatVector x = FloatVector.fromArray(FLOATS, a, aAt + row * width + column);
        sum = x.fma(x, sum);
      }
      sum.intoArray(sums, sumsAt + column);
    }
  }

  @Override
  public void spread(float[] values, int rows, int width, float[] out) {
    // One flat loop: C2 gives a nested one set-up code that costs more than a narrow row.
    for (int row = 0, column = 0; row < rows; ) {
      FloatVector.broadcast(FLOATS, values[row]).intoArray(out, row * width + column);
      column += LANES;
      if (column >= width) {
        column = 0;
        row++;
      }
    }
  }

  private static int vectors(int width) {
    return (width + LANES - 1) / LANES;
  }
}
