package io.lanewise.data;

import io.lanewise.model.Spelling;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;

/** The words of each line of LIBSVM text, up to any comment. */
final class LibsvmTokens {
  private static final int END = -1;

  char[] chars = new char[64];
  int length;
  long line;

  private final Reader text;
  private final char[] buffer = new char[1 << 13];
  private int position;
  private int limit;
  private int current = '\n';

  LibsvmTokens(Reader text, long skippedLines) {
    this.text = text;
    this.line = skippedLines;
  }

  boolean nextLine() throws IOException {
    while (!atLineEnd()) {
      advance();
    }
    boolean carriageReturn = current == '\r';
    advance();
    if (carriageReturn && current == '\n') {
      advance();
    }
    line++;
    return current != END;
  }

  /** Reads the line's next word; one past the limit is cut off just beyond it. */
  boolean next() throws IOException {
    while (!atLineEnd() && Spelling.isPadding((char) current)) {
      advance();
    }
    length = 0;
    while (current != END
        && current != '#'
        && !Spelling.isPadding((char) current)
        && length <= Limits.CELL_CHARS) {
      chars = length < chars.length ? chars : Arrays.copyOf(chars, 2 * length);
      chars[length++] = (char) current;
      advance();
    }
    return length > 0;
  }

  int colon() {
    for (int i = 0; i < length; i++) {
      if (chars[i] == ':') {
        return i;
      }
    }
    return -1;
  }

  /** The number before the colon, capped just past the limit; -1 if it is not digits. */
  int index(int colon) {
    int index = 0;
    for (int i = 0; i < colon; i++) {
      if (!Numbers.isDigit(chars[i])) {
        return -1;
      }
      index = Math.min(index * 10 + chars[i] - '0', Limits.LIBSVM_INDEX + 1);
    }
    return index;
  }

  private boolean atLineEnd() {
    return current == '\n' || current == '\r' || current == END;
  }

  private void advance() throws IOException {
    if (position == limit) {
      position = 0;
      limit = Math.max(0, text.read(buffer, 0, buffer.length));
    }
    current = position < limit ? buffer[position++] : END;
  }

  @Override
  public String toString() {
    return new String(chars, 0, length);
  }
}
