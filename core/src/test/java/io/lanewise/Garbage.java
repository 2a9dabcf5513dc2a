package io.lanewise;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;

/** Counts what the calling thread allocates. */
public final class Garbage {
  private Garbage() {}

  public static long allocatedBy(Runnable work) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  /** Vector code allocates until the JIT has compiled it, and that takes no fixed time. */
  public static void assertSettlesAt(long mostBytes, Runnable work) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(120);
    long bytes;
    do {
      bytes = allocatedBy(work);
    } while (bytes > mostBytes && System.nanoTime() < deadline);
    assertTrue(bytes <= mostBytes, bytes + " bytes were allocated");
  }
}
