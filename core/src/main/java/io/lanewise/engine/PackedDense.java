package io.lanewise.engine;

import io.lanewise.Activation;
import io.lanewise.kernel.Kernels;
import io.lanewise.kernel.Selection;
import io.lanewise.kernel.Weights;
import io.lanewise.spi.Step;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A dense step whose weights are laid out for the active back end. They never change. */
public final class PackedDense implements Step.Dense {
  private static final int PANEL_WIDTH = Selection.kernels(Selection.VECTOR).panelWidth();

  private final int source;
  private final Weights packed;
  private final Activation activation;

  /** The layout of the other back end, once a predictor has asked for it. */
  private volatile @Nullable Weights repacked;

  private PackedDense(int source, Weights packed, Activation activation) {
    this.source = source;
    this.packed = packed;
    this.activation = Objects.requireNonNull(activation, "activation");
  }

  /** Copies weights that are known to be finite. */
  public static PackedDense copyOf(int source, Weights weights, Activation activation) {
    return new PackedDense(source, weights.copy(PANEL_WIDTH), activation);
  }

  /** Checks and packs weights in the public layout; {@code name} is for messages. */
  public static PackedDense of(
      String name, int source, float[] weights, float[] bias, Activation activation) {
    if (bias.length == 0 || weights.length == 0 || weights.length % bias.length != 0) {
      throw new IllegalArgumentException(
          name
              + " has "
              + bias.length
              + " biases and "
              + weights.length
              + " weights; give one bias and one row of weights for each output");
    }
    requireFinite(name, "weight", weights);
    requireFinite(name, "bias", bias);
    Weights packed = new Weights(weights.length / bias.length, bias.length, PANEL_WIDTH);
    packed.pack(weights, 0, bias, 0);
    return new PackedDense(source, packed, activation);
  }

  /** The weights in the layout of {@code kernels}; not to be changed. */
  public Weights packedFor(Kernels kernels) {
    if (kernels.panelWidth() == PANEL_WIDTH) {
      return packed;
    }
    Weights other = repacked;
    if (other == null) {
      other = packed.copy(kernels.panelWidth());
      repacked = other;
    }
    return other;
  }

  /** The weights in the layout of the active back end; not to be changed. */
  public Weights packed() {
    return packed;
  }

  @Override
  public int source() {
    return source;
  }

  @Override
  public int[] sources() {
    return new int[] {source};
  }

  @Override
  public int inputs() {
    return packed.inputs;
  }

  @Override
  public int width() {
    return packed.outputs;
  }

  @Override
  public float[] weights() {
    float[] weights = new float[packed.inputs * packed.outputs];
    packed.unpackWeights(weights, 0);
    return weights;
  }

  @Override
  public float[] bias() {
    float[] bias = new float[packed.outputs];
    packed.unpackBias(bias, 0);
    return bias;
  }

  @Override
  public Activation activation() {
    return activation;
  }

  @Override
  public String toString() {
    return "dense " + inputs() + " to " + width() + ", " + activation;
  }

  private static void requireFinite(String name, String kind, float[] values) {
    for (int i = 0; i < values.length; i++) {
      if (!Float.isFinite(values[i])) {
        throw new IllegalArgumentException(
            name
                + " has the "
                + kind
                + " "
                + values[i]
                + " at index "
                + i
                + "; all must be finite");
      }
    }
  }
}
