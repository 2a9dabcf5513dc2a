package io.lanewise.onnx;

import io.lanewise.model.ColumnRange;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Scores;
import io.lanewise.model.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The names that a graph has no place for, kept in an exported file's metadata so that reading it
 * back gives a model that takes the same table. A list is one entry an item, with keys KEY.0, KEY.1
 * and so on, so no text needs quoting.
 */
final class Metadata {
  private static final String FEATURE = "lanewise.feature";
  private static final String CATEGORY = "lanewise.category.";
  private static final String MISSING = "lanewise.missing.";
  private static final String COLUMN = "lanewise.column";
  private static final String OUTPUT = "lanewise.output";
  private static final String TARGET = "lanewise.target";
  private static final String LABEL = "lanewise.label";
  private static final String SCORES = "lanewise.scores";

  private Metadata() {}

  static List<Map.Entry<String, String>> of(Model model, List<ColumnRange> outputs) {
    List<Map.Entry<String, String>> entries = new ArrayList<>();
    Encoding encoding = model.encoding();
    List<Feature> features = encoding.isIdentity() ? List.of() : encoding.features();
    put(entries, FEATURE, features.stream().map(Feature::name).toList());
    for (int i = 0; i < features.size(); i++) {
      if (features.get(i) instanceof Feature.Categorical feature) {
        put(entries, CATEGORY + i, feature.categories());
        entries.add(Map.entry(MISSING + i, Integer.toString(feature.fill())));
      }
    }
    put(entries, COLUMN, encoding.columns());
    put(entries, OUTPUT, names(outputs));
    if (encoding.target() instanceof Target.Classes classes) {
      Scores scores = model.scores();
      put(entries, TARGET, List.of(classes.name()));
      put(entries, LABEL, classes.labels());
      put(entries, SCORES, List.of(scores.from(), scores.width(), scores.probabilities()));
    } else if (encoding.target() instanceof Target.Values values) {
      put(entries, TARGET, values.columns().stream().map(Feature::name).toList());
    }
    return entries;
  }

  static boolean hasLabels(Map<String, String> entries) {
    return !list(entries, LABEL).isEmpty();
  }

  /** Adds the names to a model, as far as it still has the inputs and outputs they were for. */
  static Model restore(Map<String, String> entries, Model model, List<ColumnRange> outputs) {
    List<String> written = list(entries, OUTPUT);
    if (written.isEmpty()) {
      return model;
    }
    Encoding encoding = model.encoding();
    List<Feature> features = features(entries);
    long width = 0;
    for (Feature feature : features) {
      width += feature.width();
    }
    if (width == model.network().inputs()) {
      encoding = Encoding.of(features, encoding.target()).withColumns(list(entries, COLUMN));
    }
    List<String> targets = list(entries, TARGET);
    List<String> scores = list(entries, SCORES);
    if (targets.isEmpty() || !written.equals(names(outputs))) {
      return Model.of(model.network(), encoding, model.scores());
    }
    if (scores.size() != 3) {
      Target values = new Target.Values(targets.stream().map(Feature.Numeric::unscaled).toList());
      return Model.of(model.network(), encoding.withTarget(values));
    }
    return Model.of(
        model.network(),
        encoding.withTarget(new Target.Classes(targets.get(0), list(entries, LABEL))),
        new Scores(
            Integer.parseInt(scores.get(0)),
            Integer.parseInt(scores.get(1)),
            Boolean.parseBoolean(scores.get(2))));
  }

  private static List<Feature> features(Map<String, String> entries) {
    List<Feature> features = new ArrayList<>();
    boolean hasCategories = false;
    for (String key : entries.keySet()) {
      hasCategories |= key.startsWith(MISSING);
    }
    for (String name : list(entries, FEATURE)) {
      int index = features.size();
      String fill = hasCategories ? entries.get(MISSING + index) : null;
      features.add(
          fill == null
              ? Feature.Numeric.unscaled(name)
              : new Feature.Categorical(
                  name, list(entries, CATEGORY + index), Integer.parseInt(fill)));
    }
    return features;
  }

  static List<String> names(List<ColumnRange> ranges) {
    List<String> names = new ArrayList<>();
    for (ColumnRange range : ranges) {
      names.add(range.name());
    }
    return names;
  }

  private static void put(List<Map.Entry<String, String>> entries, String key, List<?> items) {
    for (int i = 0; i < items.size(); i++) {
      entries.add(Map.entry(key + "." + i, items.get(i).toString()));
    }
  }

  private static List<String> list(Map<String, String> entries, String key) {
    List<String> items = new ArrayList<>();
    for (String item;
        !entries.isEmpty() && (item = entries.get(key + "." + items.size())) != null; ) {
      items.add(item);
    }
    return items;
  }
}
