package io.lanewise.spark;

import io.lanewise.Network;
import io.lanewise.train.Trainer;
import io.lanewise.train.TrainingState;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.spark.api.java.JavaRDD;

/**
 * Each round, every partition resumes the same trainer for an epoch of its own rows; then their
 * weights and their optimisers' moments are averaged.
 */
final class LocalRounds implements Rounds {
  private final Shape shape;
  private final Map<String, String> settings;
  private final SplittableRandom seeds;
  private Mean state;

  LocalRounds(Trainer start, long seed) {
    TrainingState first = start.state();
    shape = new Shape(first.latest());
    settings = first.properties();
    seeds = new SplittableRandom(seed);
    state = new Mean(0, 0, 0, arrays(first));
  }

  @Override
  public double run(JavaRDD<Block> blocks) {
    Map<String, String> properties = new HashMap<>(settings);
    properties.put("steps", Long.toString(Math.round(state.steps)));
    state = Rounds.scatter(blocks, state.arrays, epoch(shape, properties, seeds.nextLong()));
    return state.loss;
  }

  @Override
  public Network network() {
    return shape.network(state.arrays[0]);
  }

  private static Task epoch(Shape shape, Map<String, String> properties, long seed) {
    return (arrays, partition, blocks) -> {
      float[][] moments = Arrays.copyOfRange(arrays, 1, arrays.length);
      TrainingState start = TrainingState.of(properties, shape.network(arrays[0]), null, moments);
      return train(Trainer.builder(start).seed(seed + partition).build(), blocks);
    };
  }

  private static Mean train(Trainer trainer, Iterator<Block> blocks) {
    Mean losses = new Mean();
    while (blocks.hasNext()) {
      Block block = blocks.next();
      double loss = trainer.fit(block.dataset(), 1).epochs().get(0).loss();
      losses.add(new Mean(block.weight(), loss, 0));
    }
    return new Mean(losses.weight, losses.loss, (double) trainer.steps(), arrays(trainer.state()));
  }

  /** The weights, then the moments. */
  private static float[][] arrays(TrainingState state) {
    float[][] moments = state.moments();
    float[][] arrays = new float[1 + moments.length][];
    arrays[0] = Shape.flatten(state.latest());
    System.arraycopy(moments, 0, arrays, 1, moments.length);
    return arrays;
  }
}
