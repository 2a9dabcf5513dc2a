package io.lanewise.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.io.Serializable;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;

/**
 * The columns to train on, read with errors that name them.
 *
 * @param weightName empty if all rows count alike
 * @param classes the labels must be whole numbers below this; 0 for any finite number
 */
record Examples(String featuresName, String labelName, String weightName, int classes)
    implements Serializable {
  /** Rows of features, label and weight, without those that weigh nothing. */
  JavaRDD<Row> select(Dataset<?> dataset) {
    return dataset
        .select(
            column(featuresName),
            column(labelName).cast(DataTypes.DoubleType),
            weightName.isEmpty() ? lit(1.0) : column(weightName).cast(DataTypes.DoubleType))
        .javaRDD()
        .filter(row -> weight(row) > 0);
  }

  VectorColumn features() {
    return new VectorColumn(featuresName, 0);
  }

  double label(Row row) {
    double label = number(row, 1);
    if (classes == 0 && !Float.isFinite((float) label)) {
      throw refusal(labelName, row.get(1), "a label must be a finite number");
    }
    if (classes > 0 && !(label >= 0 && label < classes && label == Math.rint(label))) {
      throw refusal(
          labelName,
          row.get(1),
          "a class must be a whole number from 0 to " + (classes - 1) + ", as StringIndexer gives");
    }
    return label;
  }

  float weight(Row row) {
    float weight = (float) number(row, 2);
    if (!(weight >= 0 && Float.isFinite(weight))) {
      throw refusal(weightName, row.get(2), "a weight must be finite and not negative");
    }
    return weight;
  }

  private static double number(Row row, int index) {
    return row.isNullAt(index) ? Double.NaN : row.getDouble(index);
  }

  /** Quoted, so that a dot is part of the name. */
  private static Column column(String name) {
    return col("`" + name.replace("`", "``") + "`");
  }

  private static IllegalArgumentException refusal(String column, Object value, String rule) {
    return new IllegalArgumentException("column \"" + column + "\" has " + value + ", but " + rule);
  }
}
