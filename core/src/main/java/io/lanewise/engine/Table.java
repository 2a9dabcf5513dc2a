package io.lanewise.engine;

import io.lanewise.spi.Step;
import java.util.Arrays;

/** An embedding, whose one table serves all threads. Immutable. */
public final class Table implements Step.Lookup {
  /** The floats in an entry. */
  final int length;

  private final int source;
  private final int width;
  private final int entries;
  private final float[] table;

  public Table(int source, int width, int entries, float[] table) {
    this.source = source;
    this.width = width;
    this.entries = entries;
    this.table = table.clone();
    length = table.length / Math.max(1, entries);
    if (length == 0 || length * entries != table.length || width % length != 0) {
      throw new IllegalArgumentException(
          "a table of %d values is not %d equal entries that fill %d columns"
              .formatted(table.length, entries, width));
    }
    for (float value : this.table) {
      if (!Float.isFinite(value)) {
        throw new IllegalArgumentException("an embedding holds " + value + "; it must be finite");
      }
    }
  }

  @Override
  public int source() {
    return source;
  }

  @Override
  public int[] sources() {
    return new int[] {source};
  }

  @Override
  public int width() {
    return width;
  }

  @Override
  public int entries() {
    return entries;
  }

  @Override
  public float[] table() {
    return table.clone();
  }

  void lookUp(float[] indices, float[] out, int rows) {
    for (int i = 0, at = 0; at < rows * width; i++, at += length) {
      int index = (int) requireWhole("embedding index ", indices[i]);
      if (Float.isNaN(indices[i])) {
        Arrays.fill(out, at, at + length, Float.NaN);
      } else if (index >= -entries && index < entries) {
        System.arraycopy(table, (index < 0 ? index + entries : index) * length, out, at, length);
      } else {
        throw new IllegalArgumentException(
            "embedding index " + index + " is out of range: the table has " + entries + " entries");
      }
    }
  }

  /** From 2²⁴ up, a float may be the rounding of another integer. NaN passes. */
  static float requireWhole(String name, float value) {
    if (Math.abs(value) >= 0x1p24f) {
      throw new IllegalArgumentException(
          name + value + " is too large for a float to hold exactly; the limit is 16777215");
    }
    if (value != (int) value && !Float.isNaN(value)) {
      throw new IllegalArgumentException(name + value + " is not a whole number");
    }
    return value;
  }
}
