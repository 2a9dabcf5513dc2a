package io.lanewise.data;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import io.lanewise.model.Spelling;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;

/** The rows of delimited text that are not blank, one at a time, as trimmed cells in one buffer. */
final class Records {
  char[] chars = new char[1024];

  /** Cell i is the characters from {@code bounds[i]} to {@code bounds[i + 1]}. */
  int[] bounds = new int[64];

  int count;
  long line;

  private final String name;
  private final int skippedLines;
  private final Iterator<Boolean> rows;

  /**
   * @param paddedQuotes whether spaces may stand around quotes, which needs a slower parser
   */
  Records(Reader text, String name, int skippedLines, char delimiter, boolean paddedQuotes) {
    this.name = name;
    this.skippedLines = skippedLines;
    this.rows =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .trimWhitespacesAroundQuotes(paddedQuotes)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(2 * Limits.CELL_CHARS)
            .build(new Handler(), text)
            .iterator();
  }

  boolean next() throws IOException {
    try {
      while (rows.hasNext()) {
        rows.next();
        if (bounds[count] > 0) {
          return true;
        }
      }
      return false;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (CsvParseException e) {
      Throwable cause = e.getCause();
      if (cause instanceof OutOfMemoryError full) {
        throw full;
      }
      if (cause instanceof UncheckedIOException limit) {
        throw limit.getCause();
      }
      // FastCSV tells its faults apart only in words.
      String fault = String.valueOf(e.getMessage());
      if (fault.contains("buffer size")) {
        throw cellTooLong();
      }
      throw error(
          fault.contains("Unclosed")
              ? "a quote is opened and never closed; close it, or write it twice"
              : "text follows a closing quote; write a quote inside a quoted cell twice");
    }
  }

  /** Whether a cell is exactly this text. */
  boolean holds(int index, String text) {
    boolean same = index < count && bounds[index + 1] - bounds[index] == text.length();
    for (int i = 0; same && i < text.length(); i++) {
      same = chars[bounds[index] + i] == text.charAt(i);
    }
    return same;
  }

  String cell(int index) {
    return Spelling.clean(new String(chars, bounds[index], bounds[index + 1] - bounds[index]));
  }

  private TableException cellTooLong() {
    return error(
        "a cell is longer than the limit of "
            + Limits.CELL_CHARS
            + " characters; look for a quote that is never closed");
  }

  private TableException error(String cause) {
    return new TableException(name + ", line " + line + ": " + cause);
  }

  private final class Handler extends CsvCallbackHandler<Boolean> {
    @Override
    protected void beginRecord(long startingLine) {
      line = startingLine + skippedLines;
      count = 0;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      int from = offset;
      int to = offset + length;
      while (from < to && Spelling.isPadding(buffer[from])) {
        from++;
      }
      while (to > from && Spelling.isPadding(buffer[to - 1])) {
        to--;
      }
      int start = bounds[count];
      int end = start + to - from;
      if (end > chars.length || count + 1 == bounds.length || length > Limits.CELL_CHARS) {
        makeRoom(length, end);
      }
      System.arraycopy(buffer, from, chars, start, to - from);
      bounds[++count] = end;
    }

    private void makeRoom(int length, int end) {
      if (length > Limits.CELL_CHARS) {
        throw new UncheckedIOException(cellTooLong());
      }
      if (count == Limits.COLUMNS || end > Limits.ROW_CHARS) {
        throw new UncheckedIOException(
            error(
                "the row is past the limit of "
                    + Limits.COLUMNS
                    + " columns or "
                    + Limits.ROW_CHARS
                    + " characters; use fewer columns"));
      }
      if (end > chars.length) {
        chars = Arrays.copyOf(chars, Math.min(2 * end, Limits.ROW_CHARS));
      }
      if (count + 1 == bounds.length) {
        bounds = Arrays.copyOf(bounds, Math.min(2 * count, Limits.COLUMNS + 1));
      }
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return count;
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {}

    @Override
    protected void setEmpty() {}

    @Override
    protected Boolean buildRecord() {
      return true;
    }
  }
}
