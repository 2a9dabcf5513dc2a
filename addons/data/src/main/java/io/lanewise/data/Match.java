package io.lanewise.data;

import static io.lanewise.data.TableException.quote;

import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which columns of a source hold a model's features and its target. */
final class Match {
  static final int NONE = -1;

  final int[] features;
  final int target;

  private Match(int[] features, int target) {
    this.features = features;
    this.target = target;
  }

  /** Whether the model's columns have only numbers for names. */
  static boolean isPositional(Encoding model) {
    List<String> columns = model.columns();
    int count = columns.size() - (columns.contains(Source.LABEL) ? 1 : 0);
    boolean numbered = count > 0;
    for (int i = 0; numbered && i < count; i++) {
      numbered = columns.get(i).equals(Integer.toString(i + 1));
    }
    return numbered || model.isIdentity();
  }

  static Match of(Source source, Encoding model, TableReader options, boolean withTarget)
      throws TableException {
    if (withTarget
        && model.target() instanceof Target.Values values
        && values.columns().size() > 1) {
      throw new TableException(
          "the model has " + values.columns().size() + " targets, but a table has only one");
    }
    Match match;
    if (!(source instanceof DelimitedSource text)) {
      match = ofArray(source, model);
    } else if (!text.header.isEmpty() && !isPositional(model)) {
      match = byName(text, model);
    } else {
      match = byPosition(text, model, options, withTarget);
    }
    if (!withTarget) {
      return new Match(match.features, NONE);
    }
    int target = match.target;
    if (options.target != null && source instanceof DelimitedSource) {
      target = source.column("--target", options.target);
    }
    if (target == NONE) {
      throw new TableException(
          source.input.name
              + " has no column for the target "
              + quote(targetName(model))
              + "; "
              + (source instanceof IdxSource
                  ? "give --labels"
                  : "add it, or name it with --target"));
    }
    return new Match(match.features, target);
  }

  private static String targetName(Encoding model) {
    if (model.target() instanceof Target.Classes classes) {
      return classes.name();
    }
    List<Feature.Numeric> columns = ((Target.Values) model.target()).columns();
    return columns.isEmpty() ? "" : columns.get(0).name();
  }

  /** IDX and LIBSVM rows: the features in order, then any label. */
  private static Match ofArray(Source source, Encoding model) throws TableException {
    List<String> names = source.names();
    int label = names.indexOf(Source.LABEL);
    int width = names.size() - (label == NONE ? 0 : 1);
    List<String> layout = withoutTarget(model);
    if (width != layout.size()) {
      throw wrongWidth(source, width, model);
    }
    return new Match(inLayout(layout, model).features, label);
  }

  /** The training table's columns other than the target, or else the features. */
  static List<String> withoutTarget(Encoding model) {
    List<String> names = new ArrayList<>(model.columns());
    names.remove(targetName(model));
    return names.isEmpty() ? featureNames(model) : names;
  }

  static List<String> featureNames(Encoding model) {
    List<String> names = new ArrayList<>();
    for (Feature feature : model.features()) {
      names.add(feature.name());
    }
    return names;
  }

  private static Match inLayout(List<String> columns, Encoding model) {
    Names names = new Names(columns);
    List<Feature> features = model.features();
    int[] found = new int[features.size()];
    for (int i = 0; i < found.length; i++) {
      found[i] = names.find(features.get(i).name());
    }
    return new Match(found, names.find(targetName(model)));
  }

  private static Match byName(DelimitedSource source, Encoding model) throws TableException {
    Match match = inLayout(source.names(), model);
    Set<String> trained = new HashSet<>(model.columns());
    Set<String> repeated = new HashSet<>();
    for (int i = 0; i < source.header.size(); i++) {
      String name = source.names().get(i);
      if (!name.equals(source.header.get(i)) && !trained.contains(name)) {
        repeated.add(source.header.get(i));
      }
    }
    List<String> lacking = new ArrayList<>();
    boolean[] used = new boolean[source.names().size()];
    for (int i = 0; i < match.features.length; i++) {
      int column = match.features[i];
      if (column == NONE || used[column] || repeated.contains(source.names().get(column))) {
        lacking.add(model.features().get(i).name());
      } else {
        used[column] = true;
      }
    }
    if (!lacking.isEmpty()) {
      throw new TableException(
          source.input.name
              + " must have one column each for "
              + Names.list(lacking)
              + ", which the model needs; its columns are "
              + Names.list(source.header));
    }
    return match;
  }

  /** Columns laid out as in training, with or without the target, or just the features. */
  private static Match byPosition(
      DelimitedSource source, Encoding model, TableReader options, boolean withTarget)
      throws TableException {
    if (model.columns().isEmpty()) {
      return inOrder(source, model, options, withTarget);
    }
    Match full = ofWidth(source.names().size(), model);
    Match trimmed = ofWidth(source.usedWidth, model);
    if (full != null && trimmed != null && !Arrays.equals(full.features, trimmed.features)) {
      throw new TableException(
          source.input.name
              + " has no header and its rows end with a delimiter, so the last cell"
              + " may be a missing value or none at all; add a header");
    }
    Match match = full != null ? full : trimmed;
    if (match == null) {
      throw wrongWidth(source, source.usedWidth, model);
    }
    return match;
  }

  private static @Nullable Match ofWidth(int width, Encoding model) {
    for (List<String> layout :
        List.of(model.columns(), withoutTarget(model), featureNames(model))) {
      if (layout.size() == width) {
        return inLayout(layout, model);
      }
    }
    return null;
  }

  /** With nothing to go by, the features are all the columns that the options leave. */
  private static Match inOrder(
      DelimitedSource source, Encoding model, TableReader options, boolean withTarget)
      throws TableException {
    boolean[] taken = source.columns("--ignore", options.ignore);
    int target = withTarget ? source.usedWidth - 1 : NONE;
    if (options.target != null) {
      target = source.column("--target", options.target);
    }
    int[] features = new int[taken.length];
    int count = 0;
    for (int i = 0; i < taken.length; i++) {
      if (!taken[i] && i != target && (i < source.usedWidth || count < model.rawWidth())) {
        features[count++] = i;
      }
    }
    if (count != model.rawWidth()) {
      throw wrongWidth(source, count, model);
    }
    return new Match(Arrays.copyOf(features, count), target);
  }

  private static TableException wrongWidth(Source source, int width, Encoding model) {
    String trained =
        model.columns().isEmpty()
            ? "; leave out others with --target or --ignore"
            : " from a table of "
                + model.columns().size()
                + " columns; give them in that layout"
                + (isPositional(model) ? "" : ", or add a header that names them");
    return new TableException(
        source.input.name
            + " has "
            + Notes.count(width, "value")
            + " a row, but the model takes "
            + model.rawWidth()
            + trained);
  }
}
