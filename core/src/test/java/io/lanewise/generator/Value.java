package io.lanewise.generator;

import java.util.function.UnaryOperator;

/**
 * A float, int or condition inside a formula, with its spelling in scalar and in vector code.
 *
 * <p>Only correctly rounded operations are offered, so both spellings give the same bits.
 */
record Value(Formula formula, Type type, String scalar, String vector) {
  enum Type {
    FLOAT("float", "FloatVector"),
    INT("int", "IntVector"),
    CONDITION("boolean", "VectorMask<Float>");

    final String scalar;
    final String vector;

    Type(String scalar, String vector) {
      this.scalar = scalar;
      this.vector = vector;
    }
  }

  private static final String BLEND = "%3$s.blend(%2$s, %1$s)";

  Value constant(float value) {
    return formula.constant(value);
  }

  Value plus(Value other) {
    return apply(type, "%s + %s", "%s.add(%s)", other);
  }

  Value plus(float other) {
    return plus(constant(other));
  }

  Value minus(Value other) {
    return apply(type, "%s - %s", "%s.sub(%s)", other);
  }

  Value times(Value other) {
    return apply(type, "%s * %s", "%s.mul(%s)", other);
  }

  Value times(float other) {
    return times(constant(other));
  }

  Value over(Value other) {
    return apply(type, "%s / %s", "%s.div(%s)", other);
  }

  /** This times {@code factor} plus {@code addend}, rounded once. */
  Value fma(Value factor, Value addend) {
    return apply(type, "fma(%s, %s, %s)", "%s.fma(%s, %s)", factor, addend);
  }

  Value negated() {
    return apply(type, "-%s", "%s.neg()");
  }

  Value abs() {
    return apply(type, "Math.abs(%s)", "%s.abs()");
  }

  Value sqrt() {
    return apply(type, "(float) Math.sqrt(%s)", "%s.sqrt()");
  }

  Value below(Value other) {
    return apply(Type.CONDITION, "%s < %s", "%s.compare(VectorOperators.LT, %s)", other);
  }

  Value below(float other) {
    return below(constant(other));
  }

  Value above(Value other) {
    return other.below(this);
  }

  Value above(float other) {
    return above(constant(other));
  }

  Value equalTo(Value other) {
    return apply(Type.CONDITION, "%s == %s", "%s.compare(VectorOperators.EQ, %s)", other);
  }

  /** {@code yes} where this condition holds, else {@code no}. */
  Value choose(Value yes, Value no) {
    // On x86, C2 can choose between ints without a branch, but not between floats.
    return apply(Type.FLOAT, "pick(%s, %s, %s)", BLEND, yes, no);
  }

  /** As {@link #choose}, for a condition that seldom holds. */
  Value seldom(Value yes, Value no) {
    return apply(Type.FLOAT, "%s ? %s : %s", BLEND, yes, no);
  }

  /** Passes NaN on. Compare-and-blend is two instructions on x86, where Java's max is five. */
  Value atLeast(Value floor) {
    return apply(
        type,
        "Math.max(%s, %s)",
        "%1$s.blend(%2$s, %1$s.compare(VectorOperators.LT, %2$s))",
        floor);
  }

  Value atMost(Value ceiling) {
    return apply(
        type,
        "Math.min(%s, %s)",
        "%1$s.blend(%2$s, %1$s.compare(VectorOperators.GT, %2$s))",
        ceiling);
  }

  /**
   * An odd function that is exactly 1 at {@code limit}, and is to stay there. Scalar code clamps
   * the argument, which the JIT can vectorise; vector code mends the result, which takes less time.
   */
  Value saturating(float limit, UnaryOperator<Value> function) {
    Value clamped = apply(type, "Math.max(-%2$s, Math.min(%1$s, %2$s))", "%1$s", constant(limit));
    return function
        .apply(clamped)
        .apply(
            type,
            "%1$s",
            "%1$s.blend(%2$s.reinterpretAsInts().and(%4$s).or(%5$s).reinterpretAsFloats(),"
                + " %2$s.abs().compare(VectorOperators.GT, %3$s))",
            this,
            constant(limit),
            formula.intConstant(Float.floatToRawIntBits(-0f)),
            formula.intConstant(Float.floatToRawIntBits(1f)));
  }

  /** Zero where the magnitude is under {@code least}: subnormals are slow on some processors. */
  Value flushed(float least) {
    return abs().below(least).choose(constant(0), this);
  }

  /** c0 + c1·this + c2·this² + ... by Horner's rule. */
  Value polynomial(float... coefficients) {
    Value sum = constant(coefficients[coefficients.length - 1]);
    for (int i = coefficients.length - 2; i >= 0; i--) {
      sum = sum.fma(this, constant(coefficients[i]));
    }
    return sum;
  }

  Value bits() {
    return apply(Type.INT, "Float.floatToRawIntBits(%s)", "%s.reinterpretAsInts()");
  }

  Value asFloat() {
    return apply(Type.FLOAT, "Float.intBitsToFloat(%s)", "%s.reinterpretAsFloats()");
  }

  Value shiftLeft(int count) {
    return apply(type, "%s << " + count, "%s.lanewise(VectorOperators.LSHL, " + count + ")");
  }

  Value shiftRight(int count) {
    return apply(type, "%s >>> " + count, "%s.lanewise(VectorOperators.LSHR, " + count + ")");
  }

  Value xor(Value other) {
    return apply(type, "%s ^ %s", "%s.lanewise(VectorOperators.XOR, %s)", other);
  }

  Value and(Value other) {
    return apply(type, "%s & %s", "%s.and(%s)", other);
  }

  /** Adds one operation, given as a format over this value and the others in each spelling. */
  Value apply(Type result, String scalarFormat, String vectorFormat, Value... others) {
    Object[] scalars = new Object[others.length + 1];
    Object[] vectors = new Object[others.length + 1];
    for (int i = 0; i < scalars.length; i++) {
      Value operand = i == 0 ? this : others[i - 1];
      scalars[i] = operand.scalar;
      vectors[i] = operand.vector;
    }
    return formula.define(
        result, String.format(scalarFormat, scalars), String.format(vectorFormat, vectors));
  }
}
