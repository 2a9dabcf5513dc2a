package io.lanewise.spark;

import io.lanewise.model.Encoding;
import io.lanewise.model.Target;
import io.lanewise.train.Dataset;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Encoded training rows in flat, row-major arrays. */
final class Block implements Serializable {
  private static final long serialVersionUID = 1;

  final Values inputs;
  final Values targets;
  private final float[] weights;

  /** Kept unless that would keep the zeros too, because making it checks every value. */
  private transient @Nullable Dataset dataset;

  private Block(Values inputs, Values targets, float[] weights) {
    this.inputs = inputs;
    this.targets = targets;
    this.weights = weights;
  }

  /** Makes the blocks of one partition. */
  static final class Encoder {
    private final Examples examples;
    private final Encoding encoding;
    private final int outputs;
    private final SparseRow sparse;

    Encoder(Examples examples, Encoding encoding, int outputs) {
      this.examples = examples;
      this.encoding = encoding;
      this.outputs = outputs;
      sparse = new SparseRow(encoding);
    }

    Block encode(List<Row> rows) {
      int width = encoding.width();
      float[] inputs = new float[rows.size() * width];
      float[] targets = new float[rows.size() * outputs];
      float[] weights = new float[rows.size()];
      for (int i = 0; i < weights.length; i++) {
        Row row = rows.get(i);
        Vector features = examples.features().read(row, width);
        if (features instanceof SparseVector listed && sparse.encode(listed)) {
          sparse.copyTo(inputs, i * width);
        } else {
          encoding.encode(features.toArray(), 0, inputs, i * width, 1);
        }
        double label = examples.label(row);
        if (encoding.target() instanceof Target.Values values) {
          targets[i] = values.columns().get(0).encode(label);
        } else {
          targets[i * outputs + (int) label] = 1;
        }
        weights[i] = examples.weight(row);
      }
      return new Block(Values.of(inputs), Values.of(targets), weights);
    }
  }

  static Block join(List<Block> blocks) {
    return new Block(
        Values.join(blocks.stream().map(block -> block.inputs).toList()),
        Values.join(blocks.stream().map(block -> block.targets).toList()),
        Values.join(blocks.stream().map(block -> Values.of(block.weights)).toList()).array());
  }

  int rows() {
    return weights.length;
  }

  double weight() {
    double total = 0;
    for (float weight : weights) {
      total += weight;
    }
    return total;
  }

  /** Null if every row weighs 1, which spares the trainer some work. */
  float @Nullable [] unevenWeights() {
    for (float weight : weights) {
      if (weight != 1) {
        return weights;
      }
    }
    return null;
  }

  synchronized Dataset dataset() {
    if (dataset != null) {
      return dataset;
    }
    Dataset even = Dataset.of(inputs.array(), targets.array(), rows());
    Dataset made = unevenWeights() == null ? even : even.withWeights(weights);
    dataset = inputs.isSparse() || targets.isSparse() ? null : made;
    return made;
  }
}
