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
import picocli.CommandLine.Model.OptionSpec;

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

  private final Options options;
  private final List<OptionSpec> own;
  Family type = Family.MLP;
  int @Nullable [] hidden;
  @Nullable Activation activation;
  @Nullable Rule rule;
  @Nullable Float rate;
  @Nullable Mode batch;
  @Nullable Integer epochs;
  @Nullable Integer patience;
  @Nullable Double targetError;
  @Nullable Double holdout;
  @Nullable Schedule schedule;
  @Nullable Float decay;
  @Nullable Float dropout;
  long seed;

  TrainingOptions(Options options) {
    this.options = options;
    int others = options.spec.options().size();
    options.value(
        "--type",
        "mlp|adaline|perceptron",
        Family.class,
        given -> type = given,
        "A multilayer perceptron, which is the default, or single neurons.");
    options.value(
        "--hidden",
        "WIDTH",
        int[].class,
        given -> hidden = given,
        "The widths of the hidden layers, such as 128,64; 0 for a linear model.");
    options.value(
        "--activation",
        "NAME",
        Activation.class,
        given -> activation = given,
        "Of the hidden layers: relu (the default), leaky-relu, elu, selu, silu, gelu, softplus,"
            + " tanh or sigmoid.");
    options.value(
        "--optimizer",
        "NAME",
        Rule.class,
        given -> rule = given,
        "adamw (the default), adam, rmsprop, sgd, momentum, nesterov or irprop.");
    options.value(
        "--rate", "R", Float.class, given -> rate = given, "The learning rate at the start.");
    options.value(
        "--batch",
        "N|online|offline",
        Mode.class,
        given -> batch = given,
        "The rows in each update: N, one, or all.");
    options.value(
        "--epochs",
        "N",
        Integer.class,
        given -> epochs = given,
        "Passes over the data. An mlp runs all N unless --patience is given; single neurons stop"
            + " once they converge.");
    options.value(
        "--patience",
        "N",
        Integer.class,
        given -> patience = given,
        "Stop after N epochs without a lower held-out loss, and keep the best weights; 0 for"
            + " never.");
    options.value(
        "--target-error",
        "E",
        Double.class,
        given -> targetError = given,
        "Stop once the mean loss of the training rows is at most E.");
    options.value(
        "--holdout",
        "FRACTION",
        Double.class,
        given -> holdout = given,
        "The share of DATA to keep out of training; 0 trains on every row.");
    options.value(
        "--schedule",
        "RULE",
        Schedule.class,
        given -> schedule = given,
        "How the rate falls: constant, 'step(EPOCHS,FACTOR)' or 'cosine(EPOCHS,FLOOR)'.");
    options.value(
        "--decay",
        "D",
        Float.class,
        given -> decay = given,
        "Weight decay: decoupled for adamw, L2 for the other optimisers.");
    options.value(
        "--dropout",
        "P",
        Float.class,
        given -> dropout = given,
        "The chance that a hidden output is dropped in an update.");
    options.value(
        "--seed",
        "N",
        Long.class,
        given -> seed = given,
        "Decides the split, the first weights and the shuffle. Default: 0.");
    own = List.copyOf(options.spec.options().subList(others, options.spec.options().size()));
  }

  static boolean isProperty(String key) {
    return key.startsWith(PROPERTY);
  }

  /** The options that were given, as a model's properties. */
  Map<String, String> properties() {
    Map<String, String> given = new TreeMap<>();
    for (OptionSpec option : own) {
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
        throw options.wrong(
            "--resume keeps the model's network; leave out --" + fixed + " " + wanted);
      }
    }
    merged.putAll(given);
    List<String> arguments = new ArrayList<>();
    merged.forEach((key, value) -> {
      if (isProperty(key)) {
        arguments.add("--" + key.substring(PROPERTY.length()) + "=" + value);
      }
    });
    Options anew = new Options();
    TrainingOptions result = new TrainingOptions(anew);
    CommandLine parser = Converters.configure(new CommandLine(anew.spec.name("lanewise train")));
    Options.deliver(parser.parseArgs(arguments.toArray(String[]::new)));
    result.check();
    return result;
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
      throw options.wrong(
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
      throw options.wrong(option + " is " + value + "; give " + allowed);
    }
  }
}
