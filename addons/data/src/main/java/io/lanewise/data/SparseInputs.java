package io.lanewise.data;

import io.lanewise.Predictor;
import io.lanewise.model.Encoding;
import java.util.Arrays;

/** Those of some encoded rows that are nearly all zeros, as lists of their other inputs. */
final class SparseInputs {
  private static final int DENSE = -1;

  private final Encoding encoding;
  private final int[] rowIndices;
  private final float[] rowValues;
  private int[] indices = {};
  private float[] values = {};
  private int length;

  // For each row up to the last that is listed.
  private int[] starts = {};
  private int[] counts = {};
  private int rows;

  SparseInputs(Encoding encoding) {
    this.encoding = encoding;
    rowIndices = new int[encoding.width() / 8];
    rowValues = new float[rowIndices.length];
  }

  void clear() {
    rows = 0;
    length = 0;
  }

  /** Encodes and lists a row after those listed so far, unless it is too full to gain by it. */
  boolean add(int row, int[] features, double[] raw, int given) {
    int count = encoding.encodeSparse(features, raw, given, rowIndices, rowValues);
    if (count < 0) {
      return false;
    }
    if (row >= starts.length) {
      starts = Arrays.copyOf(starts, 2 * row + 1);
      counts = Arrays.copyOf(counts, starts.length);
    }
    if (length + count > indices.length) {
      indices = Arrays.copyOf(indices, 2 * (length + count));
      values = Arrays.copyOf(values, indices.length);
    }
    Arrays.fill(counts, rows, row, DENSE);
    System.arraycopy(rowIndices, 0, indices, length, count);
    System.arraycopy(rowValues, 0, values, length, count);
    starts[row] = length;
    counts[row] = count;
    length += count;
    rows = row + 1;
    return true;
  }

  boolean lists(int row) {
    return row < rows && counts[row] != DENSE;
  }

  /** The number of inputs that are left out of all the lists. */
  long skipped() {
    long skipped = 0;
    for (int row = 0; row < rows; row++) {
      skipped += lists(row) ? encoding.width() - counts[row] : 0;
    }
    return skipped;
  }

  void predict(int row, Predictor predictor, float[] outputs, int offset) {
    predictor.predictSparse(indices, values, starts[row], counts[row], outputs, offset);
  }

  /** Writes the listed rows out in full, each in its place, and forgets them. */
  void moveTo(float[] inputs) {
    int width = encoding.width();
    for (int row = 0; row < rows; row++) {
      if (lists(row)) {
        Arrays.fill(inputs, row * width, (row + 1) * width, 0);
        for (int i = starts[row]; i < starts[row] + counts[row]; i++) {
          inputs[row * width + indices[i]] = values[i];
        }
      }
    }
    clear();
  }
}
