package io.lanewise.cli;

import io.lanewise.model.Model;
import io.lanewise.train.Trainer;
import io.lanewise.train.TrainingState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the output file usable while a run goes on. It saves when the process is told to stop, and
 * every few seconds in case the process is killed outright.
 */
final class Checkpoints implements AutoCloseable {
  private static final long SNAPSHOT_NANOS = 100_000_000;
  private static final long SAVE_NANOS = 2_000_000_000;

  /** Saves lie at least this many times their own duration apart. */
  private static final int SAVE_SPACING = 50;

  private final Model start;
  private final int plannedEpochs;
  private final Path path;
  private final Console console;
  private final Thread hook = new Thread(this::interrupted, "checkpoint");
  private long nextSnapshot = System.nanoTime();
  private long nextSave = System.nanoTime() + SAVE_NANOS;
  private @Nullable TrainingState latest;
  private boolean ended;

  Checkpoints(Model start, int plannedEpochs, Path path, Console console) {
    this.start = start;
    this.plannedEpochs = plannedEpochs;
    this.path = path;
    this.console = console;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Called between epochs, the only time at which the trainer's state can be taken. */
  synchronized void afterEpoch(Trainer trainer) {
    long now = System.nanoTime();
    if (ended || now - nextSnapshot < 0) {
      return;
    }
    latest = trainer.state();
    nextSnapshot = now + SNAPSHOT_NANOS;
    if (now - nextSave >= 0) {
      try {
        saveUnfinished(latest);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      nextSave = now + Math.max(SAVE_NANOS, SAVE_SPACING * (System.nanoTime() - now));
    }
  }

  private void saveUnfinished(TrainingState state) throws IOException {
    RunRecord.unfinished(start, state, plannedEpochs).save(path);
  }

  synchronized void finish(Model trained) throws IOException {
    if (!ended) {
      ended = true;
      trained.save(path);
    }
  }

  private synchronized void interrupted() {
    if (ended) {
      return;
    }
    ended = true;
    if (latest == null) {
      console.note("interrupted in the first epoch; nothing was written to " + path);
      return;
    }
    try {
      saveUnfinished(latest);
      console.note(
          "interrupted; "
              + path
              + " holds epoch "
              + latest.epochs()
              + " of "
              + plannedEpochs
              + ", and --resume "
              + path
              + " goes on from there");
    } catch (IOException e) {
      console.note("lanewise: interrupted, and saving failed: " + Failures.describe(e));
    }
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and ends by itself.
    }
  }
}
