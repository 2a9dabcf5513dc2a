package io.lanewise.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Backend;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two executor JVMs, one with the machine's vectors and one held to 128 bits. */
class ClusterTest {
  private static final int ROWS = 900;

  private final LanewiseClassifier local =
      new LanewiseClassifier().setHiddenLayers(37, 19).setMaxIter(2).setNumPartitions(4);
  private final LanewiseClassifier offline =
      new LanewiseClassifier()
          .setHiddenLayers(37, 19)
          .setMaxIter(2)
          .setMode("offline")
          .setOptimizer("adam(0.01)");

  @Test
  @Timeout(900)
  void executorsOfDifferentWidthsGiveTheBitsOfOneJvm(@TempDir Path folder) throws IOException {
    LanewiseModel expectedLocal;
    LanewiseModel expectedOffline;
    // Closing it also ends the session that other tests share: a JVM has room for one.
    try (SparkSession spark = Sessions.builder("local[1]").getOrCreate()) {
      expectedLocal = local.fit(rows(spark));
      expectedOffline = offline.fit(rows(spark));
      // Its broadcast must not outlive this session.
      expectedLocal.transform(rows(spark));
    }
    try (SparkSession spark = cluster()) {
      Dataset<Row> rows = rows(spark);
      String meeting = folder.toString();
      UDF0<String> jvm = () -> meet(new File(meeting));
      List<Row> scored =
          expectedLocal
              .transform(rows)
              .withColumn(
                  "jvm", functions.udf(jvm, DataTypes.StringType).asNondeterministic().apply())
              .collectAsList();
      Samples.assertScores(expectedLocal.model(), scored, ROWS, "probability");

      Set<String> jvms =
          scored.stream().map(r -> r.<String>getAs("jvm")).collect(Collectors.toSet());
      assertEquals(2, jvms.size(), jvms.toString());
      assertFalse(jvms.stream().anyMatch(s -> s.startsWith(ProcessHandle.current().pid() + " ")));
      if (Backend.vectorBits() > 128) {
        assertTrue(jvms.stream().anyMatch(s -> s.endsWith(" 128")), jvms.toString());
        assertFalse(jvms.stream().allMatch(s -> s.endsWith(" 128")), jvms.toString());
      }

      Samples.assertSameModel(expectedLocal, Mishaps.during(spark, () -> local.fit(rows)));
      Samples.assertSameModel(expectedOffline, Mishaps.during(spark, () -> offline.fit(rows)));
    }
  }

  /** Names this executor once both have come, so that the quicker cannot take every task. */
  private static String meet(File folder) throws IOException, InterruptedException {
    String name = ProcessHandle.current().pid() + " " + Backend.vectorBits();
    if (new File(folder, name).createNewFile()) {
      while (folder.list().length < 2) {
        Thread.sleep(10);
      }
    }
    return name;
  }

  private static Dataset<Row> rows(SparkSession spark) {
    return Samples.frame(spark, Samples.examples(ROWS, 21), 4);
  }

  private static SparkSession cluster() throws IOException {
    // The pom's SPARK_HOME, with the least that passes for a distribution.
    Path home = Path.of("target", "spark-home").toAbsolutePath();
    Files.createDirectories(home.resolve("jars"));
    Files.writeString(home.resolve("RELEASE"), "");
    Files.writeString(home.resolve("0.options"), "");
    Files.writeString(home.resolve("1.options"), "-XX:MaxVectorSize=16");
    return Sessions.builder("local-cluster[2,1,512]")
        .config("spark.executor.memory", "512m")
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .config(
            "spark.executor.extraJavaOptions",
            "\"-XX:VMOptionsFile=" + home.resolve("{{EXECUTOR_ID}}.options") + "\"")
        .config("spark.scheduler.minRegisteredResourcesRatio", 1.0)
        .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "120s")
        .config("spark.cores.max", 2)
        .config("spark.master.rest.enabled", false)
        .config("spark.plugins", Mishaps.class.getName())
        .getOrCreate();
  }
}
