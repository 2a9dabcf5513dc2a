package io.lanewise.cli;

import io.lanewise.Activation;
import io.lanewise.train.Mode;
import io.lanewise.train.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * What the user said about the network and its training; {@link Plan} decides the rest. A model
 * keeps these options among its properties, so that a resumed run need not repeat them.
 */
final class TrainingOptions {
  private static final String PROPERTY = "train.option.";

  enum Family {
    MLP,
    ADALINE,
    PERCEPTRON
  }

  enum Rule {
    SGD,
    MOMENTUM,
    NESTEROV,
    RMSPROP,
    ADAM,
    ADAMW,
    IRPROP
  }

  @Spec CommandSpec spec;

  @Option(
      names = "--type",
      paramLabel = "mlp|adaline|perceptron",
      description = "A multilayer perceptron, which is the default, or single neurons.")
  Family type = Family.MLP;

  @Option(
      names = "--hidden",
      split = ",",
      paramLabel = "WIDTH",
      description = "The widths of the hidden layers, such as 128,64; 0 for a linear model.")
  int @Nullable [] hidden;

  @Option(
      names = "--activation",
      paramLabel = "NAME",
      description =
          "Of the hidden layers: relu (the default), leaky-relu, elu, selu, silu, gelu, softplus,"
              + " tanh or sigmoid.")
  @Nullable Activation activation;

  @Option(
      names = "--optimizer",
      paramLabel = "NAME",
      description = "adamw (the default), adam, rmsprop, sgd, momentum, nesterov or irprop.")
  @Nullable Rule rule;

  @Option(names = "--rate", paramLabel = "R", description = "The learning rate at the start.")
  @Nullable Float rate;

  @Option(
      names = "--batch",
      paramLabel = "N|online|offline",
      description = "The rows in each update: N, one, or all.")
  @Nullable Mode batch;

  @Option(
      names = "--epochs",
      paramLabel = "N",
      description =
          "Passes over the data. An mlp runs all N unless --patience is given; single neurons stop"
              + " once they converge.")
  @Nullable Integer epochs;

  @Option(
      names = "--patience",
      paramLabel = "N",
      description =
          "Stop after N epochs without a lower held-out loss, and keep the best weights; 0 for"
              + " never.")
  @Nullable Integer patience;

  @Option(
      names = "--target-error",
      paramLabel = "E",
      description = "Stop once the mean loss of the training rows is at most E.")
  @Nullable Double targetError;

  @Option(
      names = "--holdout",
      paramLabel = "FRACTION",
      description = "The share of DATA to keep out of training; 0 trains on every row.")
  @Nullable Double holdout;

  @Option(
      names = "--schedule",
      paramLabel = "RULE",
      description =
          "How the rate falls: constant, 'step(EPOCHS,FACTOR)' or 'cosine(EPOCHS,FLOOR)'.")
  @Nullable Schedule schedule;

  @Option(
      names = "--decay",
      paramLabel = "D",
      description = "Weight decay: decoupled for adamw, L2 for the other optimisers.")
  @Nullable Float decay;

  @Option(
      names = "--dropout",
      paramLabel = "P",
      description = "The chance that a hidden output is dropped in an update.")
  @Nullable Float dropout;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Decides the split, the first weights and the shuffle. Default: 0.")
  long seed;

  static boolean isProperty(String key) {
    return key.startsWith(PROPERTY);
  }

  /** The options that were given, as a model's properties. */
  Map<String, String> properties() {
    Map<String, String> given = new TreeMap<>();
    for (OptionSpec option : spec.options()) {
      if (!option.originalStringValues().isEmpty()) {
        given.put(
            PROPERTY + option.longestName().substring(2),
            String.join(",", option.originalStringValues()));
      }
    }
    return given;
  }

  /**
   * These options on top of those of an earlier run, whose epochs count if it is to be finished.
   */
  TrainingOptions over(Map<String, String> properties, boolean sameRun) {
    Map<String, String> merged = new TreeMap<>(properties);
    Map<String, String> given = properties();
    if (!sameRun) {
      merged.remove(PROPERTY + "epochs");
    }
    String name = PROPERTY + "optimizer";
    if (rule != null && !Text.name(rule).equalsIgnoreCase(merged.get(name))) {
      merged.remove(PROPERTY + "rate");
      merged.remove(PROPERTY + "decay");
    }
    for (String fixed : List.of("type", "hidden", "activation")) {
      String wanted = given.get(PROPERTY + fixed);
      if (wanted != null && !wanted.equalsIgnoreCase(merged.get(PROPERTY + fixed))) {
        throw wrong("--resume keeps the model's network; leave out --" + fixed + " " + wanted);
      }
    }
    merged.putAll(given);
    List<String> arguments = new ArrayList<>();
    merged.forEach(
        (key, value) -> {
          if (isProperty(key)) {
            arguments.add("--" + key.substring(PROPERTY.length()) + "=" + value);
          }
        });
    TrainingOptions options = new TrainingOptions();
    Converters.configure(new CommandLine(options).setCommandName("lanewise train"))
        .parseArgs(arguments.toArray(String[]::new));
    options.check();
    return options;
  }

  /** Whether an earlier run was given the same {@code --epochs}, or this one is given none. */
  boolean keepsEpochsOf(Map<String, String> properties) {
    return epochs == null || epochs.toString().equals(properties.get(PROPERTY + "epochs"));
  }

  void check() {
    require(epochs == null || epochs >= 1, "--epochs", epochs, "1 or more");
    require(patience == null || patience >= 0, "--patience", patience, "0 or more");
    require(rate == null || (rate > 0 && Float.isFinite(rate)), "--rate", rate, "a number above 0");
    require(isBelow(decay, Double.POSITIVE_INFINITY), "--decay", decay, "0 or more");
    require(
        isBelow(targetError, Double.POSITIVE_INFINITY), "--target-error", targetError, "0 or more");
    require(isBelow(dropout, 1), "--dropout", dropout, "0 or more, but less than 1");
    require(isBelow(holdout, 1), "--holdout", holdout, "0 or more, but less than 1");
    if (hidden != null && !isLinear()) {
      for (int width : hidden) {
        require(width >= 1, "a width in --hidden", width, "1 or more, or 0 alone for no layer");
      }
    }
    if (rule == Rule.IRPROP) {
      require(batch == null || batch.equals(Mode.OFFLINE), "--batch", batch, "offline for irprop");
    }
    if (type != Family.MLP && (hidden != null || activation != null || dropout != null)) {
      throw wrong(
          "--type "
              + Text.name(type)
              + " has no hidden layer; leave out --hidden, --activation and"
              + " --dropout");
    }
  }

  boolean isLinear() {
    return hidden != null && hidden.length == 1 && hidden[0] == 0;
  }

  private static boolean isBelow(@Nullable Number value, double limit) {
    return value == null || (value.doubleValue() >= 0 && value.doubleValue() < limit);
  }

  private void require(boolean right, String option, @Nullable Object value, String allowed) {
    if (!right) {
      throw wrong(option + " is " + value + "; give " + allowed);
    }
  }

  private ParameterException wrong(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
