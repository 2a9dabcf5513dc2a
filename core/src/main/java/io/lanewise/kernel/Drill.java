package io.lanewise.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Runs the tiles that some layers need on miniatures of those layers, for the JIT to compile.
 *
 * <p>The layers themselves would be slow until then, and their long loops would have each tile
 * compiled twice: first to replace the running loop, then whole. Nor can made-up rows be relied on
 * to leave enough zeros in a hidden layer. On the scalar back end a drill does nothing.
 */
public final class Drill implements Runnable {
  /** Short enough that a tile's calls reach the JIT's threshold before its loop's turns do. */
  private static final int DEPTH = 24;

  /** Row counts that between them take every tile of a batch. */
  private static final int[] HEIGHTS = {2, 5, 6, 7, 8};

  /** Two tiles of each height. */
  private static final int STAGED_ROWS = 22;

  private static final int SPARSE_ROWS = 16;
  private static final int SPARSE_INPUTS = 100;

  private final Kernels kernels;
  private final int lanes;
  private final int panel;
  private final Products products;
  private final float[] ones = Kernels.buffer(Slice.FLOATS);
  private final float[] out = Kernels.buffer(2 * Slice.FLOATS);
  private final List<Runnable> exercises = new ArrayList<>();

  /** What is there already, so that a deep network takes no longer than a shallow one. */
  private final Set<List<Object>> known = new HashSet<>();

  public Drill(Kernels kernels) {
    this.kernels = kernels;
    lanes = kernels.lanes();
    panel = kernels.panelWidth();
    products = new Products(kernels, DEPTH + 7, 1);
    Arrays.fill(ones, 1);
  }

  /** Adds the tiles of {@link Products#forward} for calls of two rows up to {@code mostRows}. */
  public void batches(int inputs, int outputs, float floor, int mostRows) {
    // The last pair of panels, a full pair, and the odd panel.
    int panels = (outputs - 1) / panel + 1;
    int last = outputs - Math.max(0, panels - 2) * panel;
    for (int width :
        new int[] {
          last, panels >= 4 ? 2 * panel : last, panels % 2 == 1 ? Math.min(panel, outputs) : last
        }) {
      Weights w = new Weights(depthLike(inputs), Products.roundUp(width, lanes), panel);
      for (int height : HEIGHTS) {
        int rows = Math.min(height, mostRows);
        if (isNew("dense", w.inputs, w.outputs, floor, rows)) {
          exercises.add(() -> products.forward(w, ones, 0, rows, floor, out));
        }
      }
    }
    if (StagedProduct.pays(kernels, mostRows, inputs, outputs)
        && isNew("staged", depthLike(inputs), floor)) {
      Weights w = new Weights(depthLike(inputs), panel, panel);
      StagedProduct product = new StagedProduct();
      exercises.add(() -> product.forward(w, ones, 0, STAGED_ROWS, floor, out));
    }
    if (PaddedPanel.suits(kernels, inputs, outputs)) {
      ragged(
          depthLike(inputs),
          PaddedPanel.joins(kernels, inputs, outputs),
          outputs % panel,
          floor,
          mostRows);
    }
    if (inputs >= Products.LEAST_SCANNED && isNew("scan")) {
      int[] list = new int[DEPTH * lanes + Kernels.SLACK];
      exercises.add(() -> kernels.listNonZeros(ones, 0, DEPTH * lanes - 1, list));
    }
  }

  /** Adds the tiles for a last panel of {@code width} outputs, with 16 registers. */
  private void ragged(int depth, boolean joins, int width, float floor, int mostRows) {
    Weights w = new Weights(depth, joins ? panel + width : width, panel);
    // A few rows are not padded.
    for (int height : new int[] {5, Products.LEAST_JOINED_ROWS}) {
      int rows = Math.min(height, mostRows);
      if (isNew("ragged", depth, joins, width > lanes, floor, rows)) {
        exercises.add(() -> products.forward(w, ones, 0, rows, floor, out));
      }
    }
  }

  /** Adds the tiles of {@link SparseProduct}. */
  public void sparse(int outputs) {
    if (Strips.mayPay(lanes, SparseProduct.MOST_ROWS, SPARSE_INPUTS, outputs)) {
      strips(outputs);
      strips(Strips.covered(lanes, outputs, 1));
    }
  }

  private void strips(int columns) {
    int width = Strips.narrowestLike(lanes, Strips.usualWidth(lanes), columns);
    if (!isNew("sparse", width)) {
      return;
    }
    Weights w = new Weights(SPARSE_INPUTS, width, panel);
    float[] in = new float[SPARSE_ROWS * SPARSE_INPUTS];
    // The first row stays empty.
    for (int i = SPARSE_INPUTS; i < in.length; i += 3) {
      in[i] = 1;
    }
    SparseProduct product = new SparseProduct(SPARSE_ROWS, SPARSE_INPUTS);
    exercises.add(() -> {
      product.realign();
      product.forward(w, width, in, 0, SPARSE_ROWS, 0, out);
    });
  }

  /** Adds the probe of {@link AlignedWeights}. */
  public void alignment() {
    if (isNew("alignment")) {
      exercises.add(new AlignedWeights(new Weights(DEPTH, panel, panel), lanes)::exercise);
    }
  }

  /** Adds the tiles of {@link Across#forward}. */
  public void across(int inputs, int outputs, float floor) {
    transposition();
    int depth = depthLike(inputs);
    int last = outputs % panel;
    for (int width : new int[] {outputs < panel ? 0 : 16, last < 24 ? last : last - 8}) {
      if (width > 0 && isNew("across", depth, width, floor)) {
        Weights w = new Weights(depth, width, panel);
        exercises.add(() -> Across.forward(products, w, ones, Across.group(kernels), floor, out));
      }
    }
  }

  /** Adds the tile of {@link Kernels#transpose}. */
  public void transposition() {
    if (isNew("transposition")) {
      // A square has no loop, so it takes eight times the calls of a tile to be compiled.
      int group = Across.group(kernels);
      exercises.add(() -> Across.leave(kernels, ones, group, 4 * lanes, out));
      if (lanes == Squares.STRIP_LANES) {
        exercises.add(() -> Across.enter(kernels, ones, 0, 2 * group, 3 * lanes, out));
      }
    }
  }

  /** Adds the dense tiles of {@link WeightGradient}. */
  public void weightGradient(int outputs) {
    if (outputs % lanes != 0) {
      transposition();
    }
    // One tile of each height, since a tile with more turns in a call is compiled twice.
    gradientTile(8, DEPTH, panel);
    gradientTile(12, DEPTH + 1, panel);
    if (outputs % panel != 0) {
      gradientTile(8, DEPTH, lanes);
    }
  }

  private void gradientTile(int rows, int depth, int width) {
    if (isNew("gradient", rows, width)) {
      exercises.add(
          () -> kernels.multiplyTransposed(ones, 0, 1, rows, depth, ones, 0, 1, width, out));
    }
  }

  /** Adds an exercise that is given an array of ones and one to write to, each for 2,048 floats. */
  public void add(Object name, BiConsumer<float[], float[]> exercise) {
    if (isNew(name)) {
      exercises.add(() -> exercise.accept(ones, out));
    }
  }

  @Override
  public void run() {
    for (int i = 0; i < exercises.size(); i++) {
      exercises.get(i).run();
    }
  }

  /** Adds the tiles for a lone row. */
  public void oneRow(int inputs, int outputs, float floor) {
    int depth = depthLike(inputs);
    int width = Strips.narrowestLike(lanes, 8 * lanes, outputs);
    boolean listed = inputs >= Products.LEAST_SCANNED;
    if (isNew("row", depth, width, floor, listed)) {
      Weights w = new Weights(depth, width, panel);
      exercises.add(() -> kernels.multiplyRow(w, ones, 0, floor, out));
      if (listed) {
        exercises.add(() -> products.forwardRow(w, ones, 0, floor, out, 0));
      }
    }
  }

  /** Some tiles take two or eight steps at a time, so a depth keeps its remainder. */
  private static int depthLike(int inputs) {
    return Math.min(inputs, DEPTH + inputs % 8);
  }

  private boolean isNew(Object... exercise) {
    return lanes > 1 && known.add(List.of(exercise));
  }
}
