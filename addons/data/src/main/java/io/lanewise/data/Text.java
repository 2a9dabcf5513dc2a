package io.lanewise.data;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;

/** Decoded text whose start can be looked at before it is read. */
final class Text extends Reader {
  private static final int START_CHARS = 1 << 15;
  private static final int START_LINES = 32;

  // Long rows make do with fewer lines.
  private static final int LONG_START = 1 << 20;
  private static final int FEWEST_LINES = 4;

  private final String name;
  private final Charset charset;
  private final Reader in;
  private final int skippedLines;
  private final String start;
  private boolean whole;
  private int position;

  Text(Input input, Charset charset, int skipLines) throws IOException {
    this.name = input.name;
    this.charset = charset;
    this.in = new InputStreamReader(input, charset.newDecoder());
    this.skippedLines = skipLines;
    this.start = readStart();
  }

  private String readStart() throws IOException {
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[START_CHARS / 4];
    long lines = 0;
    char last = 0;
    while (text.length() < START_CHARS
        || (lines - skippedLines < (text.length() < LONG_START ? START_LINES : FEWEST_LINES)
            && text.length() <= Limits.ROW_CHARS)) {
      int count = decode(buffer, 0, buffer.length);
      if (count < 0) {
        whole = true;
        break;
      }
      int from = 0;
      for (int i = 0; i < count && lines - skippedLines < START_LINES; i++) {
        char c = buffer[i];
        boolean secondHalf = c == '\n' && last == '\r';
        if (lines < skippedLines || (secondHalf && lines == skippedLines)) {
          from = i + 1;
        }
        lines += c == '\r' || (c == '\n' && !secondHalf) ? 1 : 0;
        last = c;
      }
      text.append(buffer, from, count - from);
    }
    return text.substring(text.length() > 0 && text.charAt(0) == '\ufeff' ? 1 : 0);
  }

  /** The first lines, of which the last may be cut off unless {@link #isWhole()}. */
  String start() {
    return start;
  }

  boolean isWhole() {
    return whole;
  }

  int skippedLines() {
    return skippedLines;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (position == start.length()) {
      return whole ? -1 : decode(buffer, offset, length);
    }
    int count = Math.min(length, start.length() - position);
    start.getChars(position, position + count, buffer, offset);
    position += count;
    return count;
  }

  private int decode(char[] buffer, int offset, int length) throws IOException {
    try {
      return in.read(buffer, offset, length);
    } catch (CharacterCodingException e) {
      throw new TableException(
          name
              + " is not "
              + charset.name()
              + " text; name its encoding with --encoding,"
              + " such as windows-1252, windows-1251 or utf-16");
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
