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
    this(inputs, outputs, panelWidth, 0);
  }

  private Weights(int inputs, int outputs, int panelWidth, int room) {
    this.inputs = inputs;
    this.outputs = outputs;
    this.panelWidth = panelWidth;
    firstPanel = Products.roundUp(outputs, Kernels.SLACK) + LEAD;
    values = Kernels.buffer(firstPanel + (long) inputs * outputs + room);
  }

  private Weights(Weights w, int firstPanel) {
    inputs = w.inputs;
    outputs = w.outputs;
    panelWidth = w.panelWidth;
    values = w.values;
    this.firstPanel = firstPanel;
  }

  /**
   * A copy with its outputs padded to whole vectors, then views of that array whose panels start 1,
   * 2 and so on floats later. The first's panels start at a multiple of the lanes.
   */
  Weights[] paddedAtEachShift(int lanes, int leastLength) {
    int padded = Products.roundUp(outputs, lanes);
    Weights whole = new Weights(inputs, padded, panelWidth, leastLength);
    Weights[] shifted = new Weights[lanes];
    for (int shift = 0; shift < lanes; shift++) {
      shifted[shift] = new Weights(whole, whole.firstPanel - LEAD + shift);
    }
    System.arraycopy(values, 0, whole.values, 0, outputs);
    int last = lastColumn();
    System.arraycopy(values, firstPanel, whole.values, shifted[0].firstPanel, last * inputs);
    for (int input = 0; input < inputs; input++) {
      System.arraycopy(
          values, at(input, last), whole.values, shifted[0].at(input, last), outputs - last);
    }
    return shifted;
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

  /** Zeros of the shape of Wᵀ, with room for the junk of {@link #transposeInto}. */
  public Weights blankTransposed() {
    return new Weights(outputs, inputs, panelWidth, Kernels.SLACK * panelWidth);
  }

  /** Fills a {@link #blankTransposed}, whose forward product is then the input gradient δ·W. */
  public void transposeInto(Weights transposed, Kernels kernels) {
    // A narrow last panel writes junk rows at the start of the next panel of Wᵀ, so it goes first.
    for (int column = lastColumn(); column >= 0; column -= panelWidth) {
      int width = widthAt(column);
      for (int input = 0; input < inputs; input += panelWidth) {
        int rows = transposed.widthAt(input);
        int from = panelAt(column) + input * width;
        int to = transposed.panelAt(input) + column * rows;
        if (rows < kernels.lanes() || width < 4) {
          ScalarKernels.copyTransposed(
              values, from, width, rows, width, transposed.values, to, rows);
        } else {
          kernels.transpose(values, from, width, rows, width, transposed.values, to, rows);
        }
      }
    }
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
    packBias(bias, biasAt);
    packRows(0, outputs, weights, at);
  }

  /** Reads the biases. */
  public void packBias(float[] bias, int at) {
    System.arraycopy(bias, at, values, 0, outputs);
  }

  /**
   * Reads the weights of the outputs from {@code first} up to {@code end}, which start at {@code
   * at}, and returns their sum: if that is finite, so are they all.
   */
  public float packRows(int first, int end, float[] weights, int at) {
    return move(first, end, weights, at, true);
  }

  /** Writes the weights in the public layout. */
  public void unpackWeights(float[] weights, int at) {
    unpackRows(0, outputs, weights, at);
  }

  /** The reverse of {@link #packRows}. */
  public void unpackRows(int first, int end, float[] weights, int at) {
    move(first, end, weights, at, false);
  }

  /** Transposes with no vectors, because a model is mostly loaded before the JIT compiles any. */
  private float move(int first, int end, float[] weights, int at, boolean packs) {
    float sum = 0;
    for (int top = first, bottom; top < end; top = bottom) {
      int column = top & -panelWidth;
      int width = widthAt(column);
      bottom = Math.min(end, column + width);
      // So many inputs at a time, so that their part of the panel stays in cache.
      int most = 32 * 1024 / width;
      for (int input = 0; input < inputs; input += most) {
        int count = Math.min(most, inputs - input);
        for (int row = top, rows; row < bottom; row += rows) {
          int given = at + (row - first) * inputs + input;
          int packed = at(input, row);
          rows = row + 8 <= bottom ? 8 : 1;
          if (rows == 8 && packs) {
            sum += gatherEight(weights, given, inputs, count, values, packed, width);
          } else if (rows == 8) {
            scatterEight(values, packed, width, count, weights, given, inputs);
          } else if (packs) {
            sum += copy(weights, given, 1, count, values, packed, width);
          } else {
            copy(values, packed, width, count, weights, given, 1);
          }
        }
      }
    }
    return sum;
  }

  /** Adjacent stores share their bounds checks, and the additions hide behind them. */
  private static float gatherEight(
      float[] a, int aAt, int aStride, int count, float[] c, int cAt, int cStride) {
    float sum = 0;
    for (int i = aAt, j = cAt; i < aAt + count; i++, j += cStride) {
      float v0 = a[i], v1 = a[i + aStride], v2 = a[i + 2 * aStride], v3 = a[i + 3 * aStride];
      float v4 = a[i + 4 * aStride], v5 = a[i + 5 * aStride];
      float v6 = a[i + 6 * aStride], v7 = a[i + 7 * aStride];
      c[j] = v0;
      c[j + 1] = v1;
      c[j + 2] = v2;
      c[j + 3] = v3;
      c[j + 4] = v4;
      c[j + 5] = v5;
      c[j + 6] = v6;
      c[j + 7] = v7;
      sum += ((v0 + v1) + (v2 + v3)) + ((v4 + v5) + (v6 + v7));
    }
    return sum;
  }

  /** Writes only eight rows at once: more would evict each other if a power of two apart. */
  private static void scatterEight(
      float[] a, int aAt, int aStride, int count, float[] c, int cAt, int cStride) {
    for (int i = aAt, j = cAt; j < cAt + count; i += aStride, j++) {
      float v0 = a[i], v1 = a[i + 1], v2 = a[i + 2], v3 = a[i + 3];
      float v4 = a[i + 4], v5 = a[i + 5], v6 = a[i + 6], v7 = a[i + 7];
      c[j] = v0;
      c[j + cStride] = v1;
      c[j + 2 * cStride] = v2;
      c[j + 3 * cStride] = v3;
      c[j + 4 * cStride] = v4;
      c[j + 5 * cStride] = v5;
      c[j + 6 * cStride] = v6;
      c[j + 7 * cStride] = v7;
    }
  }

  private static float copy(
      float[] a, int aAt, int aStride, int count, float[] c, int cAt, int cStride) {
    float sum = 0;
    for (int i = 0; i < count; i++) {
      float value = a[aAt + i * aStride];
      c[cAt + i * cStride] = value;
      sum += value;
    }
    return sum;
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
