package io.lanewise.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The column to predict. Its values are counted for as long as they could be classes. */
final class TargetColumn {
  private static final int FEW_CLASSES = 20;

  final String name;
  final int index;

  /** Empty for a regression. */
  List<String> labels = List.of();

  /** Each row's number or class; while there is a tally, its code. */
  double[] values = new double[64];

  private final Source source;
  private final boolean exact;
  private final @Nullable Task asked;
  private @Nullable Tally tally;
  private int rows;

  TargetColumn(Source source, int index, @Nullable Task asked, boolean exact) {
    this.name = source.names().get(index);
    this.index = index;
    this.source = source;
    this.asked = asked;
    this.exact = exact && asked == Task.CLASSIFY;
    this.tally = asked == Task.REGRESS ? null : new Tally();
  }

  /** Takes the current row's target, unless it is missing. */
  boolean read() throws TableException {
    double value;
    if (tally == null) {
      value = source.requireNumber(index);
    } else {
      String text = exact ? source.literal(index) : source.text(index);
      value = text.isEmpty() ? Double.NaN : tally.add(source, index, text, false);
    }
    if (Double.isNaN(value)) {
      return false;
    }
    if (rows == values.length) {
      values = Arrays.copyOf(values, (int) Math.min(rows * 3L / 2, Limits.VALUES));
    }
    values[rows++] = value;
    if (tally != null && tally.values.size() > Limits.CATEGORIES) {
      refuseStrayWords();
      if (asked == Task.CLASSIFY || tally.hasWords()) {
        throw unfit("has more classes than the limit of " + Limits.CATEGORIES);
      }
      toNumbers(tally);
    }
    return true;
  }

  void refuseStrayWords() throws TableException {
    if (tally != null && !exact) {
      tally.refuseStrayWords(source, index);
    }
  }

  void dropLastRow() {
    rows--;
    if (tally != null) {
      tally.values.get((int) values[rows]).count--;
    }
  }

  /** Chooses the task and returns a sentence that states it. */
  String decide() throws TableException {
    String reason = asked != null ? "as asked" : "which holds many different numbers";
    if (tally != null) {
      Tally counts = tally;
      int[] places = new int[counts.values.size()];
      List<String> notes = new ArrayList<>();
      List<String> found = counts.sort(counts.merge(exact), places, source.describe(index), notes);
      if (found.size() < 2) {
        throw unfit("has only the value " + Names.list(found) + ", so there is nothing to learn");
      }
      if (asked == null
          && counts.hasWords()
          && found.size() > FEW_CLASSES
          && 2 * found.size() > rows) {
        throw unfit(
            "has "
                + found.size()
                + " different words in "
                + rows
                + " rows, too many for classes (unless you give --task classify)");
      }
      if (asked != null || counts.hasWords() || numbersAreClasses(counts, found.size())) {
        for (int row = 0; row < rows; row++) {
          values[row] = places[(int) values[row]];
        }
        labels = found;
        source.notes.addAll(notes);
        reason = counts.hasWords() ? "which holds words" : "which holds few different numbers";
        return "Classification into "
            + found.size()
            + " classes of "
            + source.describe(index)
            + ", "
            + (asked != null ? "as asked" : reason)
            + (asked != null || counts.hasWords() ? "." : " (--task regress overrides this).");
      }
      toNumbers(counts);
    }
    return "Regression of "
        + source.describe(index)
        + ", "
        + reason
        + (asked != null ? "." : " (--task classify overrides this).");
  }

  /** Two values; a few whole numbers that recur; or 0 or 1 to n, all about as common. */
  private boolean numbersAreClasses(Tally counts, int distinct) {
    double least = Double.MAX_VALUE;
    double greatest = -Double.MAX_VALUE;
    int rarest = rows;
    for (Tally.Value value : counts.values) {
      if (value.count > 0) {
        if (value.number != Math.rint(value.number)) {
          return false;
        }
        least = Math.min(least, value.number);
        greatest = Math.max(greatest, value.number);
        rarest = Math.min(rarest, value.count);
      }
    }
    boolean numbered = (least == 0 || least == 1) && greatest - least + 1 == distinct;
    if (distinct <= FEW_CLASSES) {
      return distinct == 2 || rows >= (numbered ? 2 : 5) * distinct;
    }
    return source instanceof IdxSource
        || (numbered && rarest >= 10 && 2L * rarest * distinct >= rows);
  }

  private void toNumbers(Tally counts) {
    for (int row = 0; row < rows; row++) {
      values[row] = counts.values.get((int) values[row]).number;
    }
    tally = null;
  }

  private TableException unfit(String cause) {
    return new TableException(
        source.input.name
            + ": the target, "
            + source.describe(index)
            + ", "
            + cause
            + "; choose another with --target");
  }
}
