package io.lanewise.data;

import static io.lanewise.data.TableException.quote;

import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A table that has been read and typed but not yet encoded, so that an encoding can be {@linkplain
 * #fit fitted} on its training rows alone. Rows count from 0, without those that had no target.
 * Threads may share it until {@link #encodeInPlace} is called.
 */
public final class Table {
  private final String file;
  private final boolean image;
  private final List<String> columns;
  private final List<Column> features;
  private final List<String> notes;
  private final Cells cells;
  private final String targetName;
  private final List<String> labels;
  private final double[] targets;
  private boolean spent;

  Table(
      Source source,
      List<String> columns,
      List<Column> features,
      Cells cells,
      TargetColumn target) {
    this.file = source.input.name;
    this.image = source instanceof IdxSource;
    this.columns = List.copyOf(columns);
    this.features = features;
    this.notes = List.copyOf(source.notes);
    this.cells = cells;
    this.targetName = target.name;
    this.labels = List.copyOf(target.labels);
    this.targets = target.values;
  }

  /** The number of rows, at least 1. */
  public int rows() {
    return cells.rows;
  }

  /** The numbers of all the rows, in a new array. */
  public int[] allRows() {
    int[] rows = new int[rows()];
    for (int row = 0; row < rows.length; row++) {
      rows[row] = row;
    }
    return rows;
  }

  /** The task that was asked for, or chosen from the target. */
  public Task task() {
    return labels.isEmpty() ? Task.REGRESS : Task.CLASSIFY;
  }

  /** The classes of all the rows, numbers by size and then words; empty for a regression. */
  public List<String> labels() {
    return labels;
  }

  /** Each row's position in {@link #labels()}, in a new array; all 0 for a regression. */
  public int[] classes() {
    int[] classes = new int[rows()];
    for (int row = 0; row < classes.length && !labels.isEmpty(); row++) {
      classes[row] = (int) targets[row];
    }
    return classes;
  }

  /** Sentences for the user: the task and why, what was left out and why, what was imputed. */
  public List<String> notes() {
    return notes;
  }

  /**
   * Takes the scaling, the fill values and the categories from the given rows alone.
   *
   * @throws IllegalArgumentException if there is no row
   * @throws TableException if no feature has a value in those rows
   */
  public Encoding fit(int[] rows) throws TableException {
    check(rows);
    Statistics statistics = new Statistics(cells.origins);
    Statistics ofTarget = new Statistics(new double[] {targets[rows[0]]});
    double[] stored = new double[cells.width];
    double[] target = new double[1];
    for (int row : rows) {
      cells.read(row, stored);
      statistics.add(stored);
      target[0] = targets[row];
      ofTarget.add(target);
    }
    int[] numeric = new int[features.size()];
    int count = 0;
    for (Column column : features) {
      numeric[count] = column.slot;
      count += column.tally == null ? 1 : 0;
    }
    double pixelRange = statistics.pixelRange(Arrays.copyOf(numeric, count), image);
    List<Feature> fitted = new ArrayList<>();
    for (Column column : features) {
      fitted.add(
          column.tally == null
              ? statistics
                  .feature(column.name, column.slot, pixelRange)
                  .withOrigin(cells.origins[column.slot])
              : fitCategories(column, rows));
      count += column.tally == null ? 0 : fitted.getLast().width();
    }
    if (count == 0) {
      throw new TableException(file + " has no values in its training rows; give more rows");
    }
    Target meaning =
        labels.isEmpty()
            ? new Target.Values(List.of(ofTarget.standardised(targetName, 0)))
            : new Target.Classes(targetName, labels);
    return Encoding.of(fitted, meaning).withColumns(columns);
  }

  private Feature fitCategories(Column column, int[] rows) {
    int[] counts = new int[column.categories.size()];
    for (int row : rows) {
      double code = cells.get(row, column.slot);
      if (!Double.isNaN(code)) {
        counts[column.places[(int) code]]++;
      }
    }
    List<String> seen = new ArrayList<>();
    int commonest = Feature.Categorical.UNSEEN;
    int most = 0;
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] > most) {
        most = counts[i];
        commonest = seen.size();
      }
      if (counts[i] > 0) {
        seen.add(column.categories.get(i));
      }
    }
    return new Feature.Categorical(column.name, seen, commonest);
  }

  /**
   * Encodes the given rows, in that order, into new arrays.
   *
   * @throws TableException if the encoding is for other columns, or the heap is too small
   */
  public Rows encode(Encoding encoding, int[] rows) throws TableException {
    check(rows);
    return encode(encoding, rows, Limits.newRows(file, rows.length, encoding.width()));
  }

  /**
   * As {@link #encode}, but reuses the table's memory where the encoded rows fit in it, so that
   * {@link Rows#inputs()} may have room to spare. Nothing can be fitted or encoded afterwards.
   *
   * @throws IllegalArgumentException unless the rows are in ascending order
   */
  public Rows encodeInPlace(Encoding encoding, int[] rows) throws TableException {
    check(rows);
    for (int i = 1; i < rows.length; i++) {
      if (rows[i] <= rows[i - 1]) {
        throw new IllegalArgumentException(
            "row " + rows[i] + " follows row " + rows[i - 1] + "; give them in ascending order");
      }
    }
    Rows encoded =
        encoding.width() <= cells.width
            ? encode(encoding, rows, cells.values)
            : encode(encoding, rows);
    spent = true;
    cells.values = new float[0];
    return encoded;
  }

  private void check(int[] rows) {
    if (spent) {
      throw new IllegalStateException("the table has been encoded in place; read it again");
    }
    if (rows.length == 0) {
      throw new IllegalArgumentException("no rows were given; give at least one");
    }
    for (int row : rows) {
      Objects.checkIndex(row, rows());
    }
  }

  private Rows encode(Encoding encoding, int[] rows, float[] inputs) throws TableException {
    Rows encoded = new Rows(file, encoding, inputs, rows.length, true);
    encodeTargets(encoding.target(), rows, encoded);
    Column[] sources = sources(encoding);
    List<Feature> wanted = encoding.features();
    int[] slots = new int[sources.length];
    List<Recoding> recodings = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      slots[i] = sources[i].slot;
      if (wanted.get(i) instanceof Feature.Categorical feature) {
        recodings.add(new Recoding(i, sources[i], feature));
      }
    }
    double[] stored = new double[cells.width];
    double[] raw = new double[slots.length];
    for (int i = 0; i < rows.length; i++) {
      cells.read(rows[i], stored);
      gather(stored, slots, recodings, raw);
      encoded.setInputs(i, raw);
    }
    return encoded;
  }

  private static void gather(double[] stored, int[] slots, List<Recoding> recodings, double[] raw) {
    for (int i = 0; i < raw.length; i++) {
      raw[i] = stored[slots[i]];
    }
    for (int i = 0; i < recodings.size(); i++) {
      recodings.get(i).apply(raw);
    }
  }

  /** The column behind each of an encoding's features. */
  private Column[] sources(Encoding encoding) throws TableException {
    List<String> names = new ArrayList<>();
    for (Column column : features) {
      names.add(column.name);
    }
    Names index = new Names(names);
    Column[] sources = new Column[encoding.rawWidth()];
    int next = 0;
    for (Feature feature : encoding.features()) {
      int found = encoding.isIdentity() ? next : index.find(feature.name());
      if (found < 0
          || (encoding.isIdentity() && sources.length != names.size())
          || (feature instanceof Feature.Numeric && features.get(found).tally != null)) {
        throw new TableException(
            file
                + " has no column like the model's "
                + quote(feature.name())
                + " among "
                + Names.list(names)
                + "; use the table and the options that it was trained with");
      }
      sources[next++] = features.get(found);
    }
    return sources;
  }

  private void encodeTargets(Target target, int[] rows, Rows encoded) throws TableException {
    if (labels.isEmpty() == target instanceof Target.Classes) {
      throw new TableException(
          file + " was read for another task than the model's; give the model's with --task");
    }
    int[] classes = new int[labels.size()];
    for (int i = 0; i < classes.length; i++) {
      classes[i] = ((Target.Classes) target).indexOf(labels.get(i));
      if (classes[i] < 0) {
        throw new TableException(
            file
                + " has the class "
                + quote(labels.get(i))
                + ", which the model lacks; remove those rows, or train a new model");
      }
    }
    for (int i = 0; i < rows.length; i++) {
      double value = targets[rows[i]];
      encoded.setTarget(i, labels.isEmpty() ? value : classes[(int) value]);
    }
    encoded.encodeTargets();
  }

  /** Turns a column's own codes, or its numbers, into the codes of a feature. */
  private static final class Recoding {
    private final int position;
    private final Feature.Categorical feature;
    private final double[] codes;

    Recoding(int position, Column column, Feature.Categorical feature) {
      this.position = position;
      this.feature = feature;
      this.codes = new double[column.places.length];
      for (int code = 0; code < codes.length; code++) {
        int place = column.places[code];
        codes[code] = place < 0 ? Double.NaN : feature.code(column.categories.get(place));
      }
    }

    void apply(double[] raw) {
      double stored = raw[position];
      if (!Double.isNaN(stored)) {
        raw[position] = codes.length > 0 ? codes[(int) stored] : feature.code(Column.spell(stored));
      }
    }
  }
}
