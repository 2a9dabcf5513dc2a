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
    Vector vector = value instanceof Vector given ? given : new DenseVector(numbers(value));
    requireWidth(vector.size(), width);
    return vector;
  }

  void requireWidth(int size, int width) {
    if (size != width && width != ANY_WIDTH) {
      throw new IllegalArgumentException(
          "column \"" + name + "\" has a row of " + size + " values, but every row needs " + width);
    }
  }

  private double[] numbers(Object array) {
    if (array instanceof double[] values) {
      return values;
    }
    if (array instanceof float[] floats) {
      double[] values = new double[floats.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = floats[i];
      }
      return values;
    }
    Seq<?> boxed = (Seq<?>) array;
    double[] values = new double[boxed.length()];
    for (int i = 0; i < values.length; i++) {
      if (!(boxed.apply(i) instanceof Number number)) {
        throw nullInArray();
      }
      values[i] = number.doubleValue();
    }
    return values;
  }

  IllegalArgumentException nullInArray() {
    return new IllegalArgumentException(
        "column \"" + name + "\" has a null in an array; fill it in or filter the row out");
  }
}
