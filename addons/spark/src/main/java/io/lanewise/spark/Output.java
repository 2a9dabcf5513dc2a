package io.lanewise.spark;

import io.lanewise.model.Model;
import java.util.Arrays;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The kinds of column that scoring adds. */
enum Output {
  /** Every output, with the target's scaling undone. */
  VALUES,
  /** The only output. */
  VALUE,
  /** The score of each class. */
  SCORES,
  /** The position of the best class. */
  CLASS,
  /** Its label. */
  LABEL;

  /** Throws {@link IllegalArgumentException} if the name is taken. */
  static StructType append(StructType schema, StructField field) {
    // Spark's queries ignore case.
    if (Arrays.stream(schema.fieldNames()).anyMatch(field.name()::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "column \""
              + field.name()
              + "\" exists already; drop it, or give the output another name");
    }
    return schema.add(field);
  }

  StructField field(String name, Model model) {
    return switch (this) {
      case VALUES -> new AttributeGroup(name, model.network().outputs()).toStructField();
      case VALUE -> DataTypes.createStructField(name, DataTypes.DoubleType, false);
      case SCORES -> new AttributeGroup(name, model.labels().size()).toStructField();
      case CLASS ->
          NominalAttribute.defaultAttr()
              .withName(name)
              .withValues(model.labels().toArray(new String[0]))
              .toStructField();
      case LABEL -> DataTypes.createStructField(name, DataTypes.StringType, true);
    };
  }

  /** The cell for the row of the network's outputs that starts at {@code at}. */
  @Nullable Object cell(Model model, float[] outputs, int at) {
    return switch (this) {
      case VALUES -> {
        double[] values = new double[model.network().outputs()];
        for (int i = 0; i < values.length; i++) {
          values[i] = model.value(outputs, at, i);
        }
        yield new DenseVector(values);
      }
      case VALUE -> model.value(outputs, at, 0);
      case SCORES -> {
        double[] scores = new double[model.labels().size()];
        for (int i = 0; i < scores.length; i++) {
          scores[i] = model.probability(outputs, at, i);
        }
        yield new DenseVector(scores);
      }
      case CLASS -> {
        int best = model.classOf(outputs, at);
        yield best < 0 ? Double.NaN : (double) best;
      }
      case LABEL -> {
        int best = model.classOf(outputs, at);
        yield best < 0 ? null : model.labels().get(best);
      }
    };
  }
}
