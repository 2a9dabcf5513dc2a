package io.lanewise.onnx;

/** Why a file or one of its nodes cannot be read. {@link Onnx} reports it as an IOException. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What the importer can still do after a refusal. */
  enum Kind {
    /** Report the node and skip those that read it. */
    NODE,
    /** Report the node; its results still have shapes, so those that read it can be checked. */
    ACROSS_ROWS,
    /** Say nothing: the node reads the result of one that is reported already. */
    CONSEQUENCE,
    /** Stop at once. */
    FILE
  }

  final Kind kind;

  Refusal(String reason) {
    this(Kind.NODE, reason);
  }

  Refusal(Kind kind, String reason) {
    super(reason, null, false, false);
    this.kind = kind;
  }

  /** Returns this refusal to be reported with others, or throws it if reading must stop. */
  Refusal unlessFatal() {
    if (kind == Kind.FILE) {
      throw this;
    }
    return this;
  }

  static Refusal acrossRows() {
    return new Refusal(Kind.ACROSS_ROWS, "it works across the rows of a batch");
  }

  static Refusal ofFile(String reason) {
    return new Refusal(Kind.FILE, reason);
  }
}
