package io.lanewise.data;

import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Spelling;
import io.lanewise.model.Target;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's rows in a model's encoding, in order, a block at a time. For one thread. */
public final class RowStream implements Closeable {
  private static final int BLOCK_VALUES = 1 << 18;
  private static final int BLOCK_ROWS = 4096;

  private final Source source;
  private final Encoding encoding;
  private final Match match;
  private final Feature[] features;
  private final double[] raw;

  /** Each column's feature, or {@link Match#NONE}; and room for those that a sparse row lists. */
  private final int[] featureOf;

  private final int[] listed;
  private final long[] imputed;
  private final long[] unseen;
  private final int blockRows;
  private final Rows block;
  private final @Nullable Totals totals;
  private long lastLine;
  private long unseenLabels;
  private long withoutTarget;

  RowStream(Source source, Encoding encoding, Match match) throws TableException {
    this.source = source;
    this.encoding = encoding;
    this.match = match;
    features = encoding.features().toArray(new Feature[0]);
    raw = new double[features.length];
    listed = new int[features.length];
    featureOf = new int[source.names().size()];
    Arrays.fill(featureOf, Match.NONE);
    for (int i = 0; i < features.length; i++) {
      featureOf[match.features[i]] = i;
    }
    imputed = new long[features.length];
    unseen = new long[features.length];
    int classes = encoding.target() instanceof Target.Classes c ? c.labels().size() : 1;
    int widest = Math.max(encoding.width(), classes);
    blockRows = Math.clamp(BLOCK_VALUES / widest, 1, BLOCK_ROWS);
    block = newRows();
    // A prediction for a row of totals does no harm, but it would spoil a score.
    boolean scored = match.target != Match.NONE && source instanceof DelimitedSource;
    totals = scored ? new Totals(raw.length) : null;
  }

  private Rows newRows() throws TableException {
    float[] inputs = Limits.newRows(source.input.name, blockRows, encoding.width());
    return new Rows(source.input.name, encoding, inputs, blockRows, match.target != Match.NONE);
  }

  /**
   * Returns the next rows, one for each of the table's, or null at the end. Each call overwrites
   * the rows that the last one returned.
   */
  public @Nullable Rows next() throws IOException {
    return fill(block, blockRows, true).count() == 0 ? null : block;
  }

  /** Returns all the remaining rows, except those whose target is needed and missing. */
  public Rows readAll() throws IOException {
    return fill(newRows(), Integer.MAX_VALUE, false);
  }

  private Rows fill(Rows rows, int limit, boolean keepsAll) throws IOException {
    rows.clear();
    for (int row = 0; row < limit && source.next(); row = rows.count()) {
      long before = withoutTarget;
      double target = match.target == Match.NONE ? 0 : readTarget();
      if (keepsAll || withoutTarget == before) {
        rows.resize(row + 1);
        if (!(source instanceof LibsvmSource pairs && readListed(pairs, rows, row))) {
          readFeatures();
          rows.setInputs(row, raw);
        }
        if (match.target != Match.NONE) {
          rows.setTarget(row, target);
        }
        if (totals != null && withoutTarget == before) {
          totals.add(raw);
          lastLine = source.line();
        }
      }
    }
    if (totals != null && rows.count() < limit) {
      refuseTotals(totals);
    }
    rows.encodeTargets();
    return rows;
  }

  private void refuseTotals(Totals totals) throws TableException {
    boolean[] numeric = new boolean[features.length];
    for (int i = 0; i < numeric.length; i++) {
      numeric[i] = features[i] instanceof Feature.Numeric;
    }
    if (totals.inLastRow(numeric)) {
      throw new TableException(
          source.input.name
              + ", line "
              + lastLine
              + ": the row holds the totals of the rows above, and would spoil the score; remove it");
    }
  }

  /** False if the row has to be read in full: its values are many, missing or out of order. */
  private boolean readListed(LibsvmSource pairs, Rows rows, int row) {
    int count = 0;
    for (int i = 0; i < pairs.count; i++) {
      int feature = featureOf[pairs.columns[i]];
      double value = pairs.number(pairs.columns[i]);
      if (feature != Match.NONE) {
        if (Double.isNaN(value) || (count > 0 && feature <= listed[count - 1])) {
          return false;
        }
        listed[count] = feature;
        raw[count++] = value;
      }
    }
    return rows.setInputs(row, listed, raw, count);
  }

  private void readFeatures() throws TableException {
    for (int i = 0; i < raw.length; i++) {
      int column = match.features[i];
      if (features[i] instanceof Feature.Numeric numeric) {
        raw[i] = source.requireNumber(column);
        if (Double.isNaN(raw[i]) && !Double.isNaN(numeric.fill())) {
          imputed[i]++;
        }
      } else {
        raw[i] = ((Feature.Categorical) features[i]).code(source.literal(column));
        imputed[i] += Double.isNaN(raw[i]) ? 1 : 0;
        unseen[i] += raw[i] == Feature.Categorical.UNSEEN ? 1 : 0;
      }
    }
  }

  private double readTarget() throws TableException {
    if (encoding.target() instanceof Target.Classes classes) {
      String label = source.literal(match.target);
      if (label.isEmpty() || (Spelling.isMissing(label) && !classes.labels().contains(label))) {
        withoutTarget++;
        return Rows.MISSING;
      }
      int index = classes.indexOf(label);
      if (index < 0 && Double.isFinite(source.number(match.target))) {
        index = classes.indexOf(Numbers.spell(source.number(match.target)));
      }
      unseenLabels += index < 0 ? 1 : 0;
      return index < 0 ? Rows.UNSEEN : index;
    }
    double value = source.requireNumber(match.target);
    withoutTarget += Double.isNaN(value) ? 1 : 0;
    return value;
  }

  /** Sentences for the user about the rows read so far: what was imputed, unseen or skipped. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>(source.notes);
    List<String> names = Match.featureNames(encoding);
    Notes.add(notes, "Imputed", "missing value", names, imputed);
    Notes.add(notes, "Encoded as no category", "unseen value", names, unseen);
    if (unseenLabels > 0) {
      notes.add("Found " + Notes.count(unseenLabels, "row") + " of a class that the model lacks.");
    }
    if (withoutTarget > 0) {
      notes.add("Found " + Notes.count(withoutTarget, "row") + " without a target.");
    }
    return notes;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
