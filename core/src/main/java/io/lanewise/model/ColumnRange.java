package io.lanewise.model;

import java.util.Objects;

/**
 * A named part of a network's input or output row, such as one tensor of an imported graph.
 *
 * @param from the first column, counted from 0
 */
public record ColumnRange(String name, int from, int width) {
  /**
   * @throws IllegalArgumentException if the start is negative or the width is not positive
   */
  public ColumnRange {
    Objects.requireNonNull(name, "name");
    if (from < 0 || width < 1) {
      throw new IllegalArgumentException(
          "range "
              + name
              + " has "
              + width
              + " columns from "
              + from
              + "; it needs at least one, from 0 or later");
    }
  }
}
