package io.lanewise.engine;

import io.lanewise.kernel.Kernels;
import io.lanewise.spi.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Picks columns, moving adjacent ones together. */
final class ColumnsOperation implements Operation {
  /** Shorter runs are quicker to move one value at a time. */
  private static final int LONG_RUN = 4;

  private final Kernels kernels;
  private final int width;
  private final Run[] runs;
  private final float[] out;

  /** If the step only repeats each column of one value, how many times; otherwise 0. */
  private final int repeats;

  ColumnsOperation(Step.Columns step, Block block, float[] out) {
    this.out = out;
    kernels = block.kernels;
    width = step.width();
    int[] sources = step.sources();
    int[] columns = step.columns();
    long[] starts = new long[sources.length + 1];
    for (int i = 0; i < sources.length; i++) {
      starts[i + 1] = starts[i] + block.width(sources[i]);
    }
    repeats = sources.length == 1 ? repeatsOf(columns, block.width(sources[0])) : 0;
    List<Run> found = new ArrayList<>();
    for (int to = 0, length; to < (repeats > 0 ? 1 : width); to += length) {
      int part = Arrays.binarySearch(starts, columns[to]);
      part = part < 0 ? -part - 2 : part;
      int from = (int) (columns[to] - starts[part]);
      int stride = block.width(sources[part]);
      length = 1;
      while (length < Math.min(width - to, stride - from)
          && columns[to + length] == columns[to] + length) {
        length++;
      }
      length = length < LONG_RUN ? 1 : length;
      found.add(new Run(block.value(sources[part]), stride, from, to, length));
    }
    runs = found.toArray(new Run[0]);
  }

  private static int repeatsOf(int[] columns, int sourceWidth) {
    int repeats = columns.length % sourceWidth == 0 ? columns.length / sourceWidth : 0;
    for (int i = 0; i < columns.length; i++) {
      if (repeats < 2 || columns[i] != i / repeats) {
        return 0;
      }
    }
    return repeats;
  }

  @Override
  public void run(int rows) {
    if (repeats > 0) {
      kernels.spread(runs[0].in, rows * runs[0].stride, repeats, out);
      return;
    }
    for (Run run : runs) {
      for (int row = 0, from = run.from, to = run.to; row < rows; row++) {
        if (run.length == 1) {
          out[to] = run.in[from];
        } else {
          System.arraycopy(run.in, from, out, to, run.length);
        }
        from += run.stride;
        to += width;
      }
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // It is the block's buffer, never compared.
  private record Run(float[] in, int stride, int from, int to, int length) {}
}
