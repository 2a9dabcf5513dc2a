package io.lanewise.spark;

import io.lanewise.model.Target;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.types.StructField;

/**
 * Trains a multilayer perceptron with a softmax output on labels 0, 1, 2 and so on. If the label
 * column comes from {@code StringIndexer}, the model keeps the names of the classes.
 */
public final class LanewiseClassifier extends LanewiseEstimator<LanewiseClassifier> {
  private static final long serialVersionUID = 1;

  /** A larger label, unless the column declares it, is an identifier given by mistake. */
  private static final int MOST_CLASSES = 10_000;

  /** A classifier with the default parameters. */
  public LanewiseClassifier() {
    this(Identifiable.randomUID("lanewiseClassifier"));
  }

  /** The constructor that Spark copies and loads with. */
  public LanewiseClassifier(String uid) {
    super(uid);
  }

  /** Returns Spark's reader of what {@link #write()} saved. */
  public static MLReader<LanewiseClassifier> read() {
    return new DefaultParamsReader<>();
  }

  @Override
  int classLimit(StructField label) {
    int declared = declared(label).size();
    return declared > 0 ? declared : MOST_CLASSES;
  }

  @Override
  Target target(StructField label, Survey survey) {
    List<String> declared = declared(label);
    return new Target.Classes(
        label.name(),
        declared.isEmpty() ? numbered(Math.max(2, (int) survey.largestLabel + 1)) : declared);
  }

  @Override
  Target anyTarget() {
    return new Target.Classes("label", numbered(2));
  }

  /** The classes that the column's metadata names or counts, if any. */
  private static List<String> declared(StructField label) {
    if (!(Attribute.fromStructField(label) instanceof NominalAttribute nominal)) {
      return List.of();
    }
    return nominal.values().isDefined()
        ? List.of(nominal.values().get())
        : numbered(nominal.numValues().isDefined() ? (Integer) nominal.numValues().get() : 0);
  }

  private static List<String> numbered(int classes) {
    return IntStream.range(0, classes).mapToObj(Integer::toString).toList();
  }
}
