package io.lanewise.spark;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Merges one value from each partition, in a tree whose shape depends on their number alone.
 * Spark's own {@code treeAggregate} merges in the order of arrival, which changes a sum's bits.
 */
final class FixedTree {
  /** The most values that one task, or the driver, receives. */
  static final int FAN_IN = 16;

  /** A value that can take in another. */
  interface Part<T> extends Serializable {
    void add(T other);
  }

  private FixedTree() {}

  static <T extends Part<T>> T merge(JavaRDD<T> parts) {
    JavaRDD<T> level = parts;
    while (level.getNumPartitions() > FAN_IN) {
      JavaRDD<Tuple2<Integer, T>> numbered =
          level.mapPartitionsWithIndex(
              (index, part) -> List.of(new Tuple2<>(index, part.next())).iterator(), false);
      level =
          JavaPairRDD.fromJavaRDD(numbered)
              .repartitionAndSortWithinPartitions(new Neighbours(level.getNumPartitions()))
              .values()
              .mapPartitions(group -> List.of(inOrder(group)).iterator());
    }
    return inOrder(level.collect().iterator());
  }

  private static <T extends Part<T>> T inOrder(Iterator<T> parts) {
    T first = parts.next();
    parts.forEachRemaining(first::add);
    return first;
  }

  private static final class Neighbours extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int parts;

    Neighbours(int parts) {
      this.parts = parts;
    }

    @Override
    public int numPartitions() {
      return (parts - 1) / FAN_IN + 1;
    }

    @Override
    public int getPartition(Object index) {
      return (Integer) index / FAN_IN;
    }
  }
}
