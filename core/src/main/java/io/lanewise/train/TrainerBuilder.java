package io.lanewise.train;

import io.lanewise.Backend;
import io.lanewise.Network;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link Trainer}. Not thread-safe. Unless asked for, there is one thread, no
 * decay, no dropout, no clipping and no early stop. {@link #build} checks the values.
 */
public final class TrainerBuilder {
  final Network start;
  final @Nullable TrainingState resumed;
  final Settings settings;
  @Nullable Dataset validationRows;
  @Nullable EpochListener listener;
  @Nullable Backend backend;
  @Nullable Executor executor;
  int threads = 1;
  int publishEvery;
  private boolean modeChosen;

  TrainerBuilder(Network start) {
    this.start = start;
    this.resumed = null;
    this.settings = new Settings(start);
  }

  TrainerBuilder(TrainingState state) {
    this.start = state.latest();
    this.resumed = state;
    this.settings = state.settings.copy();
  }

  /** What to minimise. The default is cross-entropy after a softmax, else the squared error. */
  public TrainerBuilder loss(Loss loss) {
    settings.loss = Objects.requireNonNull(loss, "loss");
    return this;
  }

  /** The update rule. The default is Adam at a rate of 0.001. */
  public TrainerBuilder optimizer(Optimizer optimizer) {
    settings.optimizer = Objects.requireNonNull(optimizer, "optimizer");
    return this;
  }

  /** The rows in each update of a fit. The default is 32, or all if the optimiser needs that. */
  public TrainerBuilder mode(Mode mode) {
    settings.mode = Objects.requireNonNull(mode, "mode");
    modeChosen = true;
    return this;
  }

  /** How the rate changes with the epochs. The default is {@link Schedule#CONSTANT}. */
  public TrainerBuilder schedule(Schedule schedule) {
    settings.schedule = Objects.requireNonNull(schedule, "schedule");
    return this;
  }

  /**
   * Adds {@code decay} times each weight and bias to its gradient. Reported losses leave that term
   * out.
   */
  public TrainerBuilder l2(float decay) {
    settings.l2 = decay;
    return this;
  }

  /** Drops each hidden output with this probability during an update, and scales up the rest. */
  public TrainerBuilder dropout(float probability) {
    settings.dropout = probability;
    return this;
  }

  /** Scales down a gradient whose Euclidean norm, over all layers, exceeds this; 0 for never. */
  public TrainerBuilder clipNorm(float norm) {
    settings.clipNorm = norm;
    return this;
  }

  /**
   * Weighs each row by its class, on top of any sample weight. Give one weight for each output or,
   * for a single output, two: the negative class's and then the positive one's.
   */
  public TrainerBuilder classWeights(float... weights) {
    settings.classWeights = weights.clone();
    return this;
  }

  /** Decides the shuffle, the validation split and the dropout. The default is 0. */
  public TrainerBuilder seed(long seed) {
    settings.seed = seed;
    return this;
  }

  /** Whether each epoch takes the rows in a new order, as it does by default. */
  public TrainerBuilder shuffle(boolean shuffle) {
    settings.shuffle = shuffle;
    return this;
  }

  /**
   * Holds out this fraction of each fit's rows, as {@link Dataset#split} does, and reports their
   * loss after each epoch. If that makes fewer than five rows, the fit trains on every row.
   */
  public TrainerBuilder validation(double fraction) {
    settings.validation = fraction;
    validationRows = null;
    return this;
  }

  /** Reports the loss of these rows after each epoch. A {@link TrainingState} omits them. */
  public TrainerBuilder validation(Dataset rows) {
    settings.validation = 0;
    validationRows = Objects.requireNonNull(rows, "rows");
    return this;
  }

  /** The same as {@code earlyStopping(patience, 0)}. */
  public TrainerBuilder earlyStopping(int patience) {
    return earlyStopping(patience, 0);
  }

  /**
   * Ends a fit once {@code patience} epochs have not lowered the validation loss by more than
   * {@code minImprovement}. Without validation rows it watches the loss of the training rows, at
   * the cost of a forward pass an epoch. A fit that ends by patience, at its epoch limit or by
   * cancellation leaves the best weights in {@link Trainer#network()}. A patience of 0 turns it
   * off.
   */
  public TrainerBuilder earlyStopping(int patience, double minImprovement) {
    settings.patience = patience;
    settings.minImprovement = minImprovement;
    return this;
  }

  /**
   * Ends a fit once the mean loss of the training rows is at most {@code error}. Measuring it costs
   * a forward pass an epoch.
   *
   * @throws IllegalArgumentException if {@code error} is negative or not finite
   */
  public TrainerBuilder targetError(double error) {
    Require.notNegative("the target error", error);
    settings.targetError = error;
    return this;
  }

  /** Ends a fit once no training row is misclassified, at the cost of a forward pass an epoch. */
  public TrainerBuilder untilAllCorrect() {
    settings.untilAllCorrect = true;
    return this;
  }

  /** Hears of each epoch, and may cancel the fit. */
  public TrainerBuilder listener(EpochListener listener) {
    this.listener = Objects.requireNonNull(listener, "listener");
    return this;
  }

  /**
   * Calls {@link Trainer#publish()} after every {@code steps} updates. Each call copies the
   * weights.
   *
   * @throws IllegalArgumentException if {@code steps} is less than 1
   */
  public TrainerBuilder publishEvery(int steps) {
    publishEvery = Require.atLeastOne("the number of steps between snapshots", steps);
    return this;
  }

  /** The kernels to use. The default is {@link Backend#active()}. */
  public TrainerBuilder backend(Backend backend) {
    this.backend = Objects.requireNonNull(backend, "backend");
    return this;
  }

  /**
   * Shares large batches among this many threads, the caller's included. The bits stay the same.
   *
   * @throws IllegalArgumentException if {@code threads} is less than 1
   */
  public TrainerBuilder threads(int threads) {
    this.threads = Require.atLeastOne("the number of threads", threads);
    return this;
  }

  /** Where the extra {@link #threads} come from. The trainer never shuts it down. */
  public TrainerBuilder executor(Executor executor) {
    this.executor = Objects.requireNonNull(executor, "executor");
    return this;
  }

  /**
   * Makes a trainer with its own copy of the weights.
   *
   * @throws IllegalArgumentException if a setting is out of range, the network is not a chain of
   *     dense layers, or the loss, the optimiser or the validation rows do not suit the rest
   */
  public Trainer build() {
    Settings chosen = settings.copy();
    if (!modeChosen && chosen.optimizer.needsOffline()) {
      chosen.mode = Mode.OFFLINE;
    }
    chosen.check(start);
    return new Trainer(this, chosen);
  }
}
