package io.lanewise.spark;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoder;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoders;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoders.EncoderField;
import org.apache.spark.sql.catalyst.encoders.RowEncoder;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Rows whose arrays of features are {@code float[]} or {@code double[]}: Spark's own box each
 * value.
 */
final class Unboxed {
  private Unboxed() {}

  static boolean applies(StructType schema, @Nullable VectorColumn features) {
    return features != null && element(schema, features) != null;
  }

  private static @Nullable AgnosticEncoder<?> element(StructType schema, VectorColumn features) {
    if (!(schema.apply(features.index()).dataType() instanceof ArrayType array)) {
      return null;
    }
    if (array.elementType().equals(DataTypes.FloatType)) {
      return AgnosticEncoders.PrimitiveFloatEncoder$.MODULE$;
    }
    return array.elementType().equals(DataTypes.DoubleType)
        ? AgnosticEncoders.PrimitiveDoubleEncoder$.MODULE$
        : null;
  }

  static Encoder<Row> encoder(StructType schema, VectorColumn features) {
    List<EncoderField> fields =
        new ArrayList<>(
            CollectionConverters.asJava(
                ((AgnosticEncoders.RowEncoder) RowEncoder.encoderFor(schema)).fields()));
    EncoderField boxed = fields.get(features.index());
    fields.set(
        features.index(),
        new EncoderField(
            boxed.name(),
            new AgnosticEncoders.ArrayEncoder<>(element(schema, features), false),
            boxed.nullable(),
            boxed.metadata(),
            boxed.readMethod(),
            boxed.writeMethod()));
    return new AgnosticEncoders.RowEncoder(CollectionConverters.asScala(fields).toSeq());
  }

  /** Spark finds a null in such an array while it makes the row; this says so in our words. */
  static Iterator<Row> explained(Iterator<Row> rows, VectorColumn features) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        try {
          return rows.hasNext();
        } catch (SparkRuntimeException e) {
          throw explain(e, features);
        }
      }

      @Override
      public Row next() {
        try {
          return rows.next();
        } catch (SparkRuntimeException e) {
          throw explain(e, features);
        }
      }
    };
  }

  private static RuntimeException explain(SparkRuntimeException e, VectorColumn features) {
    return "NOT_NULL_ASSERT_VIOLATION".equals(e.getCondition())
            && String.valueOf(e.getMessage()).contains("name: \"" + features.name() + "\"")
        ? features.nullInArray()
        : e;
  }
}
