package io.lanewise.cli;

import io.lanewise.train.Dataset;
import io.lanewise.train.Epoch;
import io.lanewise.train.Trainer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Logs and shows a run's epochs: as a bar on a terminal, and as occasional plain lines elsewhere.
 */
final class Progress {
  private static final int BAR_WIDTH = 16;
  private static final long REDRAW_NANOS = 50_000_000;
  private static final long LONGEST_SILENCE_NANOS = 5_000_000_000L;

  /** A run of many quick epochs gets about this many lines. */
  private static final int LINES = 20;

  private final Console console;
  private final int last;
  private final @Nullable Dataset onlookers;
  private final List<Epoch> epochs = new ArrayList<>();
  private long shown = System.nanoTime() - REDRAW_NANOS;

  /** Also measures the loss of {@code onlookers}, held-out rows that the trainer does not see. */
  Progress(Console console, int last, @Nullable Dataset onlookers) {
    this.onlookers = onlookers;
    this.console = console;
    this.last = last;
  }

  void add(Epoch epoch, Trainer trainer) {
    double heldOut = onlookers == null ? epoch.validationLoss() : trainer.loss(onlookers);
    Epoch whole =
        new Epoch(epoch.number(), epoch.loss(), heldOut, epoch.rate(), epoch.rows(), epoch.nanos());
    epochs.add(whole);
    show(whole);
  }

  List<Epoch> epochs() {
    return epochs;
  }

  private void show(Epoch epoch) {
    long now = System.nanoTime();
    int number = epoch.number();
    if (console.isTerminal()) {
      if (now - shown >= REDRAW_NANOS) {
        int filled = (int) ((long) BAR_WIDTH * number / last);
        console.status(
            "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + describe(epoch));
        shown = now;
      }
    } else if (number == 1
        || number == last
        || number % Math.max(1, last / LINES) == 0
        || now - shown >= LONGEST_SILENCE_NANOS) {
      console.note(describe(epoch));
      shown = now;
    }
  }

  private String describe(Epoch epoch) {
    double heldOut = epoch.validationLoss();
    return "epoch "
        + epoch.number()
        + "/"
        + last
        + "  loss "
        + Text.fixed(epoch.loss(), 4)
        + (Double.isNaN(heldOut) ? "" : "  held-out loss " + Text.fixed(heldOut, 4));
  }
}
