package io.lanewise.model;

import java.util.List;
import java.util.Objects;

/** What the outputs of a network mean. Immutable. */
public sealed interface Target {
  /** Outputs that are used as they are. */
  Target NONE = new Values(List.of());

  /**
   * Classes, with one score each. Two classes may share a single score, that of the second.
   *
   * @param name the name of the column that held the labels
   */
  record Classes(String name, List<String> labels) implements Target {
    /**
     * @throws IllegalArgumentException if there are fewer than two labels or one is repeated
     */
    public Classes {
      Objects.requireNonNull(name, "name");
      labels = new Vocabulary("target " + name, labels);
      if (labels.size() < 2) {
        throw new IllegalArgumentException(
            "target " + name + " has the labels " + labels + "; it needs at least two");
      }
    }

    /** Returns the position of a label, matched as a category is, or -1. */
    public int indexOf(String label) {
      return ((Vocabulary) labels).find(label);
    }
  }

  /**
   * Numbers that the network learned in scaled form.
   *
   * @param columns the name and scaling of each output; empty for {@link #NONE}
   */
  record Values(List<Feature.Numeric> columns) implements Target {
    /**
     * @throws IllegalArgumentException if a column has an origin, which only inputs use
     */
    public Values {
      columns = List.copyOf(columns);
      for (Feature.Numeric column : columns) {
        if (!Double.isNaN(column.origin())) {
          throw new IllegalArgumentException(
              "target " + column.name() + " has the origin " + column.origin() + "; give it none");
        }
      }
    }
  }
}
