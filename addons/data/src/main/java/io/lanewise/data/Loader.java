package io.lanewise.data;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads all of a source into a {@link Table}, in one pass. */
final class Loader {
  private static final int LISTED = 30;

  private final Source source;
  private final TargetColumn target;
  private final Column[] columns;
  private final Cells cells;
  private final int usedWidth;
  private final @Nullable Totals totals;

  Loader(Source source, TableReader options) throws TableException {
    this.source = source;
    int width = source.names().size();
    Limits.requireRoom(source.input.name, width);
    usedWidth = source instanceof DelimitedSource text ? text.usedWidth : width;
    int index = options.target == null ? usedWidth - 1 : source.column("--target", options.target);
    boolean[] ignored = source.columns("--ignore", options.ignore);
    boolean[] numeric = source.columns("--numeric", options.numeric);
    boolean[] categorical = source.columns("--categorical", options.categorical);
    if (ignored[index]) {
      throw new TableException(
          "--ignore names the target, "
              + source.describe(index)
              + "; choose another with --target");
    }
    Task task = categorical[index] ? Task.CLASSIFY : numeric[index] ? Task.REGRESS : null;
    target =
        new TargetColumn(
            source, index, options.task != null ? options.task : task, categorical[index]);
    List<Column> kept = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      if (numeric[i] && categorical[i]) {
        throw new TableException(
            "both --numeric and --categorical name " + source.describe(i) + "; choose one");
      }
      if (i != index && !ignored[i]) {
        kept.add(new Column(source, i, kept.size(), numeric[i], categorical[i]));
      }
    }
    columns = kept.toArray(new Column[0]);
    cells = new Cells(columns.length);
    totals = source instanceof DelimitedSource ? new Totals(columns.length) : null;
  }

  Table load() throws IOException {
    long withoutTarget = 0;
    long lastLine = 0;
    double[] row = new double[columns.length];
    while (source.next()) {
      if (target.read()) {
        readRow(row);
        lastLine = source.line();
      } else {
        withoutTarget++;
      }
    }
    if (cells.rows == 0) {
      throw new TableException(
          source.input.name
              + (withoutTarget == 0
                  ? " has no rows of data"
                  : " has no values in the target, "
                      + source.describe(target.index)
                      + "; choose another with --target"));
    }
    cells.finish();
    if (withoutTarget > 0) {
      source.notes.add("Left out " + Notes.count(withoutTarget, "row") + " without a target.");
    }
    List<Column> features = chooseFeatures();
    target.refuseStrayWords();
    if (endsWithTotals(features)) {
      dropLastRow(features);
      source.notes.add("Left out line " + lastLine + ", which holds the totals of the rows above.");
    }
    List<String> names = new ArrayList<>();
    long[] missing = new long[features.size()];
    int known = Math.max(usedWidth, target.index + 1);
    for (Column column : features) {
      column.sortCategories(source);
      missing[names.size()] = column.missing;
      names.add(column.name);
      known = Math.max(known, column.index + 1);
    }
    source.notes.add(0, target.decide());
    Notes.add(source.notes, "Imputed", "missing value", names, missing);
    return new Table(source, source.names().subList(0, known), features, cells, target);
  }

  private void readRow(double[] row) throws TableException {
    for (int i = 0; i < row.length; i++) {
      row[i] = columns[i].read(source, cells);
    }
    cells.add(row, source);
    if (totals != null) {
      totals.add(row);
    }
  }

  private List<Column> chooseFeatures() throws TableException {
    List<Column> features = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (Column column : columns) {
      // Beside few other columns, 1, 2, 3 may be the very thing to learn from.
      column.judge(source, cells, column.index == 0 && columns.length > 2);
      if (column.leftOut == null) {
        features.add(column);
      } else if (column.index < usedWidth) {
        reasons.add("Left out " + source.describe(column.index) + ": " + column.leftOut + ".");
      }
    }
    if (features.isEmpty()) {
      throw new TableException(
          source.input.name
              + " has no column to learn from beside the target. "
              + (usedWidth == 1
                  ? "If its cells are not split by commas, semicolons or tabs, give --delimiter."
                  : String.join(" ", reasons.subList(0, Math.min(reasons.size(), 5)))));
    }
    source.notes.addAll(reasons.subList(0, Math.min(reasons.size(), LISTED)));
    if (reasons.size() > LISTED) {
      source.notes.add(
          "Left out " + Notes.count(reasons.size() - LISTED, "more column") + " likewise.");
    }
    return features;
  }

  private boolean endsWithTotals(List<Column> features) {
    boolean[] numeric = new boolean[columns.length];
    for (Column column : features) {
      numeric[column.slot] = column.tally == null;
    }
    return totals != null && totals.inLastRow(numeric);
  }

  private void dropLastRow(List<Column> features) {
    for (Column column : features) {
      double value = cells.get(cells.rows - 1, column.slot);
      if (Double.isNaN(value)) {
        column.missing--;
      } else if (column.tally != null) {
        column.tally.values.get((int) value).count--;
      }
    }
    cells.rows--;
    target.dropLastRow();
  }
}
