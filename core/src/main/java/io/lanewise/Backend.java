package io.lanewise;

import io.lanewise.kernel.Selection;

/** The two forms of the kernels. On a processor with FMA they give the same bits. */
public enum Backend {
  /** SIMD code on the Vector API. It needs {@code --add-modules jdk.incubator.vector}. */
  VECTOR,

  /** Plain Java loops, which run anywhere. */
  SCALAR;

  /** About what plain loops get done while the JIT compiles the vector kernels. */
  private static final double SHORT_JOB_FLOPS = 1.5e10;

  /**
   * {@return the back end that is fastest on this JVM, which is used unless another is asked for}
   */
  public static Backend active() {
    return Selection.VECTOR ? VECTOR : SCALAR;
  }

  /**
   * {@return why {@link #active()} is what it is, with the JVM flag to change if one is at fault}
   */
  public static String reason() {
    return Selection.reason();
  }

  /** {@return the width of the active back end's vectors, or 0 if it is scalar} */
  public static int vectorBits() {
    return Selection.vectorBits();
  }

  /** {@return whether this JVM has a fused multiply-add instruction to use} */
  public static boolean hasFma() {
    return Selection.FMA;
  }

  /**
   * {@return the back end that ends one job soonest in a fresh JVM} Vector code is very slow until
   * it is compiled, so a short job is quicker on plain loops.
   *
   * @param flops the job's size: for each row, two a weight to predict and six to train
   */
  public static Backend forJob(double flops) {
    return flops < SHORT_JOB_FLOPS ? SCALAR : active();
  }
}
