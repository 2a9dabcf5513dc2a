package io.lanewise.benchmarks;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of a grid: a workload, or the path of an ONNX file, and the rows in a call or step. */
record Cell(String workload, int rows) {
  static final List<String> WORKLOADS =
      List.of("tiny", "sigmoid", "ranker", "image", "policy", "wide");

  static final List<Cell> ONLINE =
      Stream.of("16-32-1:sigmoid", "64-32-10:sigmoid", "784-128-10:sigmoid")
          .map(workload -> new Cell(workload, 1))
          .toList();

  private static final List<Cell> TRAINING =
      List.of(
          new Cell("784-128-10", 32),
          new Cell("784-128-10", 128),
          new Cell("784-512-256-10", 256),
          new Cell("16-64-64-26", 32),
          new Cell("16-64-64-26", 200));

  /** The 18 standard cells or, given a seed, 18 untidy ones over the same range of sizes. */
  static List<Cell> inference(@Nullable Long seed) {
    List<Cell> cells = new ArrayList<>();
    Random random = new Random(seed == null ? 0 : seed);
    for (String name : WORKLOADS) {
      String workload = seed == null ? name : untidy(name, 1, random);
      for (int rows : new int[] {1, 32, 1024}) {
        cells.add(new Cell(workload, seed == null || rows == 1 ? rows : near(rows, random)));
      }
    }
    return cells;
  }

  /** The 5 standard cells or, given a seed, 5 untidy ones. */
  static List<Cell> training(@Nullable Long seed) {
    if (seed == null) {
      return TRAINING;
    }
    Random random = new Random(seed);
    List<Cell> cells = new ArrayList<>();
    for (Cell cell : TRAINING) {
      cells.add(new Cell(untidy(cell.workload, 3, random), near(cell.rows, random)));
    }
    return List.copyOf(cells);
  }

  private static String untidy(String name, int leastWidth, Random random) {
    Workload tidy = Workload.parse(name);
    List<Integer> widths = new ArrayList<>();
    for (int width : tidy.widths()) {
      // Images keep their width, so that the second grid has real data too.
      widths.add(width == 784 ? width : Math.max(leastWidth, near(width, random)));
    }
    return new Workload(widths, tidy.hidden()).toString();
  }

  /** Between half and twice the size, even on a log scale, and never a multiple of 8. */
  private static int near(int size, Random random) {
    int drawn = (int) Math.round(size * Math.pow(2, 2 * random.nextDouble() - 1));
    return drawn % 8 == 0 ? drawn + 1 : drawn;
  }

  Workload shape() {
    return Workload.parse(workload);
  }

  /** The arithmetic of one forward pass over the rows. */
  double flops() {
    return shape().flops() * rows;
  }

  @Override
  public String toString() {
    return workload.substring(workload.lastIndexOf(File.separatorChar) + 1) + " x" + rows;
  }
}
