package io.lanewise.generator;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One elementwise kernel, written once and emitted as a scalar and as a vector loop.
 *
 * <p>Its parameters are the arrays and numbers in the order of their first use, then {@code count}.
 * Helpers are expanded in place, because C2 boxes the vectors of any call that it does not inline.
 */
final class Formula {
  private final String name;
  private final String doc;
  private final Set<String> parameters = new LinkedHashSet<>();
  private final List<String> scalarLines = new ArrayList<>();
  private final List<String> vectorLines = new ArrayList<>();
  private boolean longRuns;

  Formula(String name, String doc, Consumer<Formula> body) {
    this.name = name;
    this.doc = doc;
    body.accept(this);
    parameters.add("int count");
  }

  /** Says that a call takes about a hundred vectors, which repays the set-up of a counted loop. */
  void takesLongRuns() {
    longRuns = true;
  }

  Value read(String array) {
    return read(array, "");
  }

  /** Reads from {@code offset}, the name of an int parameter, onwards. */
  Value read(String array, String offset) {
    String at = position(array, offset);
    return define(
        Value.Type.FLOAT,
        array + "[" + at + "]",
        "FloatVector.fromArray(FLOATS, " + array + ", " + at + ")");
  }

  void write(String array, Value value) {
    write(array, "", value);
  }

  void write(String array, String offset, Value value) {
    String at = position(array, offset);
    scalarLines.add(array + "[" + at + "] = " + value.scalar() + ";");
    vectorLines.add(value.vector() + ".intoArray(" + array + ", " + at + ");");
  }

  Value parameter(String parameter) {
    parameters.add("float " + parameter);
    return broadcast(Value.Type.FLOAT, parameter);
  }

  Value intParameter(String parameter) {
    parameters.add("int " + parameter);
    return broadcast(Value.Type.INT, parameter);
  }

  Value constant(float value) {
    // Float.toString differs between JDKs; BigDecimal does not.
    String literal =
        Float.isNaN(value)
            ? "Float.NaN"
            : Float.isInfinite(value)
                ? (value > 0 ? "Float.POSITIVE_INFINITY" : "Float.NEGATIVE_INFINITY")
                : new BigDecimal(value, new MathContext(9)) + "f";
    return broadcast(Value.Type.FLOAT, literal);
  }

  Value intConstant(int value) {
    return broadcast(Value.Type.INT, "0x" + Integer.toHexString(value));
  }

  /** The element's position, from 0 to {@code count}. */
  Value index() {
    return define(Value.Type.INT, "i", "IntVector.fromArray(INTS, IOTA, 0).add(i)");
  }

  Value define(Value.Type type, String scalar, String vector) {
    String local = "v" + scalarLines.size();
    scalarLines.add(type.scalar + " " + local + " = " + scalar + ";");
    vectorLines.add(type.vector + " " + local + " = " + vector + ";");
    return new Value(this, type, local, local);
  }

  String declaration() {
    return "  /** " + doc + " */\n  " + signature() + ";\n";
  }

  String scalarMethod() {
    return method("", "i < count; i++", scalarLines);
  }

  String vectorMethod() {
    String test =
        longRuns || vectorLines.size() < 10 ? "i < count" : Generator.uncounted("i", "count");
    return method(Generator.outOfLine("count") + "\n    ", test + "; i += LANES", vectorLines);
  }

  private String method(String before, String step, List<String> lines) {
    return """
      @Override
      public final %s {
        %sfor (int i = 0; %s) {
          %s
        }
      }
    """
        .formatted(signature(), before, step, String.join("\n      ", lines));
  }

  private String signature() {
    return "void " + name + "(" + String.join(", ", parameters) + ")";
  }

  private String position(String array, String offset) {
    parameters.add("float[] " + array);
    if (offset.isEmpty()) {
      return "i";
    }
    parameters.add("int " + offset);
    return offset + " + i";
  }

  private Value broadcast(Value.Type type, String number) {
    String species = type == Value.Type.INT ? "INTS" : "FLOATS";
    return new Value(
        this, type, number, type.vector + ".broadcast(" + species + ", " + number + ")");
  }
}
