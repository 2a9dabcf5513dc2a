package io.lanewise.data;

import java.util.List;

/** The user's own words and numbers for a missing value. */
final class Missing {
  private final List<String> words;
  private final double[] numbers;

  Missing(List<String> words) {
    this.words = words;
    this.numbers = Numbers.among(words);
  }

  /** The number, or NaN if it stands for a missing value. */
  double apply(double number) {
    for (double marker : numbers) {
      if (number == marker) {
        return Double.NaN;
      }
    }
    return number;
  }

  boolean matches(String cell, char mark) {
    double number = numbers.length == 0 ? Double.NaN : Numbers.parse(cell, mark);
    return words.contains(cell) || (!Double.isNaN(number) && Double.isNaN(apply(number)));
  }
}
