package io.lanewise.train;

import io.lanewise.Network;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that a trainer needs to go on as if it had never stopped: settings, weights, the optimiser's
 * moments, the place in the schedule and the shuffle, and early stopping's memory. Immutable. Take
 * one with {@link Trainer#state()} and go on with {@link Trainer#builder(TrainingState)}.
 *
 * <p>To store one, keep {@link #properties()}, {@link #latest()}, {@link #best()} and {@link
 * #moments()}, and give them back to {@link #of}.
 */
public final class TrainingState {
  final Settings settings;
  final @Nullable Best best;

  /** Whether a fit has ended and put the best weights in place of the latest. */
  final boolean restored;

  private final Network latest;
  private final float[][] moments;
  private final long steps;
  private final int epochs;

  TrainingState(
      Settings settings,
      Network latest,
      float[][] moments,
      long steps,
      int epochs,
      @Nullable Best best,
      boolean restored) {
    this.settings = settings;
    this.latest = latest;
    this.moments = moments;
    this.steps = steps;
    this.epochs = epochs;
    this.best = best;
    this.restored = restored;
  }

  /**
   * Puts a stored state together again. The map and the arrays are copied.
   *
   * @throws IllegalArgumentException if a property is missing or out of range, or the parts do not
   *     fit each other
   */
  public static TrainingState of(
      Map<String, String> properties, Network latest, @Nullable Network best, float[][] moments) {
    try {
      Settings settings = new Settings(properties);
      settings.check(latest);
      long steps = Long.parseLong(Settings.get(properties, "steps"));
      int epochs = Integer.parseInt(Settings.get(properties, "epochs"));
      Require.notNegative("the number of steps", (double) steps);
      Require.notNegative("the number of epochs", epochs);
      int needed = settings.optimizer.rule.moments;
      if (moments.length != needed) {
        throw new IllegalArgumentException(
            settings.optimizer
                + " has "
                + needed
                + " moments, but "
                + moments.length
                + " were given");
      }
      for (float[] moment : moments) {
        if (moment.length != latest.parameters()) {
          throw new IllegalArgumentException(
              "a moment has " + moment.length + " values, not " + latest.parameters());
        }
        Require.finite("optimiser's moments", moment, 1, moment.length);
      }
      if (best == null) {
        return new TrainingState(settings, latest, copy(moments), steps, epochs, null, false);
      }
      requireSameLayers(latest, best);
      Best memory =
          new Best(
              best,
              Integer.parseInt(Settings.get(properties, "bestEpoch")),
              Double.parseDouble(Settings.get(properties, "bestLoss")),
              Double.parseDouble(Settings.get(properties, "markLoss")),
              Integer.parseInt(Settings.get(properties, "markEpoch")),
              Long.parseLong(Settings.get(properties, "fingerprint")));
      boolean restored = Settings.flag(properties, "restored");
      return new TrainingState(settings, latest, copy(moments), steps, epochs, memory, restored);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "the training state has a property that is not a number: " + e.getMessage(), e);
    }
  }

  private static void requireSameLayers(Network latest, Network best) {
    boolean same =
        latest.isChain()
            && best.isChain()
            && latest.inputs() == best.inputs()
            && latest.layers() == best.layers();
    for (int layer = 0; same && layer < latest.layers(); layer++) {
      same =
          latest.width(layer) == best.width(layer)
              && latest.activation(layer).equals(best.activation(layer));
    }
    if (!same) {
      throw new IllegalArgumentException(
          "the best network, " + best + ", has other layers than the latest, " + latest);
    }
  }

  /** The settings and counters as ASCII text, in a fixed order. */
  public Map<String, String> properties() {
    Map<String, String> text = settings.write();
    text.put("steps", Long.toString(steps));
    text.put("epochs", Integer.toString(epochs));
    if (best != null) {
      text.put("bestEpoch", Integer.toString(best.epoch()));
      text.put("bestLoss", Double.toString(best.loss()));
      text.put("markLoss", Double.toString(best.mark()));
      text.put("markEpoch", Integer.toString(best.markEpoch()));
      text.put("fingerprint", Long.toString(best.fingerprint()));
      text.put("restored", Boolean.toString(restored));
    }
    return Collections.unmodifiableMap(text);
  }

  /** What {@link Trainer#network()} gave when this state was taken. */
  public Network network() {
    return restored && best != null ? best.network() : latest;
  }

  /** The weights after the last update. */
  public Network latest() {
    return latest;
  }

  /** The best weights that early stopping has seen, if it is on. */
  public Optional<Network> best() {
    return best == null ? Optional.empty() : Optional.of(best.network());
  }

  /**
   * Copies of the optimiser's state: up to two arrays with a value for each parameter, layer by
   * layer, the weights in the layout of {@link Network#weights} and then the bias.
   */
  public float[][] moments() {
    return copy(moments);
  }

  /** The number of updates so far. */
  public long steps() {
    return steps;
  }

  /** The number of complete epochs so far. */
  public int epochs() {
    return epochs;
  }

  private static float[][] copy(float[][] arrays) {
    float[][] copies = new float[arrays.length][];
    for (int i = 0; i < copies.length; i++) {
      copies[i] = arrays[i].clone();
    }
    return copies;
  }
}
