package io.lanewise.spark;

import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;

/** What one pass over the training rows finds, having checked each. */
final class Survey implements FixedTree.Part<Survey> {
  private static final long serialVersionUID = 1;

  /** Four times the default of Spark's own feature hashing. */
  private static final int MOST_FEATURES = 1 << 20;

  // A name, since some releases of Kryo cannot copy a record.
  private final String featuresName;

  long rows;
  double largestLabel;
  Spread features = new Spread(0);
  final Spread labels = new Spread(1);

  private Survey(Examples examples, Iterator<Row> partition) {
    featuresName = examples.featuresName();
    VectorColumn column = examples.features();
    double[] label = new double[1];
    Spread sparse = null;
    while (partition.hasNext()) {
      Row row = partition.next();
      Vector values = column.read(row, rows == 0 ? VectorColumn.ANY_WIDTH : features.width());
      if (rows++ == 0) {
        features = new Spread(allowed(values.size()));
      }
      float weight = examples.weight(row);
      if (values instanceof SparseVector listed) {
        sparse = sparse == null ? new Spread(values.size()) : sparse;
        sparse.add(listed, weight);
      } else {
        features.add(values.toArray(), weight);
      }
      label[0] = examples.label(row);
      labels.add(label, weight);
      largestLabel = Math.max(largestLabel, label[0]);
    }
    if (sparse != null) {
      sparse.addZeros();
      features.add(sparse);
    }
  }

  private int allowed(int width) {
    if (width > MOST_FEATURES) {
      throw new IllegalArgumentException(
          "column \""
              + featuresName
              + "\" has rows of "
              + width
              + " values, past the limit of "
              + MOST_FEATURES
              + " in training; hash them into fewer, or select some");
    }
    return width;
  }

  /** Throws {@link IllegalArgumentException} if there is nothing sound to train on. */
  static Survey of(Examples examples, JavaRDD<Row> rows) {
    Survey all =
        rows.getNumPartitions() == 0
            ? null
            : FixedTree.<Survey>merge(
                rows.mapPartitions(p -> List.of(new Survey(examples, p)).iterator()));
    if (all == null || all.rows == 0) {
      throw new IllegalArgumentException(
          "there is no row to train on, or none with a weight above 0");
    }
    if (all.features.width() == 0) {
      throw new IllegalArgumentException(
          "column \"" + all.featuresName + "\" has rows of no values; give at least one feature");
    }
    for (int i = 0; i < all.features.width(); i++) {
      if (!all.features.isFinite(i)) {
        throw new IllegalArgumentException(
            "column \""
                + all.featuresName
                + "\" has a NaN, infinite or huge value at index "
                + i
                + "; fill it in, as Imputer does, or filter the row out");
      }
    }
    return all;
  }

  @Override
  public void add(Survey other) {
    if (other.rows == 0) {
      return;
    }
    if (rows == 0) {
      features = other.features;
    } else {
      new VectorColumn(featuresName, 0).requireWidth(other.features.width(), features.width());
      features.add(other.features);
    }
    labels.add(other.labels);
    rows += other.rows;
    largestLabel = Math.max(largestLabel, other.largestLabel);
  }
}
