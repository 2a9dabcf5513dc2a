package io.lanewise.spark;

import io.lanewise.model.Feature;
import io.lanewise.model.Target;
import java.util.List;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.types.StructField;

/** Trains a multilayer perceptron with one linear output, on the squared error. */
public final class LanewiseRegressor extends LanewiseEstimator<LanewiseRegressor> {
  private static final long serialVersionUID = 1;

  /** A regressor with the default parameters. */
  public LanewiseRegressor() {
    this(Identifiable.randomUID("lanewiseRegressor"));
  }

  /** The constructor that Spark copies and loads with. */
  public LanewiseRegressor(String uid) {
    super(uid);
  }

  /** Returns Spark's reader of what {@link #write()} saved. */
  public static MLReader<LanewiseRegressor> read() {
    return new DefaultParamsReader<>();
  }

  @Override
  int classLimit(StructField label) {
    return 0;
  }

  @Override
  Target target(StructField label, Survey survey) {
    return new Target.Values(
        List.of(
            (Boolean) getOrDefault(standardization())
                ? survey.labels.standardized(label.name(), 0)
                : Feature.Numeric.unscaled(label.name())));
  }

  @Override
  Target anyTarget() {
    return Target.NONE;
  }
}
