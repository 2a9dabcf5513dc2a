package io.lanewise.benchmarks;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Prints each row as soon as it is measured, and records every value as a tab-separated line of
 * table, row, column and value. NaN stands for a value that was not measured.
 */
final class Table {
  /** How a column's values are shown. */
  enum Unit {
    NANOSECONDS,
    NUMBER,
    BYTES,
    SHARE,
    /** Summed up under the table by its geometric mean and its range. */
    RATIO;

    Column of(String heading) {
      return new Column(heading, this);
    }

    String format(double value) {
      if (!Double.isFinite(value)) {
        return "-";
      }
      return switch (this) {
        case NANOSECONDS -> time(value);
        case NUMBER -> digits(value);
        case BYTES -> String.format(Locale.ROOT, "%,.0f", value);
        case SHARE -> Math.round(100 * value) + "%";
        case RATIO -> String.format(Locale.ROOT, "%.2fx", value);
      };
    }

    private static String time(double nanos) {
      String[] units = {"ns", "us", "ms", "s"};
      int unit = 0;
      for (; nanos >= 999.5 && unit < units.length - 1; unit++) {
        nanos /= 1000;
      }
      return digits(nanos) + " " + units[unit];
    }

    private static String digits(double value) {
      return new BigDecimal(value).round(new MathContext(3)).toPlainString();
    }
  }

  record Column(String heading, Unit unit) {}

  private static final int NAME_WIDTH = 38;
  private static final int LEAST_WIDTH = 8;

  private final PrintWriter screen;
  private final PrintWriter results;
  private final String name;
  private final String title;
  private final List<Column> columns;
  private final List<double[]> rows = new ArrayList<>();

  Table(PrintWriter screen, PrintWriter results, String name, String title, Column... columns) {
    this.screen = screen;
    this.results = results;
    this.name = name;
    this.title = title;
    this.columns = List.of(columns);
  }

  void row(Object label, double... values) {
    if (rows.isEmpty()) {
      screen.println();
      screen.println(name + ": " + title);
      print("", columns.stream().map(Column::heading).toList());
    }
    rows.add(values);
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      Column column = columns.get(i);
      texts.add(column.unit().format(values[i]));
      if (Double.isFinite(values[i])) {
        results.print(name + "\t" + label + "\t" + column.heading() + "\t" + values[i] + "\n");
      }
    }
    results.flush();
    print(label.toString(), texts);
  }

  /** Prints the geometric mean and the range of each column of ratios. */
  void summarise() {
    for (int i = 0; i < columns.size(); i++) {
      int column = i;
      var logs =
          rows.stream()
              .mapToDouble(row -> Math.log(row[column]))
              .filter(Double::isFinite)
              .summaryStatistics();
      if (columns.get(i).unit() == Unit.RATIO && logs.getCount() > 1) {
        screen.printf(
            "%s: geometric mean %s over %d cells, from %s to %s%n",
            columns.get(i).heading(),
            Unit.RATIO.format(Math.exp(logs.getAverage())),
            logs.getCount(),
            Unit.RATIO.format(Math.exp(logs.getMin())),
            Unit.RATIO.format(Math.exp(logs.getMax())));
      }
    }
    screen.flush();
  }

  private void print(String label, List<String> texts) {
    StringBuilder line = new StringBuilder(label);
    int end = NAME_WIDTH;
    for (int i = 0; i < texts.size(); i++) {
      String text = texts.get(i);
      end += 2 + Math.max(LEAST_WIDTH, columns.get(i).heading().length());
      line.append(" ".repeat(Math.max(1, end - line.length() - text.length()))).append(text);
    }
    screen.println(line);
    screen.flush();
  }
}
