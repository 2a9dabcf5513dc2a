package io.lanewise.data;

import static io.lanewise.data.TableException.quote;

import io.lanewise.model.Encoding;
import io.lanewise.model.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** CSV and its kin. */
final class DelimitedSource extends Source {
  private static final String REPEATS = "Skipped the repeats of the header.";

  /** The header's cells as they are; empty if there is no header. */
  final List<String> header;

  /** The number of columns without those that a delimiter at the end of each row makes. */
  final int usedWidth;

  private final Records records;
  private final List<String> names;
  private final Missing missing;
  private final boolean headerHasWord;
  private char mark;
  private boolean pending;

  static DelimitedSource open(Input input, Text text, TableReader options, @Nullable Encoding model)
      throws IOException {
    if (text.start().startsWith("\0", 1) && text.start().startsWith("\0", 3)) {
      throw new TableException(
          input.name + " is not plain text; if it is UTF-16, say so with --encoding utf-16le");
    }
    Sample sample = Sample.of(input.name, text, options.delimiter);
    Layout layout = new Layout(input.name, sample, options.header, model);
    DelimitedSource source = new DelimitedSource(input, text, options, sample, layout);
    // Passes the titles and the header, and stops on the first row of data.
    for (int row = 0; row <= layout.firstRow; row++) {
      source.pending = source.records.next();
    }
    if (!source.pending && layout.header.isEmpty()) {
      throw new TableException(input.name + " is empty: it has no rows of data");
    }
    return source;
  }

  private DelimitedSource(
      Input input, Text text, TableReader options, Sample sample, Layout layout) {
    super(input);
    header = layout.header;
    usedWidth = layout.usedWidth;
    records = sample.records(text);
    names = header.isEmpty() ? Names.numbered(1, layout.width) : distinct(header);
    missing = new Missing(options.missing);
    headerHasWord = Numbers.among(header).length < header.size();
    mark = options.decimal != 0 ? options.decimal : sample.decimalMark(layout.firstRow);
    if (layout.titleRows > 0) {
      long last = sample.rows.get(layout.titleRows - 1).line;
      notes.add("Skipped a title, up to line " + last + ".");
    }
  }

  /** Numbers the unnamed columns, and calls the repeats of a name "x.1", "x.2" and so on. */
  private static List<String> distinct(List<String> header) {
    Set<String> taken = new HashSet<>(header);
    Map<String, Integer> repeats = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String cell : header) {
      String stem = cell.isEmpty() ? Integer.toString(names.size() + 1) : cell;
      String name = stem;
      if (cell.isEmpty() ? !taken.add(stem) : repeats.putIfAbsent(stem, 0) != null) {
        int repeat = repeats.getOrDefault(stem, 0);
        do {
          name = stem + "." + ++repeat;
        } while (!taken.add(name));
        repeats.put(stem, repeat);
      }
      names.add(name);
    }
    return names;
  }

  @Override
  List<String> names() {
    return names;
  }

  @Override
  boolean next() throws IOException {
    do {
      if (!pending && !records.next()) {
        return false;
      }
      pending = false;
    } while (repeatsHeader());
    int count = records.count;
    int width = names.size();
    if (count < usedWidth || (count > width && records.bounds[count] > records.bounds[width])) {
      throw error(
          "the row that starts with "
              + quote(records.cell(0))
              + " has "
              + count
              + (count == 1 ? " cell" : " cells")
              + ", but the table has "
              + usedWidth
              + " columns; correct or remove it, and quote any cell that holds the delimiter");
    }
    return true;
  }

  /** Files that were joined end to end each bring their header. */
  private boolean repeatsHeader() {
    boolean same = headerHasWord;
    for (int i = 0; same && i < usedWidth; i++) {
      same = records.holds(i, header.get(i));
    }
    if (same && !notes.contains(REPEATS)) {
      notes.add(REPEATS);
    }
    return same;
  }

  @Override
  long line() {
    return records.line;
  }

  @Override
  double number(int column) throws TableException {
    if (column >= records.count) {
      return Double.NaN;
    }
    int from = records.bounds[column];
    int to = records.bounds[column + 1];
    double number = Numbers.parse(records.chars, from, to, mark);
    if (Double.isNaN(number) && from < to) {
      number = unusualNumber(column);
    }
    return missing.apply(number);
  }

  private double unusualNumber(int column) throws TableException {
    String cell = text(column);
    double number = Numbers.parse(cell, mark);
    if (mark != Numbers.UNKNOWN || !Double.isNaN(number) || !Numbers.isNumber(cell)) {
      return number;
    }
    mark = Numbers.markOf(cell);
    if (mark == Numbers.UNKNOWN) {
      throw error(
          line(),
          column,
          quote(cell)
              + " may have a decimal mark or a thousands mark; give the decimal mark with"
              + " --decimal . or --decimal ,");
    }
    return Numbers.parse(cell, mark);
  }

  @Override
  String text(int column) {
    String cell = literal(column);
    return Spelling.isMissing(cell) ? "" : cell;
  }

  @Override
  String literal(int column) {
    String cell = column < records.count ? records.cell(column) : "";
    return missing.matches(cell, mark) ? "" : cell;
  }
}
