package io.lanewise.spark;

import io.lanewise.Predictor;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SparseVector;

/** Scores rows that are nearly all zeros without writing the zeros out. For one thread. */
final class SparseRows {
  /** Denser rows are quicker in a block, where they share each fetch of the weights. */
  private static final int SPARSENESS = 8;

  private final Feature.Numeric[] features;

  /** The features whose zero is encoded as something else. */
  private final int[] centred;

  private final int[] indices;
  private final float[] values;

  /** The encoding must have no categories. */
  SparseRows(Encoding encoding) {
    features =
        encoding.isIdentity()
            ? new Feature.Numeric[0]
            : encoding.features().toArray(new Feature.Numeric[0]);
    centred = IntStream.range(0, features.length).filter(i -> features[i].encode(0) != 0).toArray();
    indices = new int[encoding.width() / SPARSENESS];
    values = new float[indices.length];
  }

  boolean suits(SparseVector row) {
    return row.indices().length + centred.length <= indices.length;
  }

  void predict(Predictor predictor, SparseVector row, float[] outputs, int at) {
    int[] given = row.indices();
    int count = 0;
    for (int g = 0, c = 0; g < given.length || c < centred.length; count++) {
      int nextGiven = g < given.length ? given[g] : Integer.MAX_VALUE;
      int nextCentred = c < centred.length ? centred[c] : Integer.MAX_VALUE;
      int index = Math.min(nextGiven, nextCentred);
      double raw = index == nextGiven ? row.values()[g++] : 0;
      c += index == nextCentred ? 1 : 0;
      indices[count] = index;
      values[count] = features.length == 0 ? (float) raw : features[index].encode(raw);
    }
    predictor.predictSparse(indices, values, 0, count, outputs, at);
  }
}
