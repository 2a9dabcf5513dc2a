package io.lanewise.spark;

import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Target;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Reads each of a model's features from the column of its name. For one thread. */
final class NamedColumns {
  private final Encoding encoding;
  private final Feature[] features;
  private final int[] columns;
  private final double[] raw;

  /** Throws {@link IllegalArgumentException} unless each feature has exactly one column. */
  NamedColumns(Encoding encoding, String[] names) {
    this.encoding = encoding;
    features = encoding.features().toArray(new Feature[0]);
    Map<String, Integer> places = new HashMap<>();
    Set<Integer> repeated = new HashSet<>();
    for (int i = 0; i < names.length; i++) {
      if (places.put(names[i], i) != null) {
        repeated.add(i);
      }
    }
    // A row whose values are their own places shows how the model matches the names.
    List<Feature.Numeric> plain =
        encoding.features().stream()
            .map(feature -> Feature.Numeric.unscaled(feature.name()))
            .toList();
    raw = Encoding.of(plain, Target.NONE).raw(places);
    columns = new int[raw.length];
    for (int i = 0; i < raw.length; i++) {
      columns[i] = (int) raw[i];
      if (repeated.contains(columns[i])) {
        throw new IllegalArgumentException(
            "several columns are named \""
                + names[columns[i]]
                + "\", which the model reads; keep one of them");
      }
    }
  }

  /** The raw row, in an array that the next call may reuse. */
  double[] read(Row row) {
    for (int i = 0; i < raw.length; i++) {
      Object value = row.get(columns[i]);
      if (value == null) {
        raw[i] = Double.NaN;
      } else if (features[i] instanceof Feature.Categorical categorical) {
        raw[i] = categorical.code(value.toString());
      } else if (value instanceof Number number && !Double.isInfinite(number.doubleValue())) {
        raw[i] = number.doubleValue();
      } else {
        return convert(row);
      }
    }
    return raw;
  }

  /** Leaves booleans, text and faults to the model's own rules. */
  private double[] convert(Row row) {
    Map<String, @Nullable Object> values = new HashMap<>(2 * features.length);
    for (int i = 0; i < features.length; i++) {
      values.put(features[i].name(), row.get(columns[i]));
    }
    return encoding.raw(values);
  }
}
