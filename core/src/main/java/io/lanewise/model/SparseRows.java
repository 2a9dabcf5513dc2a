package io.lanewise.model;

import java.util.Arrays;

/** Encodes rows of numbers that are nearly all zeros without writing the zeros out. Immutable. */
final class SparseRows {
  /** Denser rows are quicker in a block, where they share each fetch of the weights. */
  private static final int SPARSENESS = 8;

  /** Empty for the identity. */
  private final Feature.Numeric[] features;

  private final int width;

  /** The features whose zero is encoded as something else. */
  private final int[] centred;

  SparseRows(Feature.Numeric[] features, int width) {
    this.features = features;
    this.width = width;
    int[] found = new int[features.length];
    int count = 0;
    for (int i = 0; i < features.length; i++) {
      if (features[i].encode(0) != 0) {
        found[count++] = i;
      }
    }
    centred = Arrays.copyOf(found, count);
  }

  /** See {@link Encoding#encodeSparse}. */
  int encode(int[] indices, double[] raw, int count, int[] inputIndices, float[] inputs) {
    if (count > width / SPARSENESS - centred.length) {
      return -1;
    }
    check(indices, raw, count);
    int room = Math.min(inputIndices.length, inputs.length);
    Encoding.checkRoom("input", room, 0, 1, count + centred.length);
    int written = 0;
    for (int g = 0, c = 0; g < count || c < centred.length; written++) {
      int nextGiven = g < count ? indices[g] : width;
      int nextCentred = c < centred.length ? centred[c] : width;
      int index = Math.min(nextGiven, nextCentred);
      double value = index == nextGiven ? raw[g++] : 0;
      c += index == nextCentred ? 1 : 0;
      inputIndices[written] = index;
      inputs[written] = features.length == 0 ? (float) value : features[index].encode(value);
    }
    return written;
  }

  private void check(int[] indices, double[] raw, int count) {
    if (count < 0 || count > Math.min(indices.length, raw.length)) {
      throw new IllegalArgumentException(
          "the count is %s, but there are %s indices and %s values"
              .formatted(count, indices.length, raw.length));
    }
    for (int i = 0, before = -1; i < count; before = indices[i++]) {
      if (indices[i] <= before || indices[i] >= width) {
        throw new IllegalArgumentException(
            "indices[%s] is %s; indices must ascend and be from 0 to %s"
                .formatted(i, indices[i], width - 1));
      }
    }
  }
}
