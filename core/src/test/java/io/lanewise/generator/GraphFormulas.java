package io.lanewise.generator;

import java.util.List;

/** The elementwise kernels of the steps that only imported models have. */
final class GraphFormulas {
  private GraphFormulas() {}

  static List<Formula> all() {
    return List.of();
  }
}
