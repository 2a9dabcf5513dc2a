package io.lanewise.data;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;

/** Reads numbers written with a decimal point or comma, and with or without thousands marks. */
final class Numbers {
  static final char UNKNOWN = 0;

  private static final int LONGEST = 400;
  private static final long FULL = 100_000_000_000_000_000L;
  private static final double[] POWERS = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  private Numbers() {}

  /**
   * Parses a sign, digits with one decimal mark, and an exponent; NaN for anything else. The result
   * is correctly rounded for up to 15 digits, and within a few ulps beyond.
   */
  static double parse(char[] text, int from, int to, char mark) {
    if (from == to) {
      return Double.NaN;
    }
    boolean negative = text[from] == '-';
    int first = negative || text[from] == '+' ? from + 1 : from;
    long digits = 0;
    int exponent = 0;
    int i = first;
    for (int digit; i < to && (digit = (char) (text[i] - '0')) <= 9; i++) {
      if (digits < FULL) {
        digits = digits * 10 + digit;
      } else {
        exponent++;
      }
    }
    if (i < to && text[i] == mark && mark != UNKNOWN) {
      first++;
      i++;
      for (int digit; i < to && (digit = (char) (text[i] - '0')) <= 9; i++) {
        if (digits < FULL) {
          digits = digits * 10 + digit;
          exponent--;
        }
      }
    }
    if (i == first) {
      return Double.NaN;
    }
    double value = i == to ? scale(digits, exponent) : withExponent(text, i, to, digits, exponent);
    return negative ? -value : value;
  }

  private static double withExponent(char[] text, int from, int to, long digits, int exponent) {
    if ((text[from] | ' ') != 'e' || from + 1 == to) {
      return Double.NaN;
    }
    boolean negative = text[from + 1] == '-';
    int first = negative || text[from + 1] == '+' ? from + 2 : from + 1;
    int power = 0;
    for (int i = first; i < to; i++) {
      if (!isDigit(text[i])) {
        return Double.NaN;
      }
      power = Math.min(power * 10 + text[i] - '0', 100_000_000);
    }
    return first == to ? Double.NaN : scale(digits, exponent + (negative ? -power : power));
  }

  private static double scale(long digits, int exponent) {
    if (exponent <= 0 && exponent > -POWERS.length) {
      return (double) digits / POWERS[-exponent];
    }
    return digits == 0 ? 0 : (double) digits * Math.pow(10, exponent);
  }

  /** As the plain form, but also takes thousands marks, a true minus and full-width digits. */
  static double parse(String text, char mark) {
    char[] chars = text.toCharArray();
    double value = parse(chars, 0, chars.length, mark);
    if (!Double.isNaN(value) || !mayBeNumber(text)) {
      return value;
    }
    if (!isAscii(text)) {
      chars = Normalizer.normalize(text, Normalizer.Form.NFKC).replace('\u2212', '-').toCharArray();
    }
    return parse(chars, 0, ungroup(chars, mark), mark);
  }

  private static boolean mayBeNumber(String text) {
    if (text.isEmpty() || text.length() > LONGEST) {
      return false;
    }
    // Normalising would also turn the superscript of 10² into a digit.
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > '9'
          && (Character.isLetter(c) || Character.getType(c) == Character.OTHER_NUMBER)
          && (c | ' ') != 'e') {
        return false;
      }
    }
    return true;
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  /** Removes marks between groups of three digits, and returns the length that is left. */
  private static int ungroup(char[] text, char mark) {
    int first = text[0] == '-' || text[0] == '+' ? 1 : 0;
    int from = skipDigits(text, first);
    if (from == first || from > first + 3 || from == text.length || text[first] == '0') {
      return text.length;
    }
    char group = text[from];
    boolean isMark = group == '.' || group == ',';
    if (isMark ? group == mark || mark == UNKNOWN : " '\u2019".indexOf(group) < 0) {
      return text.length;
    }
    int to = from;
    while (from < text.length && text[from] == group && skipDigits(text, from + 1) == from + 4) {
      System.arraycopy(text, from + 1, text, to, 3);
      from += 4;
      to += 3;
    }
    System.arraycopy(text, from, text, to, text.length - from);
    return to + text.length - from;
  }

  private static int skipDigits(char[] text, int from) {
    int i = from;
    while (i < text.length && isDigit(text[i])) {
      i++;
    }
    return i;
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  /** Whether the text is a number under either decimal mark. */
  static boolean isNumber(String text) {
    return !Double.isNaN(parse(text, '.')) || !Double.isNaN(parse(text, ','));
  }

  /** The only decimal mark under which the text is a number, if there is just one. */
  static char markOf(String text) {
    boolean point = !Double.isNaN(parse(text, '.'));
    boolean comma = !Double.isNaN(parse(text, ','));
    return point == comma ? UNKNOWN : point ? '.' : ',';
  }

  /** Those of the words that are numbers, with a comma read as a decimal mark. */
  static double[] among(List<String> words) {
    double[] numbers = new double[words.size()];
    int count = 0;
    for (String word : words) {
      numbers[count] = parse(word.replace(',', '.'), '.');
      count += Double.isNaN(numbers[count]) ? 0 : 1;
    }
    return Arrays.copyOf(numbers, count);
  }

  /** The shortest plain spelling of a finite number. */
  static String spell(double value) {
    return value == (long) value
        ? Long.toString((long) value)
        : BigDecimal.valueOf(value).toString();
  }
}
