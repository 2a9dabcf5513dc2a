package io.lanewise.kernel;

/**
 * One thread's copy of a layer, kept on cache lines, for lone rows. They load a vector of weights
 * for each FMA, so loads that straddle two lines cost them up to a quarter of their time.
 */
public final class AlignedWeights {
  /** Tens of milliseconds, so that few calls wait for a probe. */
  private static final long WORK_BETWEEN_PROBES = 1 << 29;

  /**
   * Probes are so rare that they would allocate for minutes, unless a warm-up has compiled them.
   */
  private static volatile boolean probeIsCompiled;

  /** The same array, with its panels at each start. */
  private final Weights[] shifted;

  private final Alignment alignment;
  private final int size;
  private int start;

  /** Copies a layer of the vector back end. Its outputs are padded to whole vectors. */
  public AlignedWeights(Weights w, int lanes) {
    shifted = w.paddedAtEachShift(lanes, Alignment.LEAST_LENGTH);
    alignment = new Alignment(shifted[0].values, WORK_BETWEEN_PROBES);
    size = w.inputs * shifted[0].outputs;
  }

  /** Whether a layer would gain. With two vectors or fewer, a row waits on its FMAs instead. */
  public static boolean pays(int lanes, int inputs, int outputs) {
    return lanes > 1 && outputs > 2 * lanes && inputs >= lanes;
  }

  /** Probes once; from then on, all copies keep themselves aligned. */
  void exercise() {
    alignment.probe();
    probeIsCompiled = true;
  }

  /** The layer, for one row. */
  public Weights next() {
    return at(probeIsCompiled ? alignment.start(size) : start);
  }

  Weights at(int best) {
    if (best != start) {
      float[] values = shifted[0].values;
      System.arraycopy(values, shifted[start].panelAt(0), values, shifted[best].panelAt(0), size);
      start = best;
    }
    return shifted[start];
  }
}
