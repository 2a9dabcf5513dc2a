package io.lanewise.spark;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array of floats that is cached and shuffled without its zeros, if it is nearly all zeros. */
final class Values implements Serializable {
  private static final long serialVersionUID = 1;

  /** Fuller arrays would save too little to pay for being written out in every round. */
  private static final int SPARSENESS = 16;

  private final int length;
  private final float[] values;

  /** Where each of the values belongs; null if none is left out. */
  private final int @Nullable [] places;

  private Values(int length, float[] values, int @Nullable [] places) {
    this.length = length;
    this.values = values;
    this.places = places;
  }

  /** May keep the array. */
  static Values of(float[] all) {
    int count = 0;
    for (int i = 0; i < all.length; i++) {
      if (all[i] != 0 && ++count > all.length / SPARSENESS) {
        return new Values(all.length, all, null);
      }
    }
    float[] values = new float[count];
    int[] places = new int[count];
    for (int i = 0, at = 0; at < count; i++) {
      if (all[i] != 0) {
        values[at] = all[i];
        places[at++] = i;
      }
    }
    return new Values(all.length, values, places);
  }

  static Values join(List<Values> parts) {
    long length = 0;
    long count = 0;
    boolean sparse = true;
    for (Values part : parts) {
      length += part.length;
      count += part.values.length;
      sparse &= part.isSparse();
    }
    if (length > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          "a batch has " + length + " values, more than an array holds; lower batchSize");
    }
    float[] values = new float[(int) (sparse ? count : length)];
    int[] places = sparse ? new int[values.length] : null;
    int start = 0;
    int at = 0;
    for (Values part : parts) {
      if (places != null && part.places != null) {
        for (int i = 0; i < part.places.length; i++) {
          values[at] = part.values[i];
          places[at++] = start + part.places[i];
        }
      } else {
        part.copyTo(values, start);
      }
      start += part.length;
    }
    return new Values((int) length, values, places);
  }

  boolean isSparse() {
    return places != null;
  }

  /** The whole array, which must not be changed. */
  float[] array() {
    if (places == null) {
      return values;
    }
    float[] all = new float[length];
    copyTo(all, 0);
    return all;
  }

  private void copyTo(float[] zeros, int start) {
    if (places == null) {
      System.arraycopy(values, 0, zeros, start, length);
      return;
    }
    for (int i = 0; i < places.length; i++) {
      zeros[start + places[i]] = values[i];
    }
  }

  /** Java's serialisation writes floats one by one, which would be most of a shuffle's time. */
  private Object writeReplace() {
    if (isSparse() || length > Integer.MAX_VALUE / (2 * Float.BYTES)) {
      return this;
    }
    byte[] bytes = new byte[length * Float.BYTES];
    floats(bytes).put(values);
    return new Packed(bytes);
  }

  private static FloatBuffer floats(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
  }

  private static final class Packed implements Serializable {
    private static final long serialVersionUID = 1;
    private final byte[] bytes;

    Packed(byte[] bytes) {
      this.bytes = bytes;
    }

    private Object readResolve() {
      float[] values = new float[bytes.length / Float.BYTES];
      floats(bytes).get(values);
      return new Values(values.length, values, null);
    }
  }
}
