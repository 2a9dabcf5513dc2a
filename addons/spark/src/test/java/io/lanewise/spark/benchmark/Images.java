package io.lanewise.spark.benchmark;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Zalando Research's Fashion-MNIST as cached DataFrames of dense vectors, a partition a core. */
final class Images {
  static final int PIXELS = 784;

  private static final Path FOLDER =
      Path.of(System.getenv().getOrDefault("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"));

  private Images() {}

  /** The first rows of the set "train" or "t10k", with pixels from 0 to 1. */
  static Dataset<Row> read(SparkSession spark, String set, int rows) throws IOException {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Broadcast<byte[]> images = context.broadcast(bytes(set + "-images-idx3-ubyte.gz", 16));
    Broadcast<byte[]> labels = context.broadcast(bytes(set + "-labels-idx1-ubyte.gz", 8));
    MapFunction<Long, Row> toRow =
        id -> {
          byte[] all = images.value();
          double[] pixels = new double[PIXELS];
          for (int i = 0; i < PIXELS; i++) {
            pixels[i] = Byte.toUnsignedInt(all[id.intValue() * PIXELS + i]) / 255.0;
          }
          return RowFactory.create(Vectors.dense(pixels), (double) labels.value()[id.intValue()]);
        };
    StructType schema =
        new StructType().add("features", SQLDataTypes.VectorType()).add("label", "double");
    return cached(spark.range(rows).map(toRow, Encoders.row(schema)));
  }

  static Dataset<Row> cached(Dataset<Row> rows) {
    rows.cache().count();
    return rows;
  }

  private static byte[] bytes(String name, int header) throws IOException {
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(FOLDER.resolve(name)), 1 << 16)) {
      in.skipNBytes(header);
      return in.readAllBytes();
    }
  }
}
