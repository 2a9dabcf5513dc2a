package io.lanewise.model;

import io.lanewise.Predictor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Scores {@linkplain Encoding raw rows} without allocating. It owns its scratch, so each thread
 * needs its own; overlapping calls throw {@link IllegalStateException}.
 */
public final class Scorer {
  // Enough rows to fill the kernels' tiles, and few enough to stay in cache.
  private static final int BLOCK_ROWS = 192;
  private static final int BLOCK_FLOATS = 1 << 16;

  private final Model model;
  private final Encoding encoding;
  private final Predictor predictor;
  private final int width;
  private final int block;
  private final float[] inputs;
  private final float[] outputs;
  private final AtomicBoolean busy = new AtomicBoolean();

  Scorer(Model model, Predictor predictor) {
    this.model = model;
    this.encoding = model.encoding();
    this.predictor = predictor;
    this.width = model.network().outputs();
    this.block = Math.clamp(BLOCK_FLOATS / Math.max(encoding.width(), width), 1, BLOCK_ROWS);
    this.inputs = new float[block * encoding.width()];
    this.outputs = new float[block * width];
  }

  /**
   * Writes the network's outputs for each row, row-major, with the target's scaling undone.
   *
   * @throws IllegalArgumentException if an array is too short, the two ranges overlap, or a
   *     category's code is not valid
   */
  @SuppressWarnings("ReferenceEquality")
  public void predict(double[] raw, int rawOffset, double[] out, int outOffset, int rows) {
    Encoding.checkRoom("raw", raw.length, rawOffset, rows, encoding.rawWidth());
    Encoding.checkRoom("output", out.length, outOffset, rows, width);
    if (raw == out
        && rawOffset < outOffset + rows * width
        && outOffset < rawOffset + rows * encoding.rawWidth()) {
      throw new IllegalArgumentException(
          "the raw rows at "
              + rawOffset
              + " overlap the outputs at "
              + outOffset
              + "; use separate arrays");
    }
    acquire();
    try {
      for (int done = 0, count; done < rows; done += count) {
        count = forward(raw, rawOffset, done, rows);
        model.decode(outputs, out, outOffset + done * width, count);
      }
    } finally {
      busy.setRelease(false);
    }
  }

  /**
   * Writes the position in {@link Model#labels()} of each row's class, or -1 if a score is NaN.
   *
   * @throws IllegalArgumentException if an array is too short or a category's code is not valid
   * @throws IllegalStateException if the model has no classes
   */
  public void classify(double[] raw, int rawOffset, int[] classes, int classOffset, int rows) {
    Encoding.checkRoom("raw", raw.length, rawOffset, rows, encoding.rawWidth());
    Encoding.checkRoom("class", classes.length, classOffset, rows, 1);
    acquire();
    try {
      for (int done = 0, count; done < rows; done += count) {
        count = forward(raw, rawOffset, done, rows);
        for (int row = 0; row < count; row++) {
          classes[classOffset + done + row] = model.classOf(outputs, row * width);
        }
      }
    } finally {
      busy.setRelease(false);
    }
  }

  private int forward(double[] raw, int rawOffset, int done, int rows) {
    int count = Math.min(block, rows - done);
    encoding.encode(raw, rawOffset + done * encoding.rawWidth(), inputs, 0, count);
    predictor.predict(inputs, 0, outputs, 0, count);
    return count;
  }

  private void acquire() {
    if (!busy.compareAndSet(false, true)) {
      throw new IllegalStateException(
          "two threads are using one scorer; give each its own from Model.scorer()");
    }
  }
}
