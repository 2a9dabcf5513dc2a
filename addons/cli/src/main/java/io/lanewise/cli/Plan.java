package io.lanewise.cli;

import static java.util.Objects.requireNonNullElse;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.cli.TrainingOptions.Family;
import io.lanewise.cli.TrainingOptions.Rule;
import io.lanewise.train.Mode;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Schedule;
import io.lanewise.train.TrainerBuilder;
import java.math.BigDecimal;
import java.math.MathContext;

/**
 * Every setting of a run: the user's where given, and otherwise one that suits the table's size.
 */
final class Plan {
  /** A smaller table cannot spare rows, and is more likely a list of cases than a sample. */
  private static final int FEWEST_TO_SPLIT = 50;

  /** Below this, the held-out loss is so noisy that the epoch it picks is worse than the last. */
  private static final int FEWEST_TO_VALIDATE = 5000;

  private static final int SMALL = 2500;
  private static final int LARGE = 8000;
  private static final int HUGE = 40_000;
  private static final int MOST_HELD_OUT = 20_000;

  private final TrainingOptions given;

  /** The table's rows, those held out included. */
  private final int rows;

  Plan(TrainingOptions given, int rows) {
    this.given = given;
    this.rows = rows;
  }

  TrainingOptions given() {
    return given;
  }

  boolean isMlp() {
    return given.type == Family.MLP;
  }

  boolean isTiny() {
    return rows < FEWEST_TO_SPLIT;
  }

  /** Whether early stopping goes by the held-out rows, if any, and not by the training rows. */
  boolean validates() {
    return patience() > 0 && (given.patience != null || rows >= FEWEST_TO_VALIDATE);
  }

  /** The share of rows to hold out, for early stopping or for want of test rows. */
  double holdout(boolean hasTestRows) {
    if (given.holdout != null) {
      return given.holdout;
    }
    if (isTiny() || (hasTestRows && !validates())) {
      return 0;
    }
    return rows < 200 ? 0.2 : Math.min(0.1, (double) MOST_HELD_OUT / rows);
  }

  Network network(int inputs, int outputs, boolean classes) {
    Network.Builder builder = Network.builder(inputs).seed(given.seed);
    if (!given.isLinear()) {
      for (int width : requireNonNullElse(given.hidden, hidden())) {
        builder.dense(width, requireNonNullElse(given.activation, Activation.RELU));
      }
    }
    return builder.dense(outputs, classes ? Activation.SOFTMAX : Activation.IDENTITY).build();
  }

  private int[] hidden() {
    return rows < LARGE ? new int[] {64, 64} : new int[] {rows < HUGE ? 128 : 256, 128};
  }

  int epochs() {
    if (given.epochs != null) {
      return given.epochs;
    }
    if (isTiny()) {
      return 1000;
    }
    if (!isMlp()) {
      return Math.clamp(2_000_000 / rows, 10, 1000);
    }
    int bySize =
        rows < LARGE ? Math.clamp(48_000 / rows, 10, 100) : Math.clamp(4_000_000 / rows, 5, 20);
    // Large batches need more passes to make enough updates.
    return Math.max(bySize, 400 / updatesAnEpoch());
  }

  int patience() {
    if (given.patience != null) {
      return given.patience;
    }
    // In so few epochs the training loss never stalls, and measuring it would only cost time.
    boolean brief = rows < FEWEST_TO_VALIDATE && epochs() < 20;
    if (given.epochs != null || given.targetError != null || !isMlp() || brief) {
      return 0;
    }
    // Long, since much of the gain comes only as the schedule lowers the rate.
    return Math.min(100, (epochs() + 1) / 2);
  }

  Mode batch() {
    if (given.batch != null) {
      return given.batch;
    }
    if (rule() == Rule.IRPROP) {
      return Mode.OFFLINE;
    }
    return isMlp() ? Mode.miniBatch(rows < SMALL ? 32 : rows < LARGE ? 64 : 128) : Mode.ONLINE;
  }

  private int updatesAnEpoch() {
    return Math.ceilDiv(rows, batch().batchRows());
  }

  private Rule rule() {
    return requireNonNullElse(given.rule, isMlp() ? Rule.ADAMW : Rule.SGD);
  }

  private float suitedRate(Network network) {
    int widest = network.inputs();
    for (int layer = 0; layer < network.layers() - 1; layer++) {
      widest = Math.max(widest, network.width(layer));
    }
    // Steps are smaller where a sum has many terms, a batch few rows or an epoch many updates.
    double scale =
        Math.min(1, Math.pow(128.0 / widest, 0.75))
            * Math.min(rows < LARGE ? 1.5 : 1, Math.sqrt(batch().batchRows() / 32.0))
            * Math.min(1, Math.pow((double) HUGE / rows, 0.25));
    return switch (rule()) {
      case SGD -> rounded(0.1 * scale);
      case MOMENTUM, NESTEROV -> rounded(0.02 * scale);
      case RMSPROP -> rounded(0.003 * scale);
      case ADAM, ADAMW -> rounded(0.01 * scale);
      case IRPROP -> Optimizer.irprop().rate();
    };
  }

  /** Two digits read well, and are the same on every JVM. */
  private static float rounded(double value) {
    return new BigDecimal(value).round(new MathContext(2)).floatValue();
  }

  private float decay(Network network) {
    if (given.decay != null) {
      return given.decay;
    }
    // AdamW forgets a weight in 1 / (rate × decay) updates; about ten epochs suit most tables.
    double memory = Math.max(200, 10.0 * updatesAnEpoch()) * (isNarrow(network) ? 10 : 1);
    return rule() != Rule.ADAMW || isTiny() ? 0 : rounded(1 / (suitedRate(network) * memory));
  }

  private float dropout(Network network) {
    if (given.dropout != null) {
      return given.dropout;
    }
    // iRPROP goes by the gradient's sign, which dropout would make random.
    if (isTiny() || network.layers() == 1 || isNarrow(network) || rule() == Rule.IRPROP) {
      return 0;
    }
    return rows < LARGE ? 0.125f : 0.05f;
  }

  /** A narrow layer has nothing to spare for decay or dropout. */
  private static boolean isNarrow(Network network) {
    boolean narrow = false;
    for (int layer = 0; layer < network.layers() - 1; layer++) {
      narrow |= network.width(layer) < 32;
    }
    return narrow;
  }

  private Optimizer optimizer(Network network, boolean tuning) {
    float rate = requireNonNullElse(given.rate, rounded(suitedRate(network) * (tuning ? 0.1 : 1)));
    return switch (rule()) {
      case SGD -> Optimizer.sgd(rate);
      case MOMENTUM -> Optimizer.momentum(rate, 0.9f);
      case NESTEROV -> Optimizer.nesterov(rate, 0.9f);
      case RMSPROP -> Optimizer.rmsProp(rate);
      case ADAM -> Optimizer.adam(rate);
      case ADAMW -> Optimizer.adamW(rate, decay(network));
      case IRPROP -> Optimizer.irprop(rate);
    };
  }

  private Schedule schedule(int lastEpoch) {
    boolean steady = isTiny() || !isMlp() || rule() == Rule.IRPROP;
    return requireNonNullElse(
        given.schedule, steady ? Schedule.CONSTANT : Schedule.cosine(lastEpoch));
  }

  /**
   * Sets up a run that is to end at {@code lastEpoch}, counted over the model's life.
   *
   * @param tuning whether the weights have learnt already, which large steps would undo
   */
  TrainerBuilder apply(TrainerBuilder builder, Network network, int lastEpoch, boolean tuning) {
    // Single neurons come with a rate that is stable for their data.
    if (isMlp() || given.rate != null || rule() != Rule.SGD) {
      builder.optimizer(optimizer(network, tuning));
    }
    if (given.targetError != null) {
      builder.targetError(given.targetError);
    }
    return builder
        .mode(batch())
        .schedule(schedule(lastEpoch))
        .l2(rule() == Rule.ADAMW ? 0 : decay(network))
        .dropout(dropout(network))
        .earlyStopping(patience(), isTiny() ? 1e-3 : 0)
        .seed(given.seed);
  }
}
