package io.lanewise.spark.benchmark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.ml.functions;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;

/** Made-up rows of seeded features and a label, in two partitions. */
record Frame(Kind kind, int width, int rows) {
  enum Kind {
    DENSE,
    /** {@link #FILLED} values in each row. */
    SPARSE,
    /** An {@code array<float>}. */
    ARRAY,
    /** A column for each feature. */
    NAMED,
    /** Dense, beside {@link #FILLED} columns of text that pass through. */
    CROWDED
  }

  static final int CLASSES = 3;
  static final int FILLED = 20;

  Vector features(long row) {
    SplittableRandom random = new SplittableRandom(row);
    if (kind != Kind.SPARSE) {
      return Vectors.dense(random.doubles(width, -1, 1).toArray());
    }
    int stretch = width / FILLED;
    int[] indices =
        IntStream.range(0, FILLED).map(i -> i * stretch + random.nextInt(stretch)).toArray();
    return Vectors.sparse(width, indices, random.doubles(FILLED, -1, 1).toArray());
  }

  Dataset<Row> cached(SparkSession spark) {
    // Spark serialises the function, and with it these fields, which are not a record's.
    Kind ofKind = kind;
    int ofWidth = width;
    UDF1<Long, Vector> make = row -> new Frame(ofKind, ofWidth, 0).features(row);
    Dataset<Row> frame =
        spark
            .range(0, rows, 1, 2)
            .withColumn(
                "features",
                udf(make, SQLDataTypes.VectorType()).asNondeterministic().apply(col("id")))
            .withColumn("label", col("id").mod(CLASSES).cast("double"));
    if (kind == Kind.ARRAY || kind == Kind.NAMED) {
      frame = frame.withColumn("features", functions.vector_to_array(col("features"), "float32"));
    }
    if (kind == Kind.NAMED) {
      Column[] columns = new Column[width + 1];
      for (int i = 0; i < width; i++) {
        columns[i] = col("features").getItem(i).as("x" + i);
      }
      columns[width] = col("id");
      frame = frame.select(columns);
    }
    for (int i = 0; kind == Kind.CROWDED && i < FILLED; i++) {
      frame = frame.withColumn("text" + i, col("id").plus(i).cast("string"));
    }
    return Images.cached(frame);
  }

  @Override
  public String toString() {
    return width + " " + kind.name().toLowerCase(Locale.ROOT) + " x" + rows;
  }
}
