package io.lanewise.data;

/** The sizes past which data is refused, as docs/tables.md states them. */
final class Limits {
  static final int COLUMNS = 1_000_000;
  static final int CELL_CHARS = 1 << 20;
  static final int ROW_CHARS = 1 << 24;
  static final int LIBSVM_INDEX = 1_000_000;
  static final int CATEGORIES = 10_000;

  /** A text column with more values than this is left out unless it is asked for. */
  static final int AUTOMATIC_CATEGORIES = 1_000;

  /** The longest array that every JVM can make. */
  static final int VALUES = Integer.MAX_VALUE - 8;

  private Limits() {}

  /** Returns an array for so many rows, or refuses them without first filling the heap. */
  static float[] newRows(String file, long rows, int width) throws TableException {
    long values = rows * width;
    String size = "about " + rows + " rows of " + width + " values";
    if (values > VALUES) {
      throw new TableException(
          file
              + " has "
              + size
              + ", past the limit of "
              + VALUES
              + " values; use fewer rows or columns");
    }
    if (values * Float.BYTES < Runtime.getRuntime().maxMemory()) {
      try {
        return new float[(int) values];
      } catch (OutOfMemoryError e) {
        // One failed allocation leaves the heap as it was.
      }
    }
    throw tooLarge(file + " (" + size + ", " + ((values * Float.BYTES) >> 20) + " MB)");
  }

  static TableException tooLarge(String what) {
    return new TableException(
        what
            + " does not fit in the heap of "
            + (Runtime.getRuntime().maxMemory() >> 20)
            + " MB; raise the JVM's -Xmx, or use fewer rows or columns");
  }
}
