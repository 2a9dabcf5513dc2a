package io.lanewise.cli;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Numbers and tables for people to read, the same in every locale. */
final class Text {
  /** A named value in a summary. */
  record Fact(String name, String value) {}

  private Text() {}

  /** A count with commas between its thousands. */
  static String count(long count) {
    StringBuilder digits = new StringBuilder(Long.toString(count));
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  static String fixed(double value, int decimals) {
    return Double.isFinite(value)
        ? new BigDecimal(value).setScale(decimals, RoundingMode.HALF_UP).toPlainString()
        : Double.toString(value);
  }

  /** Four significant digits, and an exponent only for extreme values. */
  static String significant(double value) {
    return significant(value, 4);
  }

  static String significant(double value, int digits) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal rounded = new BigDecimal(value).round(new MathContext(digits)).stripTrailingZeros();
    return Math.abs(rounded.scale()) < 12 ? rounded.toPlainString() : rounded.toString();
  }

  /** A constant as options spell it. */
  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** One line for each fact, with the values lined up. */
  static List<String> lines(List<Fact> facts) {
    List<List<String>> rows = new ArrayList<>();
    for (Fact fact : facts) {
      rows.add(List.of(fact.name(), fact.value()));
    }
    return table(rows, false);
  }

  /** Lines up rows of equal length. The first column keeps to the left. */
  static List<String> table(List<List<String>> rows, boolean rightAligned) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        line.append(rightAligned && i > 0 ? padding + row.get(i) : row.get(i) + padding);
        line.append("  ");
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }
}
