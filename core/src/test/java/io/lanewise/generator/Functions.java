package io.lanewise.generator;

/**
 * Elementary functions, built from correctly rounded operations. All pass NaN on. The coefficients
 * are minimax fits of the relative error, except those of the logarithm, which are its series.
 */
@SuppressWarnings("FloatingPointLiteralPrecision") // Nine digits, as the fits gave them.
final class Functions {
  /** Below this, exp is taken as zero; it would soon be subnormal. */
  private static final float LEAST_EXPONENT = -87f;

  /** Adding this rounds to an integer n and leaves n + 127 in the low bits. */
  private static final float ROUNDER = 12582912f + 127;

  private static final float LN2_HIGH = 0.693359375f;
  private static final float LN2_LOW = -2.12194442e-4f;

  /** The first float at which the rational form of tanh reaches 1. */
  private static final float TANH_LIMIT = 8.050436f;

  private Functions() {}

  /** exp(x) = scale · (1 + excess), with scale a power of two; for x from −87 to 88. */
  record Exponential(Value scale, Value excess) {
    static Exponential of(Value x) {
      Value rounded = x.fma(x.constant(1.44269502f), x.constant(ROUNDER));
      Value n = rounded.minus(x.constant(ROUNDER));
      Value r = n.fma(x.constant(-LN2_LOW), n.fma(x.constant(-LN2_HIGH), x));
      Value series = r.polynomial(1, 0.49999401f, 0.166668311f, 0.0418726243f, 0.00833808072f);
      return new Exponential(rounded.bits().shiftLeft(23).asFloat(), series.times(r));
    }
  }

  /** exp(x) for x up to 88. */
  static Value exp(Value x) {
    Exponential e = Exponential.of(x);
    return x.below(LEAST_EXPONENT).seldom(x.constant(0), e.scale.fma(e.excess, e.scale));
  }

  /** exp(x) − 1 for x up to 88, accurate near zero. */
  static Value expm1(Value x) {
    Exponential e = Exponential.of(x.atLeast(x.constant(-20)));
    return e.scale.fma(e.excess, e.scale.plus(-1));
  }

  /** ln(1 + x) for x from −0.5 to 1, as 2·atanh(x / (2 + x)). */
  static Value log1p(Value x) {
    Value s = x.over(x.plus(2));
    return s.times(s).polynomial(2, 2f / 3, 2f / 5, 2f / 7, 2f / 9, 2f / 11, 2f / 13).times(s);
  }

  /** ln(x) for positive, normal, finite x. */
  static Value log(Value x) {
    Formula f = x.formula();
    // Splits x into 2^n · m with m from √½ to √2.
    Value shifted = x.bits().plus(f.intConstant(0x3f800000 - 0x3f3504f3));
    Value m = shifted.and(f.intConstant(0x007fffff)).plus(f.intConstant(0x3f3504f3)).asFloat();
    Value n = shifted.shiftRight(23).plus(f.intConstant(0x4b400000)).asFloat().plus(-ROUNDER);
    Value small = n.fma(x.constant(LN2_LOW), log1p(m.plus(-1)));
    // The bit operations lose NaN; x − x brings it back.
    return n.fma(x.constant(LN2_HIGH), small).plus(x.minus(x));
  }

  /**
   * With x = n·ln 2 + r and R = r·coth(r / 2), exp(−r) is (R − r) / (R + r). That division merges
   * with sigmoid's own.
   */
  static Value sigmoid(Value x) {
    Value rounded = x.fma(x.constant(-1.44269502f), x.constant(ROUNDER));
    Value minusN = rounded.minus(x.constant(ROUNDER));
    Value r = minusN.fma(x.constant(LN2_LOW), minusN.fma(x.constant(LN2_HIGH), x));
    Value even = r.times(r).polynomial(2, 1f / 6, -0.00277115f);
    Value top = even.plus(r);
    Value y = top.over(rounded.bits().shiftLeft(23).asFloat().fma(even.minus(r), top));
    Value high = x.constant(-LEAST_EXPONENT).below(x).seldom(x.constant(1), y);
    return x.below(LEAST_EXPONENT).seldom(x.constant(0), high);
  }

  static Value tanh(Value x) {
    return x.saturating(
        TANH_LIMIT,
        c -> {
          Value t = c.times(c);
          Value p = t.polynomial(1, 0.134345353f, 0.00355952489f, 2.16831395e-5f, 1.49031258e-8f);
          Value q = t.polynomial(1, 0.467678636f, 0.0261191651f, 0.000339104328f, 8.3963829e-7f);
          return c.times(p).over(q);
        });
  }

  static Value softplus(Value x) {
    return x.atLeast(x.constant(0)).plus(log1p(exp(x.abs().negated())));
  }

  /** The standard normal distribution function Φ(x), and exp(−x²/2). */
  record Normal(Value probability, Value bell) {
    static Normal of(Value x) {
      Value one = x.constant(1);
      Value bell = exp(x.times(x).times(-0.5f));
      Value t = one.over(x.abs().fma(x.constant(0.3125f), one));
      Value ratio =
          t.polynomial(
              0.124664679f,
              0.124869451f,
              0.109872423f,
              0.10477747f,
              -0.00340376399f,
              0.139201149f,
              -0.135162309f,
              0.0351809934f);
      Value tail = ratio.times(t).times(bell);
      return new Normal(x.below(0).choose(tail, one.minus(tail)), bell);
    }
  }
}
