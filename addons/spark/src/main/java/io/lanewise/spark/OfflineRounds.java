package io.lanewise.spark;

import io.lanewise.Network;
import io.lanewise.train.Descent;
import io.lanewise.train.Loss;
import io.lanewise.train.Optimizer;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;

/** Each round, the partitions find their gradients and the driver takes one step on the mean. */
final class OfflineRounds implements Rounds {
  private final Descent descent;
  private final Task task;

  OfflineRounds(Network start, Loss loss, Optimizer optimizer, float l2) {
    descent = new Descent(start, loss, optimizer, l2);
    Shape shape = new Shape(start);
    String lossName = loss.toString();
    task = (arrays, partition, blocks) -> gradient(shape.network(arrays[0]), lossName, blocks);
  }

  @Override
  public double run(JavaRDD<Block> blocks) {
    Mean gradient = Rounds.scatter(blocks, new float[][] {Shape.flatten(network())}, task);
    descent.apply(gradient.arrays[0]);
    return gradient.loss;
  }

  @Override
  public Network network() {
    return descent.network();
  }

  private static Mean gradient(Network network, String loss, Iterator<Block> blocks) {
    // It takes no step, so it gets the optimiser that has no state.
    Descent descent = new Descent(network, Loss.parse(loss), Optimizer.sgd(1), 0);
    Mean mean = new Mean();
    while (blocks.hasNext()) {
      Block block = blocks.next();
      float[] gradient = new float[(int) network.parameters()];
      double value =
          descent.gradient(
              block.inputs.array(),
              block.targets.array(),
              block.unevenWeights(),
              block.rows(),
              gradient);
      mean.add(new Mean(block.weight(), value, 0, gradient));
    }
    return mean;
  }
}
