package io.lanewise.model;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Locale;

/** The rules by which text is compared, shared by training and scoring so that they agree. */
public final class Spelling {
  private static final int LONGEST_NUMBER = 40;

  private Spelling() {}

  /** Returns the text without white space around it and with its accents composed. */
  public static String clean(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isPadding(text.charAt(from))) {
      from++;
    }
    while (to > from && isPadding(text.charAt(to - 1))) {
      to--;
    }
    return normalize(text.substring(from, to), Normalizer.Form.NFC);
  }

  /** Whether a character is white space, a no-break space or a control character. */
  public static boolean isPadding(char c) {
    return c <= ' ' || (c >= 0xa0 && (Character.isSpaceChar(c) || c == 0xfeff));
  }

  /** Whether cleaned text stands for a missing value: empty, NA, N/A, #N/A, NaN, NULL or "?". */
  public static boolean isMissing(String text) {
    return switch (text) {
      case "", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "NULL", "null" -> true;
      default -> false;
    };
  }

  /**
   * Returns what the spellings of one value have in common: letter case, full-width forms, a final
   * period and the way a number is written ({@code +1}, {@code 1.0}) make no difference.
   */
  public static String valueKey(String text) {
    String key = fold(text);
    if (key.length() > 1 && key.endsWith(".")) {
      key = key.substring(0, key.length() - 1);
    }
    if (key.isEmpty() || key.length() > LONGEST_NUMBER || key.charAt(0) > '9') {
      return key;
    }
    try {
      return new BigDecimal(key).stripTrailingZeros().toString();
    } catch (NumberFormatException | ArithmeticException notANumber) {
      return key;
    }
  }

  /**
   * Returns what the spellings of one column name have in common: letter case, full-width forms and
   * an underscore in place of a space make no difference.
   */
  public static String nameKey(String name) {
    return fold(name).replace('_', ' ');
  }

  private static String fold(String text) {
    return normalize(clean(text), Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }

  // ASCII is already normal, and loading the normaliser's tables is slow.
  private static String normalize(String text, Normalizer.Form form) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return Normalizer.normalize(text, form);
      }
    }
    return text;
  }
}
