package io.lanewise.data;

import static io.lanewise.data.TableException.quote;

import io.lanewise.model.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The distinct values of a column, counted. A value's code is its place in {@link #values}. */
final class Tally {
  /** More distinct numbers than this are measurements rather than the names of categories. */
  private static final int FEW = 12;

  /** One spelling. */
  static final class Value implements Comparable<Value> {
    final int code;
    final String text;

    /** NaN for a word. */
    final double number;

    final long line;
    int count;

    Value(int code, String text, double number, long line) {
      this.code = code;
      this.text = text;
      this.number = number;
      this.line = line;
    }

    boolean isWord() {
      return !(Math.abs(number) <= Float.MAX_VALUE);
    }

    /** Numbers by size, then words. */
    @Override
    public int compareTo(Value other) {
      int order = Double.compare(number, other.number);
      return order != 0 ? order : text.compareTo(other.text);
    }
  }

  final List<Value> values = new ArrayList<>();
  private final Map<String, Value> byText = new HashMap<>();

  /** Counts the current row's cell and returns its code. */
  int add(Source source, int column, String text, boolean asWord) throws TableException {
    Value known = byText.get(text);
    if (known != null) {
      known.count++;
      return known.code;
    }
    return add(text, asWord ? Double.NaN : source.number(column), source.line());
  }

  int add(String text, double number, long line) {
    Value value = byText.get(text);
    if (value == null) {
      value = new Value(values.size(), text, number, line);
      byText.put(text, value);
      values.add(value);
    }
    value.count++;
    return value.code;
  }

  void clear() {
    values.clear();
    byText.clear();
  }

  int total() {
    int total = 0;
    for (Value value : values) {
      total += value.count;
    }
    return total;
  }

  boolean hasWords() {
    return has(true);
  }

  boolean hasNumbers() {
    return has(false);
  }

  private boolean has(boolean words) {
    for (Value value : values) {
      if (value.count > 0 && value.isWord() == words) {
        return true;
      }
    }
    return false;
  }

  /** Refuses a column of numbers with a few words in it, or of numbers written with a unit. */
  void refuseStrayWords(Source source, int column) throws TableException {
    Value first = null;
    Value firstMeasure = null;
    int words = 0;
    int distinctWords = 0;
    int measures = 0;
    for (Value value : values) {
      if (value.isWord()) {
        first = first == null ? value : first;
        words += value.count;
        distinctWords++;
        if (Shapes.isMeasure(value.text)) {
          firstMeasure = firstMeasure == null ? value : firstMeasure;
          measures += value.count;
        }
      }
    }
    int numbers = total() - words;
    int distinctNumbers = values.size() - distinctWords;
    boolean measured = distinctNumbers > FEW || (numbers > words && 2L * distinctNumbers > numbers);
    if (first != null
        && (numbers >= 9L * words
            || (words <= 2 && numbers > words)
            || (measured && distinctWords <= FEW / 2))) {
      throw source.notANumber(first.line, column, first.text);
    }
    if (firstMeasure != null && values.size() > FEW && measures >= 0.9 * words) {
      throw source.error(
          firstMeasure.line,
          column,
          quote(firstMeasure.text)
              + " has a unit, a sign or another decimal mark than the other"
              + " numbers; write plain numbers, or use --categorical or --ignore");
    }
  }

  /**
   * Returns for each code the value that stands for it: the most common of the spellings that
   * differ only as {@link Spelling#valueKey} allows.
   */
  Value[] merge(boolean exact) {
    Value[] merged = values.toArray(new Value[0]);
    if (exact) {
      return merged;
    }
    String[] keys = new String[merged.length];
    Map<String, Value> leaders = new HashMap<>();
    for (Value value : values) {
      String key = Spelling.valueKey(value.isWord() ? value.text : Numbers.spell(value.number));
      keys[value.code] = key;
      Value leader = leaders.get(key);
      leaders.put(key, leader == null || value.count > leader.count ? value : leader);
    }
    boolean caseMatters = false;
    for (Value value : values) {
      Value leader = leaders.getOrDefault(keys[value.code], value);
      merged[value.code] = leader;
      caseMatters |=
          leader != value
              && value.isWord()
              && 10L * value.count > leader.count
              && (Shapes.isCode(value.text) || Shapes.isCode(leader.text));
    }
    for (Value value : values) {
      merged[value.code] = caseMatters && value.isWord() ? value : merged[value.code];
    }
    return merged;
  }

  /**
   * Returns the merged values that occur, in order, and writes each code's place among them.
   *
   * @param notes gets a line if words were merged
   */
  List<String> sort(Value[] merged, int[] places, String column, List<String> notes) {
    Map<Value, Integer> order = new TreeMap<>();
    List<String> respelled = new ArrayList<>();
    for (Value value : values) {
      if (value.count > 0) {
        order.put(merged[value.code], 0);
      }
      if (merged[value.code] != value && value.isWord()) {
        respelled.add(value.text);
      }
    }
    List<String> texts = new ArrayList<>();
    for (Map.Entry<Value, Integer> entry : order.entrySet()) {
      entry.setValue(texts.size());
      texts.add(entry.getKey().text);
    }
    for (Value value : values) {
      places[value.code] = order.getOrDefault(merged[value.code], -1);
    }
    if (!respelled.isEmpty()) {
      notes.add(
          "In " + column + ", read as a more common spelling: " + Names.list(respelled) + ".");
    }
    return texts;
  }
}
