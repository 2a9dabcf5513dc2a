package io.lanewise.engine;

import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Shares the parts of a job between the calling thread and helpers borrowed from a pool. The caller
 * works too and never waits for a helper to start, so a busy pool costs only speed.
 */
public final class Team {
  /** The most threads that can be asked for. */
  public static final int MOST_THREADS = 1024;

  /** Multiply-adds that repay waking one more thread. */
  private static final long LEAST_SHARE = 4_000_000;

  /** How long a helper looks for the next job; waking it again would cost about as much. */
  private static final long LINGER_NANOS = 100_000;

  /** Work in parts that do not depend on each other. */
  public interface Job {
    /** Does one part, using the scratch of {@code member}; the caller is member 0. */
    void run(int member, int part);
  }

  private final @Nullable Executor executor;
  private final Helper[] helpers;

  /** The parts that nobody has taken: the first in the high half, and their end in the low. */
  private final AtomicLong open = new AtomicLong();

  private final AtomicInteger unfinished = new AtomicInteger();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile Job job = NoJob.INSTANCE;

  /** A team of at most {@code threads}; without an executor, helpers are the common pool's. */
  public Team(int threads, @Nullable Executor executor) {
    if (threads < 1 || threads > MOST_THREADS) {
      throw new IllegalArgumentException(
          "threads is " + threads + "; it must be from 1 to " + MOST_THREADS);
    }
    this.executor = executor;
    helpers = new Helper[threads - 1];
    for (int i = 0; i < helpers.length; i++) {
      helpers[i] = new Helper(i + 1);
    }
  }

  public int size() {
    return helpers.length + 1;
  }

  /** How many members a job of so many multiply-adds keeps usefully busy. */
  public int membersFor(long multiplyAdds) {
    return (int) Math.max(1, Math.min(size(), multiplyAdds / LEAST_SHARE));
  }

  /** Returns when all parts are done, and throws what any of them threw. */
  public void run(int members, int parts, Job work) {
    job = work;
    unfinished.set(parts);
    open.set(parts);
    try {
      for (int i = 0; i < members - 1; i++) {
        helpers[i].enlist();
      }
    } finally {
      while (takePart(0)) {}
      for (int spins = 0; unfinished.get() > 0; spins++) {
        if (spins < 20_000) {
          Thread.onSpinWait();
        } else {
          LockSupport.parkNanos(20_000);
        }
      }
    }
    Throwable thrown = failure.getAndSet(null);
    if (thrown instanceof Error error) {
      throw error;
    } else if (thrown instanceof RuntimeException exception) {
      throw exception;
    }
  }

  /**
   * The caller takes from the front and helpers from the back, so parts tend to stay in one cache.
   */
  private boolean takePart(int member) {
    long range;
    do {
      range = open.get();
      if ((int) (range >>> 32) == (int) range) {
        return false;
      }
    } while (!open.compareAndSet(range, member == 0 ? range + (1L << 32) : range - 1));
    try {
      job.run(member, member == 0 ? (int) (range >>> 32) : (int) range - 1);
    } catch (RuntimeException | Error thrown) {
      failure.compareAndSet(null, thrown);
    } finally {
      unfinished.decrementAndGet();
    }
    return true;
  }

  private enum NoJob implements Job {
    INSTANCE;

    @Override
    public void run(int member, int part) {}
  }

  private final class Helper implements Runnable {
    private final int member;
    private final AtomicBoolean enlisted = new AtomicBoolean();

    Helper(int member) {
      this.member = member;
    }

    void enlist() {
      if (enlisted.compareAndSet(false, true)) {
        try {
          (executor == null ? ForkJoinPool.commonPool() : executor).execute(this);
        } catch (RejectedExecutionException poolIsFullOrClosed) {
          enlisted.set(false);
        }
      }
    }

    @Override
    public void run() {
      long idleSince = System.nanoTime();
      do {
        if (takePart(member)) {
          idleSince = System.nanoTime();
        } else {
          Thread.onSpinWait();
        }
      } while (System.nanoTime() - idleSince < LINGER_NANOS);
      enlisted.set(false);
    }
  }
}
