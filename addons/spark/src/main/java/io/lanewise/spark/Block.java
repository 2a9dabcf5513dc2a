package io.lanewise.spark;

import io.lanewise.model.Encoding;
import io.lanewise.model.Target;
import io.lanewise.train.Dataset;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Encoded training rows in flat, row-major arrays. */
final class Block implements Serializable {
  private static final long serialVersionUID = 1;

  final float[] inputs;
  final float[] targets;
  final float[] weights;

  /** Kept, because making it checks every value. */
  private transient @Nullable Dataset dataset;

  private Block(float[] inputs, float[] targets, float[] weights) {
    this.inputs = inputs;
    this.targets = targets;
    this.weights = weights;
  }

  static Block encode(List<Row> rows, Examples examples, Encoding encoding, int outputs) {
    int count = rows.size();
    int width = encoding.width();
    Block block = new Block(new float[count * width], new float[count * outputs], new float[count]);
    for (int i = 0; i < count; i++) {
      Row row = rows.get(i);
      encoding.encode(
          examples.features().read(row, width).toArray(), 0, block.inputs, i * width, 1);
      double label = examples.label(row);
      if (encoding.target() instanceof Target.Values values) {
        block.targets[i] = values.columns().get(0).encode(label);
      } else {
        block.targets[i * outputs + (int) label] = 1;
      }
      block.weights[i] = examples.weight(row);
    }
    return block;
  }

  static Block join(List<Block> blocks) {
    return new Block(
        join(blocks, b -> b.inputs), join(blocks, b -> b.targets), join(blocks, b -> b.weights));
  }

  private static float[] join(List<Block> blocks, Function<Block, float[]> array) {
    long length = blocks.stream().mapToLong(block -> array.apply(block).length).sum();
    if (length > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(
          "a batch has " + length + " values, more than an array holds; lower batchSize");
    }
    float[] joined = new float[(int) length];
    int at = 0;
    for (Block block : blocks) {
      float[] part = array.apply(block);
      System.arraycopy(part, 0, joined, at, part.length);
      at += part.length;
    }
    return joined;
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
    if (dataset == null) {
      Dataset rows = Dataset.of(inputs, targets, rows());
      dataset = unevenWeights() == null ? rows : rows.withWeights(weights);
    }
    return dataset;
  }
}
