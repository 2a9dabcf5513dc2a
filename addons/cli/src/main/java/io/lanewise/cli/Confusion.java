package io.lanewise.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts rows by their true and their predicted class. */
final class Confusion {
  /** With more classes than this, people are shown the most frequent mistakes instead. */
  private static final int MOST_SHOWN = 40;

  /** The matrix grows with the square of the classes; beyond this it would swamp the JSON. */
  private static final int MOST_IN_JSON = 1000;

  private static final int MISTAKES_SHOWN = 20;

  record Mistake(String actual, String predicted, int rows) {}

  private final List<String> labels;
  private final Map<Long, Integer> counts = new HashMap<>();

  Confusion(List<String> labels) {
    this.labels = labels;
  }

  void add(int actual, int predicted) {
    counts.put(cell(actual, predicted), count(actual, predicted) + 1);
  }

  int count(int actual, int predicted) {
    return counts.getOrDefault(cell(actual, predicted), 0);
  }

  private long cell(int actual, int predicted) {
    return (long) actual * labels.size() + predicted;
  }

  List<String> labels() {
    return labels;
  }

  boolean isReadable() {
    return labels.size() <= MOST_SHOWN;
  }

  List<Mistake> mostFrequentMistakes() {
    int classes = labels.size();
    return counts.entrySet().stream()
        .filter(cell -> cell.getKey() / classes != cell.getKey() % classes)
        .sorted(
            Map.Entry.<Long, Integer>comparingByValue(Comparator.reverseOrder())
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(MISTAKES_SHOWN)
        .map(cell ->
            new Mistake(
                labels.get((int) (cell.getKey() / classes)),
                labels.get((int) (cell.getKey() % classes)),
                cell.getValue()))
        .toList();
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>(List.of(""));
    List<List<String>> rows = new ArrayList<>();
    if (isReadable()) {
      lines.add("confusion matrix: a row is the true class, a column the predicted one");
      rows.add(new ArrayList<>(List.of("")));
      rows.get(0).addAll(labels);
      for (int actual = 0; actual < labels.size(); actual++) {
        List<String> row = new ArrayList<>(List.of(labels.get(actual)));
        for (int predicted = 0; predicted < labels.size(); predicted++) {
          row.add(Integer.toString(count(actual, predicted)));
        }
        rows.add(row);
      }
    } else {
      lines.add("the largest mistakes in the confusion matrix of " + labels.size() + " classes");
      rows.add(List.of("true", "predicted", "rows"));
      for (Mistake mistake : mostFrequentMistakes()) {
        rows.add(List.of(mistake.actual(), mistake.predicted(), Text.count(mistake.rows())));
      }
    }
    lines.addAll(Text.table(rows, true));
    return lines;
  }

  void addTo(JsonObject json) {
    JsonArray names = new JsonArray();
    for (String label : labels) {
      names.add(label);
    }
    json.add("labels", names);
    if (labels.size() <= MOST_IN_JSON) {
      JsonArray matrix = new JsonArray();
      for (int actual = 0; actual < labels.size(); actual++) {
        JsonArray row = new JsonArray();
        for (int predicted = 0; predicted < labels.size(); predicted++) {
          row.add(count(actual, predicted));
        }
        matrix.add(row);
      }
      json.add("confusion", matrix);
    }
  }
}
