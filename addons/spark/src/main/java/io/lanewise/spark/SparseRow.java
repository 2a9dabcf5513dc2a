package io.lanewise.spark;

import io.lanewise.Predictor;
import io.lanewise.model.Encoding;
import org.apache.spark.ml.linalg.SparseVector;

/** One encoded row that is nearly all zeros, without the zeros. For one thread. */
final class SparseRow {
  private final Encoding encoding;
  private final int[] indices;
  private final float[] values;
  private int count;

  SparseRow(Encoding encoding) {
    this.encoding = encoding;
    indices = new int[encoding.width() / 8];
    values = new float[indices.length];
  }

  /** Becomes the given row, unless that is too full to gain by it. */
  boolean encode(SparseVector row) {
    count =
        encoding.encodeSparse(row.indices(), row.values(), row.indices().length, indices, values);
    return count >= 0;
  }

  void predict(Predictor predictor, float[] outputs, int at) {
    predictor.predictSparse(indices, values, 0, count, outputs, at);
  }

  void copyTo(float[] zeros, int start) {
    for (int i = 0; i < count; i++) {
      zeros[start + indices[i]] = values[i];
    }
  }
}
