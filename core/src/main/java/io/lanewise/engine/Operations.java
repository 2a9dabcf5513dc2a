package io.lanewise.engine;

import io.lanewise.spi.Step;

/**
 * Knows each kind of step: what it requires of its sources, and how to run it. Linking a switch on
 * types would cost a short command 5 to 25 ms, so this tests each type in turn.
 */
final class Operations {
  private Operations() {}

  /** Throws unless step {@code index} fits the widths of the values that it reads. */
  static void check(Step step, int index, int[] widths) {
    if (step instanceof Step.Dense dense) {
      requireWidth(index, dense.source(), dense.inputs(), widths);
    } else if (step instanceof Step.Activate activate) {
      requireWidth(index, activate.source(), activate.width(), widths);
    } else if (step instanceof Step.Apply apply) {
      check(apply, index, widths);
    } else if (step instanceof Step.Columns columns) {
      check(columns, index, widths);
    } else if (step instanceof Step.Reduce reduce) {
      requireGroups(index, widths[reduce.source()], reduce.width());
    } else if (step instanceof Step.Normalize normalize) {
      requireWidth(index, normalize.source(), normalize.width(), widths);
      requireGroups(index, normalize.width(), normalize.group());
      if (!(normalize.epsilon() >= 0)) {
        throw refusal(index, "has an epsilon of " + normalize.epsilon() + "; use 0 or more");
      }
    } else if (step instanceof Table table) {
      requireWidth(index, table.source(), table.width() / table.length, widths);
    }
  }

  private static void check(Step.Apply step, int index, int[] widths) {
    int operands = step.formula().operands();
    long constants = (long) (operands - step.sources().length) * step.width();
    if (step.operands().length != operands || step.constants().length != constants) {
      throw refusal(
          index,
          "needs %d operands and %d constants, but has %d and %d"
              .formatted(operands, constants, step.operands().length, step.constants().length));
    }
    for (int source : step.sources()) {
      requireWidth(index, source, step.width(), widths);
    }
  }

  private static void check(Step.Columns step, int index, int[] widths) {
    long joined = 0;
    for (int source : step.sources()) {
      joined += widths[source];
    }
    for (int column : step.columns()) {
      if (column < 0 || column >= joined) {
        throw refusal(index, "picks column " + column + ", but its sources have " + joined);
      }
    }
  }

  /**
   * Binds a step, other than a dense one, that writes {@code out}: never a buffer that it reads.
   */
  static Operation bind(Step step, Block block, float[] out) {
    if (step instanceof Step.Apply apply) {
      return new ApplyOperation(apply, block, out);
    } else if (step instanceof Step.Columns columns) {
      return new ColumnsOperation(columns, block, out);
    } else if (step instanceof Step.Reduce reduce) {
      return new Groups.Reduce(reduce, block, out);
    } else if (step instanceof Step.Normalize normalize) {
      return new Groups.Normalize(normalize, block, out);
    } else if (step instanceof Table table) {
      float[] indices = block.value(table.source());
      return rows -> table.lookUp(indices, out, rows);
    }
    Step.Activate activate = (Step.Activate) step;
    float[] in = block.value(activate.source());
    block.activations.reserve(activate.activation(), block.capacity, activate.width());
    return rows ->
        block.activations.forward(activate.activation(), in, out, rows, activate.width());
  }

  private static void requireWidth(int index, int source, int width, int[] widths) {
    if (widths[source] != width) {
      throw refusal(
          index, "needs " + width + " inputs, but value " + source + " has " + widths[source]);
    }
  }

  private static void requireGroups(int index, int width, int divisor) {
    if (divisor < 1 || width % divisor != 0) {
      throw refusal(index, "cannot divide " + width + " columns by " + divisor);
    }
  }

  private static IllegalArgumentException refusal(int index, String problem) {
    return new IllegalArgumentException("step " + index + " " + problem);
  }
}
