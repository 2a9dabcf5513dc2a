package io.lanewise.data;

import io.lanewise.model.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds a column by its name. */
final class Names {
  private static final int LISTED = 20;

  private final List<String> names;
  private final Map<String, Integer> exact = new HashMap<>();

  /** Filled only once a name has no exact match. */
  private final Map<String, Integer> loose = new HashMap<>();

  Names(List<String> names) {
    this.names = names;
    for (int i = 0; i < names.size(); i++) {
      exact.put(names.get(i), i);
    }
  }

  /** The column of this name, else the only one that differs just in spelling, else -1. */
  int find(String name) {
    Integer column = exact.get(name);
    if (column != null) {
      return column;
    }
    if (loose.isEmpty()) {
      for (int i = 0; i < names.size(); i++) {
        String key = Spelling.nameKey(names.get(i));
        loose.put(key, loose.containsKey(key) ? -1 : i);
      }
    }
    return loose.getOrDefault(Spelling.nameKey(name), -1);
  }

  static List<String> numbered(int first, int count) {
    List<String> names = new ArrayList<>(count + 1);
    for (int i = 0; i < count; i++) {
      names.add(Integer.toString(first + i));
    }
    return names;
  }

  /** The first few names, for a message. */
  static String list(List<String> names) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < Math.min(names.size(), LISTED); i++) {
      text.append(i == 0 ? "" : ", ").append(TableException.quote(names.get(i)));
    }
    return names.size() > LISTED
        ? text + " and " + (names.size() - LISTED) + " more"
        : text.toString();
  }
}
