package io.lanewise.data;

import java.io.IOException;

/**
 * Thrown for data that cannot be read as it is. The message gives the place, the cause and the
 * mend; an option that it names, such as {@code --target}, is a method of {@link TableReader}.
 */
public final class TableException extends IOException {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_QUOTE = 60;

  TableException(String message) {
    super(message);
  }

  /** The user's text as a message may show it: short, and harmless to a terminal. */
  static String quote(String text) {
    StringBuilder shown = new StringBuilder("\"");
    for (int i = 0; i < Math.min(text.length(), LONGEST_QUOTE); i++) {
      shown.append(Character.isISOControl(text.charAt(i)) ? ' ' : text.charAt(i));
    }
    return shown.append(text.length() > LONGEST_QUOTE ? "...\"" : "\"").toString();
  }
}
