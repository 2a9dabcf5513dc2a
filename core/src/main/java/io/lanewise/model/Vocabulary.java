package io.lanewise.model;

import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** An immutable list of distinct categories or labels that finds one however it is spelled. */
final class Vocabulary extends AbstractList<String> implements RandomAccess {
  private final List<String> words;
  private final Map<String, Integer> exact = new HashMap<>();

  /** Made on first use, since most tables spell each word exactly and the keys are slow to find. */
  private volatile @Nullable Map<String, Integer> loose;

  Vocabulary(String owner, List<String> words) {
    this.words = List.copyOf(words);
    for (int i = 0; i < words.size(); i++) {
      String word = this.words.get(i);
      if (exact.put(word, i) != null) {
        throw new IllegalArgumentException(owner + " lists \"" + word + "\" twice; list it once");
      }
    }
  }

  /** The position of the word spelled so, else of the only one spelled nearly so, else -1. */
  int find(String text) {
    Integer index = exact.get(text);
    if (index == null) {
      index = exact.get(Spelling.clean(text));
    }
    return index != null ? index : loose().getOrDefault(Spelling.valueKey(text), -1);
  }

  private Map<String, Integer> loose() {
    Map<String, Integer> keys = loose;
    if (keys == null) {
      keys = new HashMap<>();
      for (int i = 0; i < words.size(); i++) {
        String key = Spelling.valueKey(words.get(i));
        keys.put(key, keys.containsKey(key) ? -1 : i);
      }
      loose = keys;
    }
    return keys;
  }

  @Override
  public String get(int index) {
    return words.get(index);
  }

  @Override
  public int size() {
    return words.size();
  }
}
