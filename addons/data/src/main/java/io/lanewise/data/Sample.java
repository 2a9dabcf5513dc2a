package io.lanewise.data;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The first rows of delimited text, under the delimiter that makes the best table of them. */
final class Sample {
  private static final int ROWS = 100;
  private static final int CELLS = 1 << 17;

  // Wide rows say much in few lines, and are judged before the JIT has compiled anything.
  private static final int AMPLE_ROWS = 12;
  private static final int AMPLE_CELLS = 1 << 13;
  private static final int AMPLE_MARKS = 1000;

  // In order of preference: decimal commas can make a comma look as good as the true delimiter.
  private static final char[] DELIMITERS = {'\t', ';', ','};

  /** A row that is not blank. */
  static final class Row {
    final long line;
    final String[] cells;

    Row(long line, String[] cells) {
      this.line = line;
      this.cells = cells;
    }

    String cell(int column) {
      return column < cells.length ? cells[column] : "";
    }

    boolean isComment() {
      return cells[0].startsWith("#");
    }
  }

  final char delimiter;
  final List<Row> rows = new ArrayList<>();

  /** The usual number of cells in a row. */
  final int width;

  private final String name;
  private final Text text;
  private final boolean paddedQuotes;
  private final int support;

  static Sample of(String name, Text text, char delimiter) throws IOException {
    if (delimiter != 0) {
      return new Sample(name, text, delimiter);
    }
    Sample best = null;
    for (char candidate : DELIMITERS) {
      if (text.start().indexOf(candidate) >= 0) {
        Sample sample = new Sample(name, text, candidate);
        best = sample.support > (best == null ? 0 : best.support) ? sample : best;
      }
    }
    return best != null ? best : new Sample(name, text, ',');
  }

  private Sample(String name, Text text, char delimiter) throws IOException {
    this.name = name;
    this.text = text;
    this.delimiter = delimiter;
    this.paddedQuotes = hasPaddedQuotes(text.start(), delimiter);
    readRows();
    Map<Integer, Integer> votes = new HashMap<>();
    int usual = 1;
    int most = 0;
    for (Row row : rows) {
      int vote = votes.getOrDefault(row.cells.length, 0) + (row.isComment() ? 1 : ROWS);
      votes.put(row.cells.length, vote);
      if (row.cells.length > 1 && vote >= most) {
        usual = row.cells.length;
        most = vote;
      }
    }
    this.width = usual;
    this.support = most;
  }

  private void readRows() throws IOException {
    Records records = records(new StringReader(text.start()));
    try {
      int seen = 0;
      boolean enough = false;
      while (!enough && records.next()) {
        String[] cells = new String[records.count];
        for (int i = 0; i < cells.length; i++) {
          cells[i] = records.cell(i);
        }
        rows.add(new Row(records.line, cells));
        seen += cells.length;
        enough =
            rows.size() == ROWS
                || (rows.size() > 2 && seen > (rows.size() < AMPLE_ROWS ? CELLS : AMPLE_CELLS));
      }
      if (!enough && rows.size() > 1 && !text.isWhole()) {
        rows.removeLast();
      }
    } catch (TableException e) {
      // The delimiter is wrong or the sample ends inside quotes. A true fault comes up again when
      // the rows are read.
    }
  }

  Records records(Reader reader) {
    return new Records(reader, name, text.skippedLines(), delimiter, paddedQuotes);
  }

  private static boolean hasPaddedQuotes(String text, char delimiter) {
    for (int i = text.indexOf('"'); i >= 0; i = text.indexOf('"', i + 1)) {
      if (spacesReachEdge(text, i, -1, delimiter) || spacesReachEdge(text, i, 1, delimiter)) {
        return true;
      }
    }
    return false;
  }

  private static boolean spacesReachEdge(String text, int quote, int step, char delimiter) {
    int i = quote + step;
    while (i >= 0 && i < text.length() && text.charAt(i) == ' ' && delimiter != ' ') {
      i += step;
    }
    char edge = i >= 0 && i < text.length() ? text.charAt(i) : '\n';
    return i != quote + step && (edge == delimiter || edge == '\n' || edge == '\r');
  }

  /** The decimal mark of most numbers from a row on; unknown if a guess could misread one. */
  char decimalMark(int firstRow) {
    int points = 0;
    int commas = 0;
    boolean doubt = delimiter == ';';
    for (Row row : rows.subList(firstRow, rows.size())) {
      for (String cell : row.cells) {
        if (cell.indexOf('.') >= 0 || cell.indexOf(',') >= 0) {
          char mark = Numbers.markOf(cell);
          points += mark == '.' ? 1 : 0;
          commas += mark == ',' ? 1 : 0;
          doubt |= cell.indexOf(',') >= 0 && Numbers.isNumber(cell);
        }
      }
      if (Math.abs(points - commas) >= AMPLE_MARKS) {
        break;
      }
    }
    return commas > points ? ',' : points == 0 && doubt ? Numbers.UNKNOWN : '.';
  }
}
