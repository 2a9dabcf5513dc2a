package io.lanewise.data;

import static io.lanewise.data.TableException.quote;

import io.lanewise.model.Encoding;
import io.lanewise.model.Spelling;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Lines of a label and {@code index:value} pairs. The label is the last column. */
final class LibsvmSource extends Source {
  private static final int LINES_TO_RECOGNISE = 100;

  private static final class Row {
    long line;
    String label = "";
    int count;
    int[] indices = new int[16];
    double[] values = new double[16];
  }

  /** The first {@link #count} are the columns that the row lists; its others are zero. */
  int[] columns = new int[0];

  int count;

  private final LibsvmTokens tokens;
  private final Missing missing;
  private final boolean ignoresExtra;
  private final int firstIndex;
  private final double[] dense;
  private final boolean[] given;
  private final List<String> names;
  private final Queue<Row> waiting = new ArrayDeque<>();
  private final int total;
  private Row row = new Row();
  private long extra;

  /** Whether the first line that holds more than a label goes on with an index and a colon. */
  static boolean recognises(String start) throws IOException {
    if (start.indexOf(':') < 0) {
      return false;
    }
    LibsvmTokens tokens = new LibsvmTokens(new StringReader(start), 0);
    for (int i = 0; i < LINES_TO_RECOGNISE && tokens.nextLine(); i++) {
      for (int position = 0; tokens.next(); position++) {
        String token = tokens.toString();
        int colon = token.indexOf(':');
        if (token.indexOf(',') >= 0 || token.indexOf(';') >= 0) {
          return false;
        }
        if (colon > 0 && tokens.index(colon) >= 0 && token.lastIndexOf(':') == colon) {
          return !tokens.next() || tokens.toString().indexOf(':') > 0;
        }
        if (position > 0 && !token.startsWith("qid:")) {
          return false;
        }
      }
    }
    return false;
  }

  /** Without a model the width is the largest index, so all the rows are read at once. */
  LibsvmSource(Input input, Text text, TableReader options, @Nullable Encoding model)
      throws IOException {
    super(input);
    tokens = new LibsvmTokens(text, text.skippedLines());
    missing = new Missing(options.missing);
    ignoresExtra = model != null && !model.isIdentity();
    int first = 1;
    int last = 0;
    if (model != null) {
      List<String> trained = Match.withoutTarget(model);
      first = trained.get(0).equals("0") ? 0 : 1;
      last = first + trained.size() - 1;
    }
    for (Row read; model == null && (read = parse()) != null; ) {
      for (int i = 0; i < read.count; i++) {
        first = Math.min(first, read.indices[i]);
        last = Math.max(last, read.indices[i]);
      }
      waiting.add(read);
      // Training holds the rows dense, so there is no use in reading on.
      if (!Limits.canHold(waiting.size(), last)) {
        throw Limits.tooMany(input.name, "at least", waiting.size(), last);
      }
    }
    total = waiting.size();
    firstIndex = first;
    dense = new double[last - first + 1];
    given = new boolean[dense.length];
    names = Names.numbered(first, dense.length);
    names.add(LABEL);
  }

  private @Nullable Row parse() throws IOException {
    while (tokens.nextLine()) {
      Row read = new Row();
      read.line = tokens.line;
      boolean any = false;
      for (; tokens.next(); any = true) {
        int colon = tokens.colon();
        if (tokens.length > Limits.CELL_CHARS) {
          throw badToken("is longer than the limit of " + Limits.CELL_CHARS + " characters");
        } else if (colon < 0 && !any) {
          read.label = Spelling.clean(tokens.toString());
        } else if (colon != 3 || tokens.chars[0] != 'q' || !tokens.toString().startsWith("qid")) {
          addPair(read, colon);
        }
      }
      if (any) {
        return read;
      }
    }
    return null;
  }

  private void addPair(Row read, int colon) throws TableException {
    int index = colon > 0 ? tokens.index(colon) : -1;
    double value = Numbers.parse(tokens.chars, colon + 1, tokens.length, '.');
    if (index > Limits.LIBSVM_INDEX) {
      throw badToken("has an index past the limit of " + Limits.LIBSVM_INDEX);
    }
    if (index < 0 || (!(Math.abs(value) <= Float.MAX_VALUE) && !isMissingValue(colon))) {
      throw badToken("is not an index, a colon and a number, as in 3:0.5");
    }
    if (read.count > Limits.LIBSVM_INDEX) {
      throw badToken("repeats an index");
    }
    if (read.count == read.indices.length) {
      read.indices = Arrays.copyOf(read.indices, read.count * 3 / 2);
      read.values = Arrays.copyOf(read.values, read.count * 3 / 2);
    }
    read.indices[read.count] = index;
    read.values[read.count++] = missing.apply(value);
  }

  private boolean isMissingValue(int colon) {
    String value = tokens.toString().substring(colon + 1);
    return !value.isEmpty() && (Spelling.isMissing(value) || missing.matches(value, '.'));
  }

  private TableException badToken(String cause) {
    return new TableException(
        input.name
            + ", line "
            + tokens.line
            + ": "
            + quote(tokens.toString())
            + " "
            + cause
            + "; correct the LIBSVM file");
  }

  @Override
  List<String> names() {
    return names;
  }

  @Override
  boolean next() throws IOException {
    Row next = total > 0 ? waiting.poll() : parse();
    if (next == null) {
      if (extra > 0) {
        notes.add(
            "Ignored " + Notes.count(extra, "value") + " whose index the model does not know.");
        extra = 0;
      }
      return false;
    }
    for (int i = 0; i < count; i++) {
      dense[columns[i]] = 0;
      given[columns[i]] = false;
    }
    count = 0;
    columns = columns.length < next.count ? new int[next.indices.length] : columns;
    row = next;
    for (int i = 0; i < row.count; i++) {
      int column = row.indices[i] - firstIndex;
      if (column >= dense.length && ignoresExtra) {
        extra++;
      } else if (column < 0 || column >= dense.length) {
        throw error(
            "the index is "
                + row.indices[i]
                + ", but the model's run from "
                + firstIndex
                + " to "
                + (firstIndex + dense.length - 1)
                + "; number the features as in training");
      } else if (given[column]) {
        throw error("the index " + row.indices[i] + " is given twice; give it once");
      } else {
        dense[column] = row.values[i];
        given[column] = true;
        columns[count++] = column;
      }
    }
    return true;
  }

  @Override
  long line() {
    return row.line;
  }

  @Override
  double number(int column) {
    return column < dense.length ? dense[column] : missing.apply(Numbers.parse(row.label, '.'));
  }

  @Override
  String text(int column) throws TableException {
    if (column < dense.length) {
      return super.text(column);
    }
    return Spelling.isMissing(row.label) || missing.matches(row.label, '.') ? "" : row.label;
  }

  @Override
  double progress() {
    return 1 - (double) waiting.size() / total;
  }
}
