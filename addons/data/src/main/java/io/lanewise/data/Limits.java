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

  /** What a column's name, statistics and encoding take, however few the rows. */
  private static final int COLUMN_BYTES = 512;

  private static final long HEAP = Runtime.getRuntime().maxMemory();

  private Limits() {}

  static void requireRoom(String file, int columns) throws TableException {
    if ((long) columns * COLUMN_BYTES > HEAP) {
      throw tooLarge(file + " (" + columns + " columns)");
    }
  }

  /** Returns an array for so many rows, or refuses them without first filling the heap. */
  static float[] newRows(String file, long rows, int width) throws TableException {
    if (canHold(rows, width)) {
      try {
        return new float[(int) rows * width];
      } catch (OutOfMemoryError e) {
        // One failed allocation leaves the heap as it was.
      }
    }
    throw tooMany(file, "about", rows, width);
  }

  /** Whether so many rows could fit in one array, if the heap held nothing else. */
  static boolean canHold(long rows, int width) {
    return rows * width <= Math.min(VALUES, HEAP / Float.BYTES);
  }

  static TableException tooMany(String file, String roughly, long rows, int width) {
    long values = rows * width;
    String size = roughly + " " + rows + " rows of " + width + " values";
    return values > VALUES
        ? new TableException(
            file
                + " has "
                + size
                + ", past the limit of "
                + VALUES
                + " values; use fewer rows or columns")
        : tooLarge(file + " (" + size + ", " + ((values * Float.BYTES) >> 20) + " MB)");
  }

  static TableException tooLarge(String what) {
    return new TableException(
        what
            + " does not fit in the heap of "
            + (HEAP >> 20)
            + " MB; raise the JVM's -Xmx, or use fewer rows or columns");
  }
}
