package io.lanewise.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;

/** A made-up table of seeded values, whose last column or LIBSVM label is one of three classes. */
record TableFile(Kind kind, int columns, int rows) {
  enum Kind {
    /** CSV with six decimals. */
    NUMBERS,
    /** CSV with {@link #CATEGORIES} words in each column. */
    WORDS,
    /** {@link #PAIRS} values in each row. */
    LIBSVM
  }

  static final int CLASSES = 3;
  private static final int CATEGORIES = 10;
  private static final int PAIRS = 20;

  TableFile withRows(int count) {
    return new TableFile(kind, columns, count);
  }

  /** Writes the file, unless the folder has it already. */
  Path in(Path folder) throws IOException {
    Path file = folder.resolve(toString().replace(' ', '-'));
    if (Files.exists(file)) {
      return file;
    }
    SplittableRandom random = new SplittableRandom(1);
    StringBuilder line = new StringBuilder();
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int column = 0; kind != Kind.LIBSVM && column <= columns; column++) {
        out.write(column < columns ? "x" + column + "," : "y\n");
      }
      for (int row = 0; row < rows; row++) {
        line.setLength(0);
        if (kind == Kind.LIBSVM) {
          appendPairs(line.append(row % CLASSES), random, row == 0);
        } else {
          appendCells(line, random).append(row % CLASSES);
        }
        out.append(line.append('\n'));
      }
    }
    return file;
  }

  private StringBuilder appendCells(StringBuilder line, SplittableRandom random) {
    for (int column = 0; column < columns; column++) {
      if (kind == Kind.WORDS) {
        line.append("word").append((char) ('a' + random.nextInt(CATEGORIES)));
      } else {
        appendNumber(line, random);
      }
      line.append(',');
    }
    return line;
  }

  /** One index from each stretch; the first row's settle the width. */
  private void appendPairs(StringBuilder line, SplittableRandom random, boolean first) {
    int stretch = columns / PAIRS;
    for (int pair = 1; pair <= PAIRS; pair++) {
      line.append(' ').append(pair * stretch - (first ? 0 : random.nextInt(stretch))).append(':');
      appendNumber(line, random);
    }
  }

  private static void appendNumber(StringBuilder line, SplittableRandom random) {
    line.append(random.nextBoolean() ? "-" : "").append(random.nextInt(3));
    int point = line.length();
    line.append(1_000_000 + random.nextInt(1_000_000)).setCharAt(point, '.');
  }

  @Override
  public String toString() {
    return columns + " " + kind.name().toLowerCase(Locale.ROOT) + " x" + rows;
  }
}
