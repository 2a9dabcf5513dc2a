package io.lanewise.benchmarks;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The core's FMA peak: independent chains that never leave their registers. */
@State(Scope.Thread)
public class PeakBenchmark extends Defaults {
  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  // Twelve chains hide the latency of two or three FMA units and fit AVX2's sixteen registers.
  private static final int CHAINS = 12;
  private static final int VALUES = 65_536;

  private final float[] in = Rows.normal((CHAINS + 2) * LANES);
  private final float[] out = new float[LANES];

  /** The operations of one call, which are the same at any vector width. */
  static final int FLOPS = 2 * CHAINS * VALUES;

  /** Many short calls get the whole method compiled; a loop compiled alone boxes its vectors. */
  @Setup
  public void warmUp() {
    for (int call = 0; call < 20_000; call++) {
      chains(8);
    }
  }

  @Benchmark
  public float[] fma() {
    return chains(VALUES / LANES);
  }

  private float[] chains(int turns) {
    FloatVector a = FloatVector.fromArray(SPECIES, in, 0);
    FloatVector b = FloatVector.fromArray(SPECIES, in, LANES);
    FloatVector c = FloatVector.fromArray(SPECIES, in, 2 * LANES);
    FloatVector d = FloatVector.fromArray(SPECIES, in, 3 * LANES);
    FloatVector e = FloatVector.fromArray(SPECIES, in, 4 * LANES);
    FloatVector f = FloatVector.fromArray(SPECIES, in, 5 * LANES);
    FloatVector g = FloatVector.fromArray(SPECIES, in, 6 * LANES);
    FloatVector h = FloatVector.fromArray(SPECIES, in, 7 * LANES);
    FloatVector i = FloatVector.fromArray(SPECIES, in, 8 * LANES);
    FloatVector j = FloatVector.fromArray(SPECIES, in, 9 * LANES);
    FloatVector k = FloatVector.fromArray(SPECIES, in, 10 * LANES);
    FloatVector l = FloatVector.fromArray(SPECIES, in, 11 * LANES);
    FloatVector x = FloatVector.fromArray(SPECIES, in, 12 * LANES);
    FloatVector y = FloatVector.fromArray(SPECIES, in, 13 * LANES);
    for (int turn = 0; turn < turns; turn++) {
      a = x.fma(y, a);
      b = x.fma(y, b);
      c = x.fma(y, c);
      d = x.fma(y, d);
      e = x.fma(y, e);
      f = x.fma(y, f);
      g = x.fma(y, g);
      h = x.fma(y, h);
      i = x.fma(y, i);
      j = x.fma(y, j);
      k = x.fma(y, k);
      l = x.fma(y, l);
    }
    a.fma(b, c).add(d.fma(e, f)).add(g.fma(h, i).add(j.fma(k, l))).intoArray(out, 0);
    return out;
  }
}
