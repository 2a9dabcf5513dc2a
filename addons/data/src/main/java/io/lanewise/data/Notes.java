package io.lanewise.data;

import java.util.List;

/** Words for what was counted while reading. */
final class Notes {
  private static final int LISTED = 8;

  private Notes() {}

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Adds a line such as: Imputed 3 missing values: 2 in "age", 1 in "sex". */
  static void add(List<String> notes, String verb, String noun, List<String> names, long[] counts) {
    StringBuilder details = new StringBuilder();
    long total = 0;
    int columns = 0;
    for (int i = 0; i < counts.length; i++) {
      total += counts[i];
      if (counts[i] > 0 && columns++ < LISTED) {
        details.append(columns > 1 ? ", " : "").append(counts[i]).append(" in ");
        details.append(TableException.quote(names.get(i)));
      }
    }
    if (columns > LISTED) {
      details.append(" and the rest in ").append(count(columns - LISTED, "more column"));
    }
    if (total > 0) {
      notes.add(verb + " " + count(total, noun) + ": " + details + ".");
    }
  }
}
