package io.lanewise.data;

import io.lanewise.model.Spelling;
import java.util.Locale;

/** What a cell or a column's name looks like. */
final class Shapes {
  private static final String MONTHS = " jan feb mar apr may jun jul aug sep oct nov dec ";
  private static final int LONGEST_DATE = 40;
  private static final int LONGEST_UNIT = 8;

  private Shapes() {}

  /** A date or a time: 2024-01-31, 31.01.2024, 1/31/24, 31 Jan 2024, 2024-01 or 12:30:00. */
  static boolean isDate(String text) {
    if (text.length() > LONGEST_DATE) {
      return false;
    }
    // Each run of digits becomes one 9, or Y if it is four long, and each month's name an M.
    StringBuilder shape = new StringBuilder();
    for (int from = 0, to; from < text.length(); from = to) {
      char c = text.charAt(from);
      to = from + 1;
      while (to < text.length() && sameKind(c, text.charAt(to))) {
        to++;
      }
      if (Numbers.isDigit(c)) {
        shape.append(to - from <= 2 ? '9' : to - from == 4 && (c == '1' || c == '2') ? 'Y' : '?');
      } else if (Character.isLetter(c)) {
        String start = text.substring(from, Math.min(to, from + 3)).toLowerCase(Locale.ROOT);
        shape.append(MONTHS.contains(" " + start + " ") ? 'M' : 'a');
      } else if (c != ',') {
        shape.append("-/. ".indexOf(c) >= 0 ? '-' : c);
      }
    }
    String form = shape.toString();
    for (String start : new String[] {"Y-9-9", "9-9-Y", "9-M-Y", "9-M-9", "M-9-Y", "9:9:9"}) {
      if (form.startsWith(start) || form.startsWith("a-" + start)) {
        return true;
      }
    }
    return form.equals("Y-9") || form.equals("9-9-9") || form.startsWith("9-9-9-9:");
  }

  private static boolean sameKind(char a, char b) {
    return (Numbers.isDigit(a) && Numbers.isDigit(b))
        || (Character.isLetter(a) && Character.isLetter(b));
  }

  /** A number with a currency sign, a short unit, brackets or a mark that the file does not use. */
  static boolean isMeasure(String text) {
    int from = text.startsWith("-") || text.startsWith("(") ? 1 : 0;
    int to = text.length();
    if (from < to && Character.getType(text.charAt(from)) == Character.CURRENCY_SYMBOL) {
      from++;
    }
    while (to > from && !Numbers.isDigit(text.charAt(to - 1))) {
      to--;
    }
    String number = Spelling.clean(text.substring(from, to));
    // A whole number with a capital stuck to it is a code, such as the seat 12A.
    boolean code = to == text.length() - 1 && Character.isUpperCase(text.charAt(to));
    return text.length() - to <= LONGEST_UNIT && !code && Numbers.isNumber(number);
  }

  /** A word whose letter case is likely to be meant, as in a, Aa or AaBb. */
  static boolean isCode(String text) {
    for (int i = 1; i < text.length(); i++) {
      if (Character.isLowerCase(text.charAt(i - 1)) && Character.isUpperCase(text.charAt(i))) {
        return true;
      }
    }
    return text.length() <= 2;
  }

  /** A name such as id, customer_id, PassengerId, index or "Unnamed: 0". */
  static boolean isIdentifierName(String name) {
    String key = Spelling.nameKey(name);
    return switch (key.endsWith(".") ? key.substring(0, key.length() - 1) : key) {
      case "",
          "#",
          "id",
          "idx",
          "index",
          "no",
          "nr",
          "row",
          "rowid",
          "rownames",
          "rownumber",
          "row number",
          "serial no",
          "key",
          "uuid" ->
          true;
      default ->
          key.endsWith(" id")
              || key.startsWith("id ")
              || key.startsWith("unnamed: ")
              || name.endsWith("Id")
              || (name.endsWith("ID") && !name.equals(name.toUpperCase(Locale.ROOT)));
    };
  }
}
