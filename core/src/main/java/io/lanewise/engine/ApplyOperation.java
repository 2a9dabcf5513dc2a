package io.lanewise.engine;

import io.lanewise.kernel.Kernels;
import io.lanewise.spi.Step;

/**
 * A formula over a block, taken as one flat array whatever its width. A constant operand is
 * repeated for just enough rows to make a worthwhile loop, and used again for each such stretch.
 */
final class ApplyOperation implements Operation {
  private static final int STRETCH_FLOATS = 512;

  private final Kernels kernels;
  private final Step.Formula formula;
  private final int width;
  private final int stretch;
  private final float[][] operands = new float[3][];

  /** For each operand, 1 if it moves on with the output, or 0 if it is constant. */
  private final int[] pace = new int[3];

  private final float[] out;

  ApplyOperation(Step.Apply step, Block block, float[] out) {
    this.out = out;
    kernels = block.kernels;
    formula = step.formula();
    width = step.width();
    float[] constants = step.constants();
    int rows = constants.length == 0 ? block.capacity : STRETCH_FLOATS / width + 1;
    stretch = Math.min(rows, block.capacity) * width;
    int[] values = step.operands();
    for (int i = 0, used = 0; i < values.length; i++) {
      if (values[i] == Step.Apply.CONSTANT) {
        operands[i] = Kernels.buffer(stretch);
        for (int at = 0; at < stretch; at += width) {
          System.arraycopy(constants, used, operands[i], at, width);
        }
        used += width;
      } else {
        operands[i] = block.value(values[i]);
        pace[i] = 1;
      }
    }
  }

  @Override
  public void run(int rows) {
    float[] a = operands[0];
    float[] b = operands[1];
    for (int at = 0, end = rows * width; at < end; at += stretch) {
      int count = Math.min(stretch, end - at);
      int aAt = at * pace[0];
      int bAt = at * pace[1];
      switch (formula) {
        case ADD -> kernels.add(a, aAt, b, bAt, out, at, count);
        case SUBTRACT -> kernels.subtract(a, aAt, b, bAt, out, at, count);
        case MULTIPLY -> kernels.times(a, aAt, b, bAt, out, at, count);
        case DIVIDE -> kernels.divide(a, aAt, b, bAt, out, at, count);
        case MIN -> kernels.min(a, aAt, b, bAt, out, at, count);
        case MAX -> kernels.max(a, aAt, b, bAt, out, at, count);
        case LESS -> kernels.less(a, aAt, b, bAt, out, at, count);
        case EQUAL -> kernels.equal(a, aAt, b, bAt, out, at, count);
        case SELECT -> kernels.select(a, aAt, b, bAt, operands[2], at * pace[2], out, at, count);
        case EXP -> kernels.exp(a, aAt, out, at, count);
        case LOG -> kernels.log(a, aAt, out, at, count);
        case SQRT -> kernels.sqrt(a, aAt, out, at, count);
        case ERF -> kernels.erf(a, aAt, out, at, count);
        case TRUNCATE -> kernels.truncate(a, aAt, out, at, count);
        case WHOLE -> {
          for (int i = 0; i < count; i++) {
            out[at + i] = Table.requireWhole("the integer ", a[aAt + i]);
          }
        }
      }
    }
  }
}
