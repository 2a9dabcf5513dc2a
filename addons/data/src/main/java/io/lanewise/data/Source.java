package io.lanewise.data;

import static io.lanewise.data.TableException.quote;

import io.lanewise.model.Spelling;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of cells in any format, one row at a time. */
abstract class Source implements Closeable {
  /** The name of the target in formats that do not name it. */
  static final String LABEL = "label";

  final Input input;

  /** What was decided about the layout, for the user to read. */
  final List<String> notes = new ArrayList<>();

  private @Nullable Names index;

  Source(Input input) {
    this.input = input;
  }

  /** Distinct names for all the columns; one that the file does not name has its number. */
  abstract List<String> names();

  /** Moves to the next row, if there is one. */
  abstract boolean next() throws IOException;

  /** The line on which the row starts, or its number in a binary format. */
  abstract long line();

  /** The cell's number; NaN if it is missing or a word. */
  abstract double number(int column) throws TableException;

  /** The cell's text; empty if it is missing. */
  String text(int column) throws TableException {
    double number = number(column);
    return Double.isFinite(number) ? Numbers.spell(number) : Double.isNaN(number) ? "" : "inf";
  }

  /** As {@link #text}, but a usual word for a missing value, such as NA, stays a word. */
  String literal(int column) throws TableException {
    return text(column);
  }

  /** The share of the rows that has been read, or NaN if it is not known. */
  double progress() {
    return input.progress();
  }

  /** The cell's number, NaN if it is missing, or an error if it is anything else. */
  final double requireNumber(int column) throws TableException {
    double number = number(column);
    if (!(Math.abs(number) <= Float.MAX_VALUE) && !text(column).isEmpty()) {
      throw notANumber(line(), column, text(column));
    }
    return number;
  }

  final TableException notANumber(long line, int column, String word) {
    return error(
        line,
        column,
        quote(word)
            + " is not a number, or is too large, in a column of numbers; correct it"
            + " (or remove the line, if it holds units or totals), or use --missing, --decimal,"
            + " --categorical or --ignore");
  }

  final TableException error(long line, int column, String cause) {
    return new TableException(
        input.name + ", line " + line + ", " + describe(column) + ": " + cause);
  }

  final TableException error(String cause) {
    return new TableException(input.name + ", line " + line() + ": " + cause);
  }

  final String describe(int column) {
    String name = names().get(column);
    return name.equals(Integer.toString(column + 1))
        ? "column " + name
        : "column " + (column + 1) + " " + quote(name);
  }

  private Names index() {
    if (index == null) {
      index = new Names(names());
    }
    return index;
  }

  /** The column that an option names: by its exact name, another spelling of it, or its number. */
  final int column(String option, String name) throws TableException {
    List<String> names = names();
    String wanted = Spelling.clean(name);
    int column = index().find(wanted);
    double number = Numbers.parse(wanted, Numbers.UNKNOWN);
    if (column < 0 && number >= 1 && number <= names.size() && number == (int) number) {
      column = (int) number - 1;
    }
    if (column < 0) {
      throw new TableException(
          option
              + " names "
              + quote(name)
              + ", but "
              + input.name
              + " has no single such column;"
              + " give a number from 1 to "
              + names.size()
              + " or one of "
              + Names.list(names));
    }
    return column;
  }

  final boolean[] columns(String option, List<String> names) throws TableException {
    boolean[] chosen = new boolean[names().size()];
    for (String name : names) {
      chosen[column(option, name)] = true;
    }
    return chosen;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
