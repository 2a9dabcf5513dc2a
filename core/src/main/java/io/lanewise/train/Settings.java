package io.lanewise.train;

import io.lanewise.Activation;
import io.lanewise.Network;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The choices that decide which weights a trainer arrives at, and their text in a checkpoint. Only
 * a builder changes one, and it hands out copies.
 */
final class Settings implements Cloneable {
  static final double NO_TARGET = -1;

  Loss loss;
  Optimizer optimizer = Optimizer.adam(1e-3f);
  Mode mode = Mode.miniBatch(32);
  Schedule schedule = Schedule.CONSTANT;
  float l2;
  float dropout;
  float clipNorm;
  float @Nullable [] classWeights;
  long seed;
  boolean shuffle = true;
  double validation;

  /** 0 for no early stopping. */
  int patience;

  double minImprovement;
  double targetError = NO_TARGET;
  boolean untilAllCorrect;

  Settings(Network network) {
    loss = endsInSoftmax(network) ? Loss.CROSS_ENTROPY : Loss.SQUARED_ERROR;
  }

  /** Reads what {@link #write} wrote. */
  Settings(Map<String, String> text) {
    loss = Loss.parse(get(text, "loss"));
    optimizer = Optimizer.parse(get(text, "optimizer"));
    mode = Mode.parse(get(text, "mode"));
    schedule = Schedule.parse(get(text, "schedule"));
    l2 = Float.parseFloat(get(text, "l2"));
    dropout = Float.parseFloat(get(text, "dropout"));
    clipNorm = Float.parseFloat(get(text, "clipNorm"));
    String weights = get(text, "classWeights");
    if (!weights.isEmpty()) {
      String[] parts = weights.split(",", -1);
      classWeights = new float[parts.length];
      for (int i = 0; i < parts.length; i++) {
        classWeights[i] = Float.parseFloat(parts[i]);
      }
    }
    seed = Long.parseLong(get(text, "seed"));
    shuffle = flag(text, "shuffle");
    validation = Double.parseDouble(get(text, "validation"));
    patience = Integer.parseInt(get(text, "patience"));
    minImprovement = Double.parseDouble(get(text, "minImprovement"));
    targetError = Double.parseDouble(get(text, "targetError"));
    untilAllCorrect = flag(text, "untilAllCorrect");
  }

  Map<String, String> write() {
    Map<String, String> text = new LinkedHashMap<>();
    text.put("loss", loss.toString());
    text.put("optimizer", optimizer.toString());
    text.put("mode", mode.toString());
    text.put("schedule", schedule.toString());
    text.put("l2", Float.toString(l2));
    text.put("dropout", Float.toString(dropout));
    text.put("clipNorm", Float.toString(clipNorm));
    StringJoiner weights = new StringJoiner(",");
    if (classWeights != null) {
      for (float weight : classWeights) {
        weights.add(Float.toString(weight));
      }
    }
    text.put("classWeights", weights.toString());
    text.put("seed", Long.toString(seed));
    text.put("shuffle", Boolean.toString(shuffle));
    text.put("validation", Double.toString(validation));
    text.put("patience", Integer.toString(patience));
    text.put("minImprovement", Double.toString(minImprovement));
    text.put("targetError", Double.toString(targetError));
    text.put("untilAllCorrect", Boolean.toString(untilAllCorrect));
    return text;
  }

  static String get(Map<String, String> text, String name) {
    String value = text.get(name);
    if (value == null) {
      throw new IllegalArgumentException("the training state lacks the property '" + name + "'");
    }
    return value;
  }

  static boolean flag(Map<String, String> text, String name) {
    String value = get(text, name);
    if (!value.equals("true") && !value.equals("false")) {
      throw new IllegalArgumentException(
          "the property '" + name + "' is '" + value + "', but must be true or false");
    }
    return value.equals("true");
  }

  /** Refuses values out of range, whether a builder or a checkpoint gave them. */
  void check(Network network) {
    Require.notNegative("the L2 decay", l2);
    Require.fraction("the dropout", dropout);
    Require.notNegative("the clipping norm", clipNorm);
    Require.fraction("the validation fraction", validation);
    Require.notNegative("the patience", patience);
    Require.notNegative("the least improvement", minImprovement);
    if (targetError != NO_TARGET) {
      Require.notNegative("the target error", targetError);
    }
    if (optimizer.needsOffline() && !mode.isOffline()) {
      throw new IllegalArgumentException(
          optimizer + " needs the gradient of all rows, but the mode is " + mode + "; use offline");
    }
    if (classWeights != null) {
      int classes = Targets.classes(network.outputs());
      if (classWeights.length != classes) {
        throw new IllegalArgumentException(
            classWeights.length + " class weights were given for " + classes + " classes");
      }
      Require.weights("class weight", classWeights, classes);
    }
  }

  static boolean endsInSoftmax(Network network) {
    return network.isChain() && network.activation(network.layers() - 1).equals(Activation.SOFTMAX);
  }

  Settings copy() {
    try {
      return (Settings) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
