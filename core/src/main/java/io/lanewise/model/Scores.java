package io.lanewise.model;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.spi.Step;
import java.util.List;

/**
 * The outputs that score a model's classes.
 *
 * @param from the first of them, counted from 0
 * @param width one for each class, or 1 for the second of two
 * @param probabilities whether they are probabilities; a single score chooses the second class
 *     above 0.5 if so, and from 0 upwards if not
 */
public record Scores(int from, int width, boolean probabilities) {
  /** All the outputs, which are probabilities if the last activation keeps them within 0 and 1. */
  static Scores of(Network network) {
    List<Step> steps = network.steps();
    Step last = steps.getLast();
    Activation activation = Activation.IDENTITY;
    if (last instanceof Step.Dense dense) {
      activation = dense.activation();
    } else if (last instanceof Step.Activate activate) {
      activation = activate.activation();
    }
    boolean bounded =
        activation.equals(Activation.SOFTMAX)
            || activation.equals(Activation.SIGMOID)
            || activation.equals(Activation.STEP);
    return new Scores(0, network.outputs(), bounded);
  }

  int best(float[] outputs, int offset) {
    int first = offset + from;
    int best = 0;
    for (int i = 0; i < width; i++) {
      if (Float.isNaN(outputs[first + i])) {
        return -1;
      }
      if (outputs[first + i] > outputs[first + best]) {
        best = i;
      }
    }
    if (width > 1) {
      return best;
    }
    return (probabilities ? outputs[first] > 0.5f : outputs[first] >= 0) ? 1 : 0;
  }

  float score(float[] outputs, int offset, int index) {
    if (width > 1) {
      return outputs[offset + from + index];
    }
    float second = outputs[offset + from];
    return index == 1 ? second : (probabilities ? 1 : 0) - second;
  }
}
