package io.lanewise.engine;

import com.sun.management.ThreadMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** Repeats a rehearsal until the JIT has compiled it. */
public final class WarmUp {
  private static final long MOST_NANOS = 10_000_000_000L;

  /** Longer than it takes to compile one of the loops around the kernels. */
  private static final long QUIET_NANOS = 120_000_000;

  /** Once the kernels are compiled, other threads' compilations must not keep us here. */
  private static final long MOST_SETTLING_NANOS = 350_000_000;

  private static final Object THREADS = ManagementFactory.getThreadMXBean();

  private WarmUp() {}

  /**
   * Vector code allocates until C2 has compiled it, so this runs until a round allocates nothing.
   */
  public static void compileKernels(Runnable round) {
    long start = System.nanoTime();
    long bytes;
    do {
      bytes = allocatedBytes();
      round.run();
    } while (allocatedBytes() != bytes && System.nanoTime() - start < MOST_NANOS);
  }

  /**
   * As {@link #compileKernels}. If it {@code settles}, it goes on a little while the compiler is
   * finishing the methods around the kernels, which matter to short calls.
   */
  public static void repeat(Runnable round, boolean settles) {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    if (compiler == null || !compiler.isCompilationTimeMonitoringSupported()) {
      round.run();
      return;
    }
    long start = System.nanoTime();
    long lastGarbage = start;
    long lastCompiled = start;
    long compileTime = -1;
    long now;
    do {
      long bytes = allocatedBytes();
      round.run();
      now = System.nanoTime();
      // Where the count is missing, as on a virtual thread, the compiler's silence must do.
      if (bytes < 0 ? now - lastCompiled < QUIET_NANOS / 2 : allocatedBytes() != bytes) {
        lastGarbage = now;
      }
      if (compiler.getTotalCompilationTime() != compileTime) {
        compileTime = compiler.getTotalCompilationTime();
        lastCompiled = now;
      }
    } while (now - start < MOST_NANOS
        && now - lastGarbage <= (settles ? MOST_SETTLING_NANOS : 0)
        && now - Math.max(lastGarbage, lastCompiled) < QUIET_NANOS);
  }

  private static long allocatedBytes() {
    return THREADS instanceof ThreadMXBean threads && threads.isThreadAllocatedMemorySupported()
        ? threads.getCurrentThreadAllocatedBytes()
        : -1;
  }
}
