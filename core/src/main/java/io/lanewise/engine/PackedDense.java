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
    Packer packer = new Packer(name, weights.length / bias.length, bias.length);
    packer.add(weights, bias.length);
    return packer.finish(source, bias, activation);
  }

  /** Checks and packs a layer some rows at a time, so that a reader needs no second copy of it. */
  public static final class Packer {
    private final String name;
    private final Weights packed;
    private int done;

    /** The name is for messages. */
    public Packer(String name, int inputs, int outputs) {
      this.name = name;
      packed = new Weights(inputs, outputs, PANEL_WIDTH);
    }

    /** Takes the weights of the next outputs, in the public layout. */
    public void add(float[] weights, int rows) {
      if (!Float.isFinite(packed.packRows(done, done + rows, weights, 0))) {
        requireFinite(name, "weight", weights, rows * packed.inputs, done * packed.inputs);
      }
      done += rows;
    }

    /** The step, once all the weights have been added. */
    public PackedDense finish(int source, float[] bias, Activation activation) {
      if (bias.length != done) {
        throw new IllegalArgumentException(
            name + " has " + bias.length + " biases for " + done + " rows of weights");
      }
      requireFinite(name, "bias", bias, done, 0);
      packed.packBias(bias, 0);
      return new PackedDense(source, packed, activation);
    }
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
  public void copyWeights(int first, int count, float[] into) {
    Objects.checkFromIndexSize(first, count, packed.outputs);
    Objects.checkFromIndexSize(0, count * packed.inputs, into.length);
    packed.unpackRows(first, first + count, into, 0);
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

  private static void requireFinite(
      String name, String kind, float[] values, int count, int first) {
    for (int i = 0; i < count; i++) {
      if (!Float.isFinite(values[i])) {
        throw new IllegalArgumentException(
            name
                + " has the "
                + kind
                + " "
                + values[i]
                + " at index "
                + (first + i)
                + "; all must be finite");
      }
    }
  }
}
