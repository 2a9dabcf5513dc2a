/** Runs and trains dense neural networks with SIMD kernels. */
module io.lanewise {
  requires jdk.management;
  requires static jdk.incubator.vector;
  requires static org.jspecify;

  exports io.lanewise;
  exports io.lanewise.model;
  exports io.lanewise.spi;
  exports io.lanewise.train;
}
