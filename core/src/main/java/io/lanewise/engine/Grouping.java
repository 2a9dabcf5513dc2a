package io.lanewise.engine;

import io.lanewise.Activation;
import io.lanewise.kernel.Across;
import io.lanewise.kernel.Kernels;
import io.lanewise.spi.Step;
import java.util.List;

/** Decides which dense steps run with lanes {@link Across} rows. Immutable. */
final class Grouping {
  /** Keeps the search linear in the depth. Runs that touch still join. */
  private static final int LONGEST_RUN = 32;

  /** For a vector, in vector FMAs. */
  private static final double ACTIVATION_COST = 14;

  private static final double COPY_COST = 3;

  /**
   * With few registers the tiles are slow to compile, so a run must save this share of all time.
   */
  private static final double LEAST_SAVING = 0.02;

  private final List<Step> steps;
  private final int[] readers;
  private final boolean[] across;
  private int widestTurned;

  /** The time that all runs save, and that all steps would take without them, for one row. */
  private double saved;

  private double usual;

  /** With scalar kernels, nothing gains. */
  Grouping(List<Step> steps, Kernels kernels) {
    int lanes = kernels.lanes();
    this.steps = steps;
    readers = new int[steps.size() + 1];
    across = new boolean[steps.size()];
    for (Step step : steps) {
      for (int source : step.sources()) {
        readers[source]++;
      }
    }
    for (Step step : steps) {
      if (step instanceof Step.Dense dense) {
        usual += Across.usualCost(kernels, dense.inputs(), dense.width());
        usual +=
            Activations.isFused(dense.activation()) ? 0 : ACTIVATION_COST * dense.width() / lanes;
      }
    }
    for (int last = steps.size() - 1; last >= 0; last--) {
      if (steps.get(last) instanceof Step.Dense) {
        last = chooseRun(last, kernels);
      }
    }
  }

  /** The widest value that is turned into groups or back; 0 if none is. */
  int widestTurned() {
    return widestTurned;
  }

  /** The fewest rows that take less time when they are padded to a group of so many. */
  int leastPadded(int group, int inputs) {
    double copying = COPY_COST * inputs / (group / 2.0);
    return (int) Math.max(group / 2 + 1, Math.ceil(group * (1 - (saved - copying) / usual)));
  }

  /** Whether a value may have enough zeros to skip: it is not that of a smooth activation. */
  boolean mayHaveZeros(int value) {
    return value == 0
        || !(steps.get(value - 1) instanceof Step.Dense writer)
        || writer.activation().kind() == Activation.Kind.RELU;
  }

  boolean isAcross(int step) {
    return across[step];
  }

  /** Whether the value stays in groups between the step that writes it and the next. */
  boolean staysGrouped(int value) {
    return isLink(value) && across[value - 1] && across[value];
  }

  /** Marks the run of layers ending at {@code last} that saves most, and returns its first. */
  private int chooseRun(int last, Kernels kernels) {
    int lanes = kernels.lanes();
    double saving = -Across.turningCost(lanes, steps.get(last).width());
    double most = kernels.hasFewRegisters() ? LEAST_SAVING * usual : 0;
    int best = last + 1;
    for (int first = last;
        first == last || (isLink(first + 1) && last - first < LONGEST_RUN);
        first--) {
      Step.Dense dense = (Step.Dense) steps.get(first);
      saving += Across.saving(kernels, dense.inputs(), dense.width(), mayHaveZeros(dense.source()));
      double net = saving - Across.turningCost(lanes, dense.inputs());
      if (net > most) {
        most = net;
        best = first;
      }
    }
    saved += best <= last ? most : 0;
    for (int i = best; i <= last; i++) {
      across[i] = true;
    }
    if (best <= last) {
      int ends = Math.max(((Step.Dense) steps.get(best)).inputs(), steps.get(last).width());
      widestTurned = Math.max(widestTurned, ends);
    }
    return Math.min(best, last);
  }

  /** Whether a value only leads from one dense step to the next, and its form does not matter. */
  private boolean isLink(int value) {
    return value > 0
        && value < steps.size()
        && readers[value] == 1
        && steps.get(value - 1) instanceof Step.Dense writer
        && writer.activation().kind() != Activation.Kind.SOFTMAX
        && steps.get(value) instanceof Step.Dense reader
        && reader.source() == value;
  }
}
