package io.lanewise.data;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column that may become a feature. It holds numbers until it meets a word, and codes from then
 * on; what the mixture means is decided when the whole column has been seen.
 */
final class Column {
  private static final int ROWS_TO_JUDGE = 1_000;

  final String name;

  /** The position in the file. */
  final int index;

  /** The position in a row of {@link Cells}. */
  final int slot;

  /** Why the column is no feature, if it is not. */
  @Nullable String leftOut;

  /** Null while the column holds numbers. */
  @Nullable Tally tally;

  /** The sorted categories, and each code's place among them. */
  List<String> categories = List.of();

  int[] places = new int[0];
  int missing;

  private final boolean numeric;
  private final boolean categorical;
  private final boolean identifierName;

  /** Whether numbers lost digits before a word showed that they are the names of categories. */
  private boolean rounded;

  Column(Source source, int index, int slot, boolean numeric, boolean categorical) {
    this.name = source.names().get(index);
    this.index = index;
    this.slot = slot;
    this.numeric = numeric;
    this.categorical = categorical;
    this.tally = categorical ? new Tally() : null;
    this.identifierName =
        source instanceof DelimitedSource text
            && !text.header.isEmpty()
            && (index == 0 || !text.header.get(index).isEmpty())
            && Shapes.isIdentifierName(text.header.get(index));
  }

  /** The number or code to store for the current row; NaN if the cell is missing. */
  double read(Source source, Cells cells) throws TableException {
    if (tally == null) {
      double number = source.number(index);
      if (Math.abs(number) <= Float.MAX_VALUE) {
        return number;
      }
    }
    return leftOut != null ? 0 : readText(source, cells);
  }

  private double readText(Source source, Cells cells) throws TableException {
    String text = categorical ? source.literal(index) : source.text(index);
    if (text.isEmpty()) {
      missing++;
      return Double.NaN;
    }
    if (tally == null && (numeric || !(source instanceof DelimitedSource))) {
      throw source.notANumber(source.line(), index, text);
    }
    Tally counts = tally != null ? tally : tallyNumbers(cells);
    tally = counts;
    int code = counts.add(source, index, text, categorical);
    if (categorical && counts.values.size() > Limits.CATEGORIES) {
      throw source.error(
          source.line(),
          index,
          "there are more categories than the limit of "
              + Limits.CATEGORIES
              + "; group the rare ones, or use --ignore");
    }
    if (!categorical && counts.values.size() > Limits.AUTOMATIC_CATEGORIES) {
      judgeText(source, counts);
      counts.clear();
    }
    return code;
  }

  /** Turns the numbers read so far into categories, up to the point where there are too many. */
  private Tally tallyNumbers(Cells cells) {
    Tally counts = new Tally();
    double[] codes = new double[cells.rows];
    for (int row = 0; row < cells.rows; row++) {
      double number = cells.get(row, slot);
      boolean skip = Double.isNaN(number) || counts.values.size() > Limits.AUTOMATIC_CATEGORIES;
      rounded |= cells.isRounded(row, slot);
      codes[row] = skip ? Double.NaN : counts.add(spell(number), number, 0);
    }
    cells.recode(slot, codes);
    return counts;
  }

  /** A stored number as it was most likely written. */
  static String spell(double stored) {
    return stored == Math.rint(stored)
        ? Numbers.spell(stored)
        : new BigDecimal(stored, MathContext.DECIMAL32).stripTrailingZeros().toString();
  }

  /** Decides whether the column is used, now that all of it has been read. */
  void judge(Source source, Cells cells, boolean mayCountRows) throws TableException {
    if (leftOut != null) {
      return;
    }
    if (missing == cells.rows) {
      leftOut = "it has no values";
    } else if (tally != null && !categorical) {
      judgeText(source, tally);
    } else if (tally == null && !numeric) {
      if ((identifierName && identifiesRows(cells)) || (mayCountRows && countsRows(cells))) {
        leftOut = "it looks like an identifier (--numeric keeps it)";
      }
    }
  }

  private void judgeText(Source source, Tally counts) throws TableException {
    int distinct = counts.values.size();
    int total = counts.total();
    int dates = 0;
    for (Tally.Value value : counts.values) {
      dates += Shapes.isDate(value.text) ? value.count : 0;
    }
    boolean unique = distinct > 20 ? 2 * distinct > total : distinct == total && total >= 8;
    if (!(identifierName && unique)) {
      counts.refuseStrayWords(source, index);
    }
    if (dates >= 0.9 * total) {
      leftOut = "it looks like dates (--categorical keeps it)";
    } else if (unique) {
      leftOut = "it looks like identifiers or free text (--categorical keeps it)";
    } else if (distinct > Limits.AUTOMATIC_CATEGORIES) {
      leftOut =
          "it has over "
              + Limits.AUTOMATIC_CATEGORIES
              + " different values (--categorical keeps it)";
    }
  }

  private boolean identifiesRows(Cells cells) {
    int rows = Math.min(cells.rows, ROWS_TO_JUDGE);
    Set<Double> seen = new HashSet<>();
    for (int row = 0; row < rows; row++) {
      double number = cells.get(row, slot);
      if (!Double.isNaN(number) && number != Math.rint(number)) {
        return false;
      }
      seen.add(number);
    }
    return seen.size() > 100 || 2 * seen.size() > rows;
  }

  private boolean countsRows(Cells cells) {
    double first = cells.get(0, slot);
    for (int row = 0; row < Math.min(cells.rows, ROWS_TO_JUDGE); row++) {
      if (cells.get(row, slot) != first + row) {
        return false;
      }
    }
    return cells.rows >= 20 && (first == 0 || first == 1);
  }

  /** Merges the spellings of a text column and puts its categories in order. */
  void sortCategories(Source source) throws TableException {
    if (tally != null && leftOut == null) {
      if (rounded) {
        throw new TableException(
            source.input.name
                + ", "
                + source.describe(index)
                + ": long numbers are followed by words; name it in --categorical if they are codes, or in --ignore");
      }
      if (tally.hasNumbers()) {
        source.notes.add(
            "Read "
                + source.describe(index)
                + " as categories: it holds many words beside its numbers.");
      }
      places = new int[tally.values.size()];
      categories =
          tally.sort(tally.merge(categorical), places, source.describe(index), source.notes);
    }
  }
}
