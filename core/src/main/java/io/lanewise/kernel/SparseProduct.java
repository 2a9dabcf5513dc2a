package io.lanewise.kernel;

import static io.lanewise.kernel.Species.LANES;
import static io.lanewise.kernel.Species.PANEL;

import java.util.Arrays;

/**
 * The product A·B for many rows, without the zeros of A, on the vector back end. It owns scratch:
 * one a thread.
 *
 * <p>Rows have their zeros in different places, so a tile is one row high and loads a vector of B
 * for each FMA. That keeps pace only from the first-level cache, and only if no load straddles two
 * lines. So a piece of B, {@link #DEPTH} rows of a strip of columns, is copied to scratch that
 * follows its {@link Alignment}, and each row of A passes over it, marked by a bit for each value
 * that counts. A and the sums are in the same array, because with more arrays C2 spills registers
 * in the tile.
 */
final class SparseProduct {
  /** The most rows of A that pass over a piece of B. */
  static final int MOST_ROWS = 256;

  private static final int DEPTH = Long.SIZE;

  /** The most columns of A that are kept from one strip to the next. */
  private static final int SPAN = 16 * DEPTH;

  private static final int MOST_WIDTH = Strips.mostWidth(LANES);
  private static final int USUAL_WIDTH = Strips.usualWidth(LANES);

  /** Most of a millisecond, of which probing takes about 0.5%. */
  private static final long WORK_BETWEEN_PROBES = 1 << 27;

  private final float[] own;
  private final Alignment alignment;

  /** A word for each {@link #DEPTH} values of A: those of all rows for one piece, then the next. */
  private final long[] marks;

  // The places in the scratch.
  private int pieceAt;
  private int startAt;
  private int sumsAt;
  private int valuesAt;

  /** The strip's width in whole vectors, which is the stride of the piece and of the sums. */
  private int stride;

  /** For an A of up to so many rows and columns. */
  SparseProduct(int mostRows, int mostDepth) {
    int rows = Math.min(mostRows, MOST_ROWS);
    marks = new long[rows * Products.roundUp(Math.min(mostDepth, SPAN), DEPTH) / DEPTH];
    own = Kernels.buffer((DEPTH + 1L + rows) * MOST_WIDTH + (long) marks.length * DEPTH + LANES);
    alignment = new Alignment(own, WORK_BETWEEN_PROBES);
  }

  /** Probes the alignment now. */
  void realign() {
    alignment.probe();
  }

  /** As {@link Products#forward}, for the first so many outputs: whole panels, or all. */
  void forward(Weights w, int outputs, float[] in, int inAt, int rows, float floor, float[] out) {
    int lastColumn = 0;
    while (lastColumn + Strips.width(LANES, outputs - lastColumn) < outputs) {
      lastColumn += Strips.width(LANES, outputs - lastColumn);
    }
    int most = Products.evenPart(rows, MOST_ROWS);
    for (int row = 0; row < rows; row += most) {
      int count = Math.min(most, rows - row);
      begin(count, (long) w.inputs * w.outputs);
      // The last strip goes first, so that the first mends its junk.
      for (int end = outputs, column = lastColumn;
          end > 0;
          end = column, column = (column - 1) / USUAL_WIDTH * USUAL_WIDTH) {
        sumStrip(w, column, end - column, end < outputs, in, inAt + row * w.inputs, count);
        VectorCopy.raised(
            own, sumsAt, count, stride, floor, out, row * w.outputs + column, w.outputs);
      }
    }
  }

  /** Takes the transpose of a band's inputs as A. */
  void takeInputs(Weights w, Band band, float[] in, int rows) {
    int inputs = band.inputs();
    begin(inputs, (long) rows * w.outputs);
    int step = Products.evenPart(rows, DEPTH);
    for (int row = 0, word = 0; row < rows; row += step, word += inputs) {
      int at = valuesAt + word * DEPTH;
      int from = row * w.inputs + band.firstInput();
      Squares.transpose(in, from, w.inputs, Math.min(step, rows - row), inputs, own, at, DEPTH);
      VectorScan.copyAndMark(own, at, inputs, own, valuesAt, marks, word, 1);
    }
  }

  /** Sums δᵀ·in for a band whose inputs have been taken; {@link #copyGradient} fetches it. */
  void weightGradient(Weights w, Band band, float[] deltas, int rows) {
    stride = Products.roundUp(band.width(), LANES);
    Arrays.fill(own, startAt, startAt + stride, 0f);
    int step = Products.evenPart(rows, DEPTH);
    for (int row = 0, word = 0; row < rows; row += step, word += band.inputs()) {
      int depth = Math.min(step, rows - row);
      for (int j = 0; j < band.width(); j += PANEL) {
        int column = band.column() + j;
        int from = row * w.outputs + column;
        VectorCopy.panel(
            deltas, from, w.outputs, depth, w.widthAt(column), own, pieceAt + j, stride);
      }
      addPiece(band.inputs(), word, depth, row == 0);
    }
  }

  /** Copies a slice of the last {@link #weightGradient} into a {@link Slice#buffer}. */
  void copyGradient(Band band, Slice slice, float[] gradient) {
    int row = slice.firstInput() - band.firstInput();
    int from = sumsAt + row * stride + slice.column() - band.column();
    VectorCopy.panel(own, from, stride, slice.inputs(), slice.width(), gradient, 0, slice.width());
  }

  private void begin(int rows, long multiplicationsEach) {
    pieceAt = alignment.start(rows * multiplicationsEach);
    startAt = pieceAt + DEPTH * MOST_WIDTH;
    sumsAt = startAt + MOST_WIDTH;
    valuesAt = sumsAt + rows * MOST_WIDTH;
  }

  /** The rows are {@code seen} if another strip has just taken them. */
  private void sumStrip(
      Weights w, int column, int width, boolean seen, float[] in, int inAt, int rows) {
    stride = Products.roundUp(width, LANES);
    System.arraycopy(w.values, column, own, startAt, width);
    for (int k = 0; k < w.inputs; k += DEPTH) {
      if (k % SPAN == 0 && (w.inputs > SPAN || !seen)) {
        takeRows(in, inAt + k, w.inputs, rows, Math.min(SPAN, w.inputs - k));
      }
      int depth = Math.min(DEPTH, w.inputs - k);
      for (int j = 0; j < width; j += PANEL) {
        int panel = w.widthAt(column + j);
        int from = w.panelAt(column + j) + k * panel;
        VectorCopy.panel(w.values, from, panel, depth, panel, own, pieceAt + j, stride);
      }
      addPiece(rows, k % SPAN / DEPTH * rows, depth, k == 0);
    }
  }

  /** Copies and marks A, without reading past the end of its array. */
  private void takeRows(float[] a, int aAt, int aStride, int rows, int columns) {
    int words = (columns + DEPTH - 1) / DEPTH;
    for (int row = 0; row < rows; row++) {
      int from = aAt + row * aStride;
      boolean fits = words * DEPTH <= a.length - from;
      if (!fits) {
        System.arraycopy(a, from, own, pieceAt, columns);
      }
      VectorScan.copyAndMark(
          fits ? a : own, fits ? from : pieceAt, words, own, valuesAt, marks, row, rows);
    }
  }

  /** Adds the product with the piece to the sums, which begin from the start if it is the first. */
  private void addPiece(int rows, int firstWord, int depth, boolean first) {
    Tiles.marked(
        1,
        stride / LANES,
        own,
        valuesAt,
        marks,
        firstWord,
        rows,
        -1L >>> (DEPTH - depth),
        pieceAt,
        first ? startAt : sumsAt,
        first ? 0 : stride,
        sumsAt);
  }
}
