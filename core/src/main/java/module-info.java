/** Runs and trains dense neural networks with SIMD kernels. */
module io.lanewise {
  requires static jdk.incubator.vector;
  requires static org.jspecify;
}
