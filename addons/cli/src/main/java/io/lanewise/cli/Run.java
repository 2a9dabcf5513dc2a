package io.lanewise.cli;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.cli.TrainingOptions.Family;
import io.lanewise.data.Rows;
import io.lanewise.model.Model;
import io.lanewise.train.Adaline;
import io.lanewise.train.Dataset;
import io.lanewise.train.History;
import io.lanewise.train.Loss;
import io.lanewise.train.Metrics;
import io.lanewise.train.Perceptron;
import io.lanewise.train.ThresholdUnits;
import io.lanewise.train.Trainer;
import io.lanewise.train.TrainerBuilder;
import io.lanewise.train.TrainingState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of training, from a new network, from saved weights or from a checkpoint. */
final class Run {
  /** Marks a model whose trainer started from weights that had learnt already. */
  private static final String TUNING = "train.tuning";

  private final Plan plan;
  private final TrainingData data;
  private final @Nullable TrainingState state;
  private final Model start;
  private final Dataset training;
  private final int firstEpoch;
  private final int lastEpoch;

  /**
   * @param resumed the model to go on from, if any
   * @param sameRun whether its interrupted run is to be finished
   */
  Run(Plan plan, TrainingData data, @Nullable Model resumed, boolean sameRun) {
    this.plan = plan;
    this.data = data;
    // Without a number of epochs to add, a finished model is only a set of starting weights.
    boolean goesOn = sameRun || plan.given().epochs != null || !plan.isMlp();
    state = resumed != null && goesOn ? resumed.trainingState().orElse(null) : null;
    firstEpoch = state == null ? 0 : state.epochs();
    lastEpoch =
        resumed != null && sameRun
            ? RunRecord.plannedEpochs(resumed)
            : (int) Math.min(Integer.MAX_VALUE, (long) firstEpoch + plan.epochs());
    Model model = resumed == null ? newModel() : resumed.withNetwork(trainable(resumed.network()));
    Map<String, String> properties = new HashMap<>(model.properties());
    properties.keySet().removeIf(TrainingOptions::isProperty);
    properties.putAll(plan.given().properties());
    if (resumed != null && state == null) {
      properties.put(TUNING, "true");
    }
    data.addTo(properties, resumed != null);
    start = model.withProperties(properties);
    training = dataset(data.training());
  }

  private Model newModel() {
    int classes = data.classes();
    int inputs = data.encoding().width();
    Network network =
        plan.isMlp()
            ? plan.network(inputs, Math.max(1, classes), classes > 0)
            : units(inputs, classes == 2 ? 1 : classes).build().network();
    return Model.of(network, data.encoding());
  }

  private ThresholdUnits.Builder<?> units(int inputs, int units) {
    ThresholdUnits.Builder<?> builder =
        plan.given().type == Family.ADALINE ? Adaline.builder(inputs) : Perceptron.builder(inputs);
    if (plan.given().targetError != null) {
      builder.targetError(plan.given().targetError);
    }
    return builder.units(units).seed(plan.given().seed);
  }

  /** An imported classifier often ends in logits, while cross-entropy needs probabilities. */
  private Network trainable(Network network) {
    if (!network.isChain()) {
      throw new IllegalArgumentException(
          "--resume trains a chain of dense layers, but this model has other steps; inspect lists"
              + " them");
    }
    int last = network.layers() - 1;
    if (!plan.isMlp()
        || data.classes() == 0
        || !network.activation(last).equals(Activation.IDENTITY)) {
      return network;
    }
    Activation output = network.outputs() == 1 ? Activation.SIGMOID : Activation.SOFTMAX;
    Network.Builder builder = Network.builder(network.inputs());
    for (int layer = 0; layer <= last; layer++) {
      Activation activation = layer == last ? output : network.activation(layer);
      builder.dense(network.weights(layer), network.bias(layer), activation);
    }
    return builder.build();
  }

  private Dataset dataset(Rows rows) {
    return data.dataset(rows, start.network().outputs(), !plan.isMlp());
  }

  private int epochs() {
    return lastEpoch - firstEpoch;
  }

  double flops() {
    return 6.0 * (double) start.network().parameters() * training.rows() * epochs();
  }

  /**
   * What a run gave.
   *
   * @param history with the held-out loss of each epoch, whether or not it steered the run
   */
  record Result(Model model, History history) {}

  /** Trains, showing progress and keeping {@code out} up to date. */
  Result train(Backend backend, int threads, @Nullable Path out, Console console)
      throws IOException {
    TrainerBuilder builder =
        plan.apply(
            builder(backend), start.network(), lastEpoch, start.properties().containsKey(TUNING));
    Dataset heldOut = data.heldOut() == null ? null : dataset(data.heldOut());
    if (heldOut != null && plan.validates()) {
      builder.validation(heldOut);
    }
    Progress progress = new Progress(console, lastEpoch, plan.validates() ? null : heldOut);
    try (Checkpoints checkpoints =
        out == null ? null : new Checkpoints(start, lastEpoch, out, console)) {
      builder.listener((epoch, self) -> {
        if (checkpoints != null) {
          checkpoints.afterEpoch(self);
        }
        progress.add(epoch, self);
        return true;
      });
      Trainer trainer = builder.backend(backend).threads(threads).build();
      History history = trainer.fit(training, epochs());
      console.clearStatus();
      Model model =
          RunRecord.finished(start, trainer.state(), history.converged() || isSolvedBy(trainer));
      if (checkpoints != null) {
        checkpoints.finish(model);
      }
      return new Result(model, new History(progress.epochs(), history.stop(), history.keptEpoch()));
    }
  }

  /** Whether a tiny table, which is a list of cases, is classified without a mistake. */
  private boolean isSolvedBy(Trainer trainer) {
    return plan.isTiny()
        && plan.isMlp()
        && plan.given().targetError == null
        && data.classes() > 0
        && Metrics.of(trainer.network(), training, trainer.backend()).accuracy() == 1;
  }

  private TrainerBuilder builder(Backend backend) {
    if (state != null) {
      return Trainer.builder(state);
    }
    Network network = start.network();
    if (plan.isMlp()) {
      boolean classes = data.classes() > 0;
      return Trainer.builder(network).loss(classes ? Loss.CROSS_ENTROPY : Loss.SQUARED_ERROR);
    }
    // A fit of no epochs has the units choose their rate, and leaves the rest to one trainer.
    ThresholdUnits units =
        units(network.inputs(), network.outputs())
            .weights(network.weights(0), network.bias(0))
            .backend(backend)
            .build();
    units.fit(training, 0);
    return Trainer.builder(units.state());
  }
}
