package io.lanewise.benchmarks;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.train.Loss;
import io.lanewise.train.Mode;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Trainer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One call of {@link Trainer#step}. */
@State(Scope.Thread)
public class StepBenchmark extends Defaults {
  /** Enough that the network does not learn them by heart while it is timed. */
  private static final int POOL_ROWS = 8192;

  @Param({"784-128-10", "784-512-256-10", "16-64-64-26"})
  String workload;

  @Param({"1", "32", "256"})
  int rows;

  @Param({"VECTOR", "SCALAR"})
  Backend backend;

  /** {@code standard} for the {@link Problem}'s own, or OUTPUT/LOSS/OPTIMIZER. */
  @Param("standard")
  String recipe;

  private Trainer trainer;
  private float[][] inputs;
  private float[][] targets;
  private int turn;

  @Setup
  public void setUp() {
    Problem problem = Problem.of(new Cell(workload, rows), Math.max(POOL_ROWS, rows), backend);
    inputs = new float[problem.rows / rows][];
    targets = new float[inputs.length][];
    for (int batch = 0; batch < inputs.length; batch++) {
      inputs[batch] = problem.inputs(batch * rows, rows);
      targets[batch] = problem.targets(batch * rows, rows);
    }
    trainer = recipe.equals("standard") ? problem.trainer(backend).build() : fromRecipe();
    trainer.warmUp();
  }

  private Trainer fromRecipe() {
    String[] parts = recipe.split("/", 3);
    return Trainer.builder(Workload.parse(workload).network(Activation.parse(parts[0])))
        .loss(Loss.parse(parts[1]))
        .optimizer(Optimizer.parse(parts[2]))
        .mode(Mode.OFFLINE)
        .backend(backend)
        .build();
  }

  @Benchmark
  public double step(Garbage garbage) {
    turn = turn + 1 == inputs.length ? 0 : turn + 1;
    return trainer.step(inputs[turn], targets[turn], rows);
  }
}
