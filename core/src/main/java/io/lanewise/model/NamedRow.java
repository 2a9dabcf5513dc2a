package io.lanewise.model;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns values given by name into a raw row. */
final class NamedRow {
  /** Parsing takes quadratic time, and a service may be sent anything. */
  private static final int LONGEST_NUMBER = 2000;

  private NamedRow() {}

  static double[] toRaw(Encoding encoding, Map<String, ? extends @Nullable Object> row) {
    List<Feature> features = encoding.features();
    double[] raw = new double[features.size()];
    Map<String, @Nullable String> spellings = null;
    for (int i = 0; i < raw.length; i++) {
      Feature feature = features.get(i);
      Object value = row.get(feature.name());
      if (value == null && !row.containsKey(feature.name())) {
        spellings = spellings == null ? otherSpellings(features, row) : spellings;
        String name = spellings.get(Spelling.nameKey(feature.name()));
        if (name == null) {
          throw new IllegalArgumentException(
              "the row has no single value named \""
                  + feature.name()
                  + "\" among "
                  + row.keySet()
                  + "; give one, or null if it is missing");
        }
        value = row.get(name);
      }
      raw[i] = value == null ? Double.NaN : toRaw(feature, value);
    }
    return raw;
  }

  /** The row's names by their key, except a feature's exact name; null where two share a key. */
  private static Map<String, @Nullable String> otherSpellings(
      List<Feature> features, Map<String, ? extends @Nullable Object> row) {
    Map<String, @Nullable String> byKey = new HashMap<>();
    for (String name : row.keySet()) {
      String key = Spelling.nameKey(name);
      byKey.put(key, byKey.containsKey(key) ? null : name);
    }
    for (Feature feature : features) {
      if (row.containsKey(feature.name())) {
        byKey.remove(Spelling.nameKey(feature.name()));
      }
    }
    return byKey;
  }

  private static double toRaw(Feature feature, Object value) {
    if (feature instanceof Feature.Categorical categorical) {
      return categorical.code(value.toString());
    }
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    double number = value instanceof Number n ? n.doubleValue() : parse(feature, value.toString());
    if (Double.isInfinite(number)) {
      throw notANumber(feature, value);
    }
    return number;
  }

  private static double parse(Feature feature, String value) {
    String text = Spelling.clean(value);
    if (text.length() > LONGEST_NUMBER) {
      throw notANumber(feature, text.substring(0, 20) + "... (" + text.length() + " characters)");
    }
    try {
      // Double.parseDouble would also take "12d" and "3f".
      return Spelling.isMissing(text) ? Double.NaN : new BigDecimal(text).doubleValue();
    } catch (NumberFormatException e) {
      throw notANumber(feature, value);
    }
  }

  private static IllegalArgumentException notANumber(Feature feature, Object value) {
    return new IllegalArgumentException(
        "column "
            + feature.name()
            + " is numeric, but \""
            + value
            + "\" was given; give a finite number, or null if it is missing");
  }
}
