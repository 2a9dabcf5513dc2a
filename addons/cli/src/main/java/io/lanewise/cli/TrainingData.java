package io.lanewise.cli;

import io.lanewise.data.Rows;
import io.lanewise.data.Table;
import io.lanewise.model.Encoding;
import io.lanewise.model.Model;
import io.lanewise.model.Target;
import io.lanewise.train.Dataset;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table, split and encoded.
 *
 * @param heldOut null if every row is trained on
 * @param notes what the reader found out and decided
 */
record TrainingData(
    Encoding encoding, Rows training, @Nullable Rows heldOut, List<String> notes, long seed) {
  /** The property that tells one split from another. */
  private static final String SPLIT = "train.split";

  private static final String EVERY_ROW = "none";
  private static final String CHANGED = "changed";

  /** Whether the model's run held no row out. */
  static boolean usedEveryRow(Model model) {
    return EVERY_ROW.equals(model.properties().get(SPLIT));
  }

  /** Whether an earlier run of the model may have trained on rows that are held out now. */
  static boolean hasChangedSplit(Model model) {
    return CHANGED.equals(model.properties().get(SPLIT));
  }

  /** Notes this split among a model's properties. */
  void addTo(Map<String, String> properties, boolean resumed) {
    String split =
        heldOut == null ? EVERY_ROW : training.count() + "+" + heldOut.count() + ", seed " + seed;
    boolean same = !resumed || heldOut == null || split.equals(properties.get(SPLIT));
    properties.put(SPLIT, same ? split : CHANGED);
  }

  /** Uses up the table. Unless an encoding is given, one is fitted on the training rows alone. */
  static TrainingData of(Table table, @Nullable Encoding given, double holdout, long seed)
      throws IOException {
    int[] training = table.allRows();
    int[] held = {};
    if (holdout > 0) {
      // Only the classes matter to the split, which keeps each in proportion.
      int classes = Math.max(2, table.labels().size());
      Dataset.Split split =
          Dataset.ofClasses(new float[table.rows()], table.classes(), classes).split(holdout, seed);
      training = split.training().arrayRows();
      held = split.heldOut().arrayRows();
    }
    Encoding encoding = given == null ? table.fit(training) : given;
    Rows heldOut = held.length == 0 ? null : table.encode(encoding, held);
    return new TrainingData(
        encoding, table.encodeInPlace(encoding, training), heldOut, table.notes(), seed);
  }

  /** The number of classes; 0 for a regression. */
  int classes() {
    return encoding.target() instanceof Target.Classes target ? target.labels().size() : 0;
  }

  /** The rows with targets for this many outputs: ±1 if {@code signed}, else 1 and 0. */
  Dataset dataset(Rows rows, int outputs, boolean signed) {
    if (classes() == 0 || (!signed && outputs == classes())) {
      return rows.dataset();
    }
    float[] targets = new float[rows.count() * outputs];
    for (int i = 0; i < targets.length; i++) {
      boolean member = rows.classes()[i / outputs] == (outputs == 1 ? 1 : i % outputs);
      targets[i] = member ? 1 : signed ? -1 : 0;
    }
    return Dataset.of(rows.inputs(), encoding.width(), targets, outputs, rows.count());
  }
}
