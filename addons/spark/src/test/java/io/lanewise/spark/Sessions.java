package io.lanewise.spark;

import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Starts Spark on loopback. As an extension, it gives tests one shared local session. */
public final class Sessions implements ParameterResolver {
  public static SparkSession.Builder builder(String master) {
    return SparkSession.builder()
        .master(master)
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == SparkSession.class;
  }

  /** It uses Kryo, which leaves Spark's default serialiser to {@link ClusterTest}. */
  @Override
  public SparkSession resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return builder("local[2,2]")
        .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .config("spark.plugins", Mishaps.class.getName())
        .getOrCreate();
  }
}
