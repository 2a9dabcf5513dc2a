package io.lanewise.kernel;

/**
 * A layer's biases and weights, in the order that the products read them.
 *
 * <p>The biases come first, padded to {@link Kernels#SLACK}; padding may hold junk. The outputs are
 * then cut into panels of {@code panelWidth}; a panel is inputs × width, row-major. The last panel
 * is only as wide as what is left, so no width costs memory for padding.
 *
 * <p>Gradients and optimiser state use the same layout.
 */
public final class Weights {
  /**
   * A very large array starts a heap region, and its header takes 16 bytes. This many floats more
   * put its panels on cache lines.
   */
  private static final int LEAD = 12;

  public final int inputs;
  public final int outputs;
  public final int panelWidth;
  public final float[] values;

  private final int firstPanel;

  /** All zero. */
  public Weights(int inputs, int outputs, int panelWidth) {
    this.inputs = inputs;
    this.outputs = outputs;
    this.panelWidth = panelWidth;
    firstPanel = Products.roundUp(outputs, Kernels.SLACK) + LEAD;
    values = Kernels.buffer(firstPanel + (long) inputs * outputs);
  }

  /** Where the panel that begins with output {@code column} starts in {@link #values}. */
  public int panelAt(int column) {
    return firstPanel + column * inputs;
  }

  /** The width of the panel that begins with output {@code column}. */
  public int widthAt(int column) {
    return Math.min(panelWidth, outputs - column);
  }

  /** The output that begins the last panel. */
  int lastColumn() {
    return (outputs - 1) & -panelWidth;
  }

  /** Zeros of the same shape. */
  public Weights blank() {
    return new Weights(inputs, outputs, panelWidth);
  }

  /** A copy whose panels have the given width. */
  public Weights copy(int newPanelWidth) {
    Weights copy = new Weights(inputs, outputs, newPanelWidth);
    copy.set(this);
    return copy;
  }

  /** Takes the values of a layer of the same size. */
  public void set(Weights other) {
    if (other.panelWidth == panelWidth) {
      System.arraycopy(other.values, 0, values, 0, values.length);
      return;
    }
    System.arraycopy(other.values, 0, values, 0, outputs);
    int strip = Math.min(panelWidth, other.panelWidth);
    for (int column = 0; column < outputs; column += strip) {
      int width = Math.min(strip, outputs - column);
      for (int input = 0; input < inputs; input++) {
        System.arraycopy(other.values, other.at(input, column), values, at(input, column), width);
      }
    }
  }

  /** Reads the public layout, in which {@code weights[at + i * inputs + j]} is w_ij. */
  public void pack(float[] weights, int at, float[] bias, int biasAt) {
    System.arraycopy(bias, biasAt, values, 0, outputs);
    for (int column = 0; column < outputs; column += panelWidth) {
      int width = widthAt(column);
      ScalarKernels.copyTransposed(
          weights, at + column * inputs, inputs, width, inputs, values, panelAt(column), width);
    }
  }

  /** Writes the weights in the public layout. */
  public void unpackWeights(float[] weights, int at) {
    for (int column = 0; column < outputs; column += panelWidth) {
      int width = widthAt(column);
      ScalarKernels.copyTransposed(
          values, panelAt(column), width, inputs, width, weights, at + column * inputs, inputs);
    }
  }

  /** Writes the biases. */
  public void unpackBias(float[] bias, int at) {
    System.arraycopy(values, 0, bias, at, outputs);
  }

  /** Where the weight from {@code input} to {@code output} is. Panel widths are powers of two. */
  int at(int input, int output) {
    int column = output & -panelWidth;
    return panelAt(column) + input * widthAt(column) + output - column;
  }
}
