package io.lanewise.spark;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.TaskCompletionListener;

/** On request, fails every third task once its work is done, and holds up every third other one. */
public final class Mishaps implements SparkPlugin, ExecutorPlugin {
  /** The tasks failed in this JVM. */
  static final AtomicInteger FAILURES = new AtomicInteger();

  private static final String SWITCH = "lanewise.test.mishaps";

  static <T> T during(SparkSession spark, Supplier<T> jobs) {
    spark.sparkContext().setLocalProperty(SWITCH, "on");
    try {
      return jobs.get();
    } finally {
      spark.sparkContext().setLocalProperty(SWITCH, null);
    }
  }

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return this;
  }

  @Override
  public void onTaskStart() {
    TaskContext task = TaskContext.get();
    if (task.getLocalProperty(SWITCH) == null || task.attemptNumber() > 0) {
      return;
    }
    if (task.partitionId() % 3 == 1) {
      LockSupport.parkNanos(20_000_000);
    } else if (task.partitionId() % 3 == 0) {
      TaskCompletionListener fail =
          done -> {
            FAILURES.incrementAndGet();
            throw new IllegalStateException("a failure that the test asked for");
          };
      task.addTaskCompletionListener(fail);
    }
  }
}
