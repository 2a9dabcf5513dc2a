package io.lanewise.spark;

import java.io.Serializable;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import scala.collection.Seq;

/** A column of vectors or of arrays of numbers, read with errors that name it. */
record VectorColumn(String name, int index) implements Serializable {
  static final int ANY_WIDTH = -1;

  /** Throws {@link IllegalArgumentException} unless the schema has such a column. */
  static VectorColumn of(StructType schema, String name) {
    DataType type = schema.apply(name).dataType();
    boolean numbers = type instanceof ArrayType array && array.elementType() instanceof NumericType;
    if (!numbers && !type.equals(SQLDataTypes.VectorType())) {
      throw new IllegalArgumentException(
          "column \""
              + name
              + "\" has the type "
              + type.simpleString()
              + "; give vectors of org.apache.spark.ml.linalg, or arrays of numbers");
    }
    return new VectorColumn(name, schema.fieldIndex(name));
  }

  /** What the column's metadata says of its values; its size is negative if that is nothing. */
  AttributeGroup attributes(StructType schema) {
    return schema.apply(index).dataType() instanceof ArrayType
        ? new AttributeGroup(name)
        : AttributeGroup.fromStructField(schema.apply(index));
  }

  Vector read(Row row, int width) {
    Object value = row.get(index);
    if (value == null) {
      throw new IllegalArgumentException(
          "column \"" + name + "\" has a null row; fill it in or filter it out");
    }
    Vector vector = value instanceof Vector given ? given : unbox((Seq<?>) value);
    requireWidth(vector.size(), width);
    return vector;
  }

  void requireWidth(int size, int width) {
    if (size != width && width != ANY_WIDTH) {
      throw new IllegalArgumentException(
          "column \"" + name + "\" has a row of " + size + " values, but every row needs " + width);
    }
  }

  private Vector unbox(Seq<?> array) {
    double[] values = new double[array.length()];
    for (int i = 0; i < values.length; i++) {
      if (!(array.apply(i) instanceof Number number)) {
        throw new IllegalArgumentException(
            "column \""
                + name
                + "\" has a null at index "
                + i
                + " of an array; fill it in or filter the row out");
      }
      values[i] = number.doubleValue();
    }
    return new DenseVector(values);
  }
}
