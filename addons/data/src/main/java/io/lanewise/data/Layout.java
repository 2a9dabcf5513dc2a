package io.lanewise.data;

import io.lanewise.data.Sample.Row;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the header and the data of delimited text begin, judged from its first rows. */
final class Layout {
  private static final int NONE = -1;

  /** The header's cells, one for each column; empty if there is no header. */
  final List<String> header = new ArrayList<>();

  /** The number of sample rows above the header, or above the data if there is none. */
  final int titleRows;

  /** The number of sample rows above the data. */
  final int firstRow;

  final int width;

  /** The number of columns without the last ones that have neither a name nor a value. */
  final int usedWidth;

  private final List<Row> rows;
  private final boolean[] numeric;
  private final boolean anyNumeric;
  private final boolean numbersMayName;

  Layout(String file, Sample sample, @Nullable Boolean hasHeader, @Nullable Encoding model)
      throws TableException {
    rows = sample.rows;
    numbersMayName = model == null || !Match.isPositional(model);
    numeric = new boolean[sample.width];
    boolean any = false;
    for (int column = 0; column < numeric.length; column++) {
      numeric[column] = holdsNumbers(column);
      any |= numeric[column];
    }
    anyNumeric = any;
    int headerRow;
    if (hasHeader != null) {
      headerRow = hasHeader && !rows.isEmpty() ? 0 : NONE;
    } else {
      int known = model != null && numbersMayName ? rowNaming(model) : NONE;
      headerRow = known != NONE ? known : findHeader();
    }
    titleRows = headerRow != NONE ? headerRow : hasHeader != null ? 0 : countTitles(file);
    firstRow = headerRow != NONE ? headerRow + 1 : titleRows;
    if (headerRow != NONE) {
      header.addAll(List.of(rows.get(headerRow).cells));
      if (lacksIndexName(rows.get(headerRow))) {
        header.add(0, "");
      }
    }
    width = headerRow != NONE ? header.size() : sample.width;
    int used = width;
    while (used > 1 && (header.isEmpty() || header.get(used - 1).isEmpty()) && isEmpty(used - 1)) {
      used--;
    }
    usedWidth = used;
  }

  /** Whether most of a column's last cells, which are surely data, are numbers. */
  private boolean holdsNumbers(int column) {
    int lead = 0;
    int seen = 0;
    for (int i = rows.size() - 1; i >= Math.min(1, rows.size() - 1) && i >= 0 && seen < 9; i--) {
      String cell = rows.get(i).cell(column);
      if (rows.get(i).cells.length == numeric.length && !Spelling.isMissing(cell)) {
        lead += Numbers.isNumber(cell) ? 1 : -1;
        seen++;
      }
    }
    return seen > 0 && lead >= 0;
  }

  private boolean isEmpty(int column) {
    for (Row row : rows.subList(firstRow, rows.size())) {
      if (!row.cell(column).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** The first row that holds most of a model's feature names. */
  private int rowNaming(Encoding model) {
    Set<String> wanted = new HashSet<>();
    for (Feature feature : model.features()) {
      if (!Numbers.isNumber(feature.name())) {
        wanted.add(Spelling.nameKey(feature.name()));
      }
    }
    for (int i = 0; i < rows.size(); i++) {
      Set<String> found = new HashSet<>();
      for (String cell : rows.get(i).cells) {
        found.add(Spelling.nameKey(cell));
      }
      found.retainAll(wanted);
      if (2 * found.size() > wanted.size()) {
        return i;
      }
      if (fits(rows.get(i)) && isData(rows.get(i))) {
        break;
      }
    }
    return NONE;
  }

  /** Of the rows above the first numbers, the first with the most distinct names. */
  private int findHeader() {
    int best = NONE;
    int most = 0;
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (!fits(row) && !lacksIndexName(row)) {
        continue;
      }
      if (isData(row)) {
        return best == NONE && isNumberedHeader(i) ? i : best;
      }
      Set<String> distinct = new HashSet<>(List.of(row.cells));
      distinct.remove("");
      boolean full = 2 * distinct.size() > numeric.length;
      boolean names =
          count(row, false) > 0
              || (anyNumeric && !fits(row))
              || (full && !anyRecurs(i) && onlyIndexIsNumeric());
      int score = 2 * distinct.size() - (row.isComment() ? 1 : 0);
      if (names && score > most && (distinct.size() > 1 || numeric.length <= 2)) {
        best = i;
        most = score;
      }
      if (!anyNumeric && (full || anyRecurs(i))) {
        break;
      }
    }
    return best;
  }

  /** Whether no named column can show by its numbers which row is the header. */
  private boolean onlyIndexIsNumeric() {
    for (int column = 1; column < numeric.length; column++) {
      if (numeric[column]) {
        return false;
      }
    }
    return true;
  }

  /** Whether a row has the table's width, but for empty cells at the end of either. */
  private boolean fits(Row row) {
    Row other = rows.getLast();
    Row longer = row.cells.length > numeric.length ? row : other;
    if (longer == other && other.cells.length != numeric.length) {
      return row.cells.length == numeric.length;
    }
    for (int i = Math.min(row.cells.length, numeric.length); i < longer.cells.length; i++) {
      if (!longer.cells[i].isEmpty() || (longer == other && numeric[i])) {
        return false;
      }
    }
    return true;
  }

  /** R's write.table starts each row with a distinct name or count that the header leaves out. */
  private boolean lacksIndexName(Row row) {
    int next = rows.indexOf(row) + 1;
    if (row.cells.length != numeric.length - 1 || row.cells.length < 2 || fits(row)) {
      return false;
    }
    Set<String> seen = new HashSet<>();
    for (int i = next; i < rows.size(); i++) {
      String index = rows.get(i).cell(0);
      if (!seen.add(index) || (numeric[0] && !index.equals(Integer.toString(i - next + 1)))) {
        return false;
      }
    }
    return seen.size() > 1 && count(row, true) == 0 && !isWordsOnly(rows.get(next));
  }

  private boolean isWordsOnly(Row row) {
    return count(row, true) == 0 && count(row, false) > 0;
  }

  private boolean isData(Row row) {
    int numbers = count(row, true);
    return numbers > 0 && numbers >= count(row, false);
  }

  /** Counts a row's numbers, or its words, in the numeric columns. */
  private int count(Row row, boolean numbers) {
    int count = 0;
    for (int column = 0; column < Math.min(numeric.length, row.cells.length); column++) {
      String cell = row.cells[column];
      if (numeric[column] && !Spelling.isMissing(cell) && Numbers.isNumber(cell) == numbers) {
        count++;
      }
    }
    return count;
  }

  private boolean anyRecurs(int index) {
    String[] cells = rows.get(index).cells;
    for (Row row : rows.subList(index + 1, rows.size())) {
      // A whole row that comes again may be the header of a second file, joined to the first.
      if (Arrays.equals(cells, row.cells)) {
        continue;
      }
      for (int column = 0; column < cells.length; column++) {
        if (!cells[column].isEmpty()
            && !Numbers.isNumber(cells[column])
            && cells[column].equals(row.cell(column))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether evenly rising numbers name the columns: pandas' 0, 1, 2, or years beside a word. */
  private boolean isNumberedHeader(int index) {
    if (!numbersMayName || index + 1 == rows.size() || anyRecurs(index)) {
      return false;
    }
    Row row = rows.get(index);
    double[] series = Numbers.among(List.of(row.cells));
    if (series.length < 2 || !risesEvenly(series)) {
      return false;
    }
    if (series.length > 2 && risesEvenly(Numbers.among(List.of(rows.get(index + 1).cells)))) {
      return false;
    }
    boolean counts = series[0] == 0 && series[series.length - 1] == series.length - 1;
    if (series.length == 2) {
      return count(row, false) > 0 && series[1] - series[0] == 1;
    }
    if (series.length < row.cells.length) {
      return counts || series.length > 4 || count(row, false) > 0 || series[0] >= 1900;
    }
    // A bare 0, 1, 2 could well be data, unless the rows below are not whole numbers.
    return counts
        && (series.length > 5 || String.join("", rows.get(index + 1).cells).contains("."));
  }

  private static boolean risesEvenly(double[] series) {
    for (int i = 1; i < series.length; i++) {
      double step = series[1] - series[0];
      if (!(Math.abs(series[i] - series[i - 1] - step) < step / 100)) {
        return false;
      }
    }
    return series.length > 1;
  }

  /** Counts the titles above a table with no header, and refuses what may be more than that. */
  private int countTitles(String file) throws TableException {
    int titles = 0;
    for (; titles < rows.size(); titles++) {
      Row row = rows.get(titles);
      int length = row.cells.length;
      boolean alone = numeric.length > 2 && String.join("", row.cells).equals(row.cells[0]);
      boolean title =
          fits(row)
              ? alone
                  && !Numbers.isNumber(row.cells[0])
                  && (numeric[0] || row.cells[0].contains(" "))
              : row.isComment() || (length == 1 ? !Numbers.isNumber(row.cells[0]) : !isData(row));
      if (!title || (fits(row) && anyRecurs(titles))) {
        break;
      }
      boolean nearly =
          Math.abs(length - numeric.length) <= 2 || (length > 2 && length < numeric.length);
      if (!fits(row) && length > 1 && nearly && !row.isComment()) {
        throw new TableException(
            file
                + ", line "
                + row.line
                + ": the header has "
                + length
                + " names, but the rows have "
                + numeric.length
                + " cells; correct it, or use --delimiter or --skip-lines");
      }
    }
    return titles;
  }
}
