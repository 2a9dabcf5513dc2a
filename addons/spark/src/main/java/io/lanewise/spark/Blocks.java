package io.lanewise.spark;

import io.lanewise.model.Model;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Row;
import scala.Tuple2;

/** Turns rows into {@link Block}s by way of short runs, which are what a shuffle moves. */
final class Blocks {
  private static final int BLOCK_FLOATS = 1 << 21;
  private static final int MOST_RUN_ROWS = 32;

  /** Enough for a block to be a fair sample of sorted rows. */
  private static final int LEAST_RUNS = 64;

  private final int blockRows;
  private final int runRows;
  private final JavaRDD<Tuple2<Long, Block>> runs;

  /** Encodes for the {@code start} model. Its runs are numbered by partition and place. */
  Blocks(JavaRDD<Row> rows, Examples examples, SharedModel start) {
    Model model = start.model();
    int outputs = model.network().outputs();
    blockRows = Math.max(1, BLOCK_FLOATS / (model.network().inputs() + outputs));
    int run = Math.clamp(blockRows / LEAST_RUNS, 1, MOST_RUN_ROWS);
    runRows = run;
    Broadcast<SharedModel> shared = start.broadcast(rows.context());
    runs =
        rows.mapPartitionsWithIndex(
            (index, partition) -> {
              Block.Encoder encoder =
                  new Block.Encoder(examples, shared.value().model().encoding(), outputs);
              return groups(
                  partition,
                  run,
                  (place, group) ->
                      new Tuple2<>(((long) index << 32) + place, encoder.encode(group)));
            },
            false);
  }

  /** The rows where they are. */
  JavaRDD<Block> inPlace() {
    return join(runs.map(Tuple2::_2), blockRows / runRows);
  }

  /**
   * The rows dealt out at random, since partitions that each saw only some of the classes would
   * learn weights that are useless to average. The order depends on the seed and on where each row
   * was, not on when it arrives.
   */
  JavaRDD<Block> shuffled(int partitions, int batchRows, long seed) {
    long salt = new SplittableRandom(seed).nextLong();
    // The first value of a generator is one-to-one with its seed, so no two keys are equal.
    JavaPairRDD<Long, Block> keyed =
        runs.mapToPair(
            run -> new Tuple2<>(new SplittableRandom(run._1() ^ salt).nextLong(), run._2()));
    int wholeBatches = Math.max(1, blockRows / batchRows) * batchRows;
    return join(
        keyed.repartitionAndSortWithinPartitions(new HashPartitioner(partitions)).values(),
        Math.max(1, wholeBatches / runRows));
  }

  private static JavaRDD<Block> join(JavaRDD<Block> runs, int count) {
    return runs.mapPartitions(p -> groups(p, count, (place, group) -> Block.join(group)));
  }

  /** Lazily makes one value of each {@code size} items, given the group's number. */
  private static <T, R> Iterator<R> groups(
      Iterator<T> items, int size, BiFunction<Long, List<T>, R> make) {
    return new Iterator<>() {
      private long place;

      @Override
      public boolean hasNext() {
        return items.hasNext();
      }

      @Override
      public R next() {
        List<T> group = new ArrayList<>();
        do {
          group.add(items.next());
        } while (group.size() < size && items.hasNext());
        return make.apply(place++, group);
      }
    };
  }
}
