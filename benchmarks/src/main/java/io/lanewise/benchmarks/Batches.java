package io.lanewise.benchmarks;

import io.lanewise.Backend;
import io.lanewise.Network;

/** Many different input rows, handed out a batch at a time. */
final class Batches {
  /** More rows than a branch predictor can learn the zeros of. */
  private static final int POOL_ROWS = 2048;

  private static final int CHECKED_ROWS = 16;

  final Network network;
  final float[] values;
  final int rows;
  final int count;
  private int turn;

  Batches(Network network, float[] values, int rows) {
    this.network = network;
    this.values = values;
    this.rows = rows;
    this.count = values.length / network.inputs() / rows;
  }

  /** The rows that a pool for batches of this size should hold. */
  static int poolRows(int rows) {
    return Math.max(POOL_ROWS, rows);
  }

  /** The number of the next batch, going round. */
  int next() {
    turn = turn + 1 == count ? 0 : turn + 1;
    return turn;
  }

  int offset(int batch) {
    return batch * rows * network.inputs();
  }

  /** Checks rows spread over an engine's output for the first batch against the scalar back end. */
  void check(String engine, float[] output) {
    int width = network.outputs();
    float[] expected = new float[width];
    var reference = network.predictor(Backend.SCALAR);
    for (int row = rows - 1; row >= 0; row -= Math.max(1, rows / CHECKED_ROWS)) {
      reference.predict(values, row * network.inputs(), expected, 0, 1);
      for (int column = 0; column < width; column++) {
        float found = output[row * width + column];
        float wanted = expected[column];
        boolean close = Math.abs(found - wanted) <= 1e-4 * Math.max(1, Math.abs(wanted));
        if (!close && Float.compare(found, wanted) != 0) {
          throw new IllegalStateException(
              "%s gives %s for output %d of row %d, but the scalar back end gives %s"
                  .formatted(engine, found, column, row, wanted));
        }
      }
    }
  }
}
