package io.lanewise.spark;

import io.lanewise.Network;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** A way to train, as the driver sees it. Executors keep no state, so any task can be run again. */
interface Rounds {
  /** Makes one pass over the blocks, and returns the mean loss that it met. */
  double run(JavaRDD<Block> blocks);

  Network network();

  /** A partition's share of a round. It must not change the arrays. */
  interface Task extends Serializable {
    Mean run(float[][] arrays, int partition, Iterator<Block> blocks);
  }

  /** Sends the arrays to each partition's task, and returns the mean of their results. */
  static Mean scatter(JavaRDD<Block> blocks, float[][] arrays, Task task) {
    Broadcast<float[][]> sent =
        JavaSparkContext.fromSparkContext(blocks.context()).broadcast(arrays);
    try {
      return FixedTree.<Mean>merge(
          blocks.mapPartitionsWithIndex(
              (index, partition) ->
                  List.of(
                          partition.hasNext()
                              ? task.run(sent.value(), index, partition)
                              : new Mean())
                      .iterator(),
              false));
    } finally {
      sent.destroy();
    }
  }
}
