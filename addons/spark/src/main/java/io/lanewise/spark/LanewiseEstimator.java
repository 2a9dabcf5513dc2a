package io.lanewise.spark;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Encoding;
import io.lanewise.model.Model;
import io.lanewise.model.Target;
import io.lanewise.train.Optimizer;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntArrayParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * What the classifier and the regressor share. The same rows in the same partitions, with the same
 * parameters, give the same model bit for bit. Threads may share one while none sets a parameter.
 *
 * <p>{@link #fit} throws {@link IllegalArgumentException} for a bad column or parameter, and {@link
 * io.lanewise.train.DivergenceException} if training overflows. What a task finds arrives as the
 * cause of a {@code SparkException}.
 *
 * @param <E> the class itself, for the setters to return
 */
public abstract sealed class LanewiseEstimator<E extends LanewiseEstimator<E>>
    extends Estimator<LanewiseModel> implements DefaultParamsWritable
    permits LanewiseClassifier, LanewiseRegressor {
  private static final long serialVersionUID = 1;

  private final String uid;
  private final Param<String> featuresCol;
  private final Param<String> labelCol;
  private final Param<String> weightCol;
  private final Param<String> predictionCol;
  private final IntArrayParam hiddenLayers;
  private final Param<String> activation;
  private final Param<String> mode;
  private final Param<String> optimizer;
  private final IntParam maxIter;
  private final IntParam batchSize;
  private final IntParam numPartitions;
  private final DoubleParam regParam;
  private final BooleanParam standardization;
  private final LongParam seed;

  LanewiseEstimator(String uid) {
    this.uid = uid;
    featuresCol = define(new Param<>(uid, "featuresCol", "vectors or arrays"), "features");
    labelCol = define(new Param<>(uid, "labelCol", "the numbers to learn"), "label");
    weightCol = define(new Param<>(uid, "weightCol", "the rows' weights; empty for none"), "");
    predictionCol = define(new Param<>(uid, "predictionCol", "the model's column"), "prediction");
    hiddenLayers = define(new IntArrayParam(this, "hiddenLayers", "their widths"), new int[] {128});
    activation = define(new Param<>(uid, "activation", "that of the hidden layers"), "relu");
    mode = define(new Param<>(uid, "mode", "local or offline"), "local");
    optimizer =
        define(new Param<>(uid, "optimizer", "such as adam(0.001); empty to suit the mode"), "");
    maxIter =
        define(
            new IntParam(uid, "maxIter", "passes over the rows (>= 0)", ParamValidators.gtEq(0)),
            100);
    batchSize =
        define(
            new IntParam(uid, "batchSize", "rows in a local step (>= 1)", ParamValidators.gtEq(1)),
            32);
    numPartitions =
        define(
            new IntParam(
                uid,
                "numPartitions",
                "for local mode; 0 to suit the rows",
                ParamValidators.gtEq(0)),
            0);
    regParam =
        define(
            new DoubleParam(uid, "regParam", "the L2 decay (>= 0)", ParamValidators.gtEq(0)), 0.0);
    standardization =
        define(new BooleanParam(uid, "standardization", "whether to scale the columns"), true);
    seed = define(new LongParam(uid, "seed", "for the first weights and the rows' order"), 0L);
  }

  /** What a label must stay below, or 0 if the labels are not classes. */
  abstract int classLimit(StructField label);

  /** What the outputs mean. */
  abstract Target target(StructField label, Survey survey);

  /** A target of the right kind, for when the rows are not known yet. */
  abstract Target anyTarget();

  @Override
  public LanewiseModel fit(Dataset<?> dataset) {
    transformSchema(dataset.schema());
    return stage(new Fit(this).run(dataset));
  }

  @Override
  public StructType transformSchema(StructType schema) {
    requireNumbers(schema, getOrDefault(labelCol));
    if (!getOrDefault(weightCol).isEmpty()) {
      requireNumbers(schema, getOrDefault(weightCol));
    }
    VectorColumn.of(schema, getOrDefault(featuresCol));
    Encoding encoding = Encoding.identity(1).withTarget(anyTarget());
    Network network = Fit.withOutput(Network.builder(1), encoding.target()).build();
    StructType standIn = stage(Model.of(network, encoding)).transformSchema(schema);
    StructType result = schema;
    for (int i = schema.length(); i < standIn.length(); i++) {
      // Without the metadata, which describes the stand-in's classes.
      StructField added = standIn.apply(i);
      result = result.add(added.name(), added.dataType(), added.nullable());
    }
    return result;
  }

  private LanewiseModel stage(Model model) {
    return new LanewiseModel(uid, new SharedModel(model))
        .setFeaturesCol(getOrDefault(featuresCol))
        .setPredictionCol(getOrDefault(predictionCol))
        .setParent(this);
  }

  private static void requireNumbers(StructType schema, String name) {
    if (!(schema.apply(name).dataType() instanceof NumericType)) {
      throw new IllegalArgumentException(
          "column \""
              + name
              + "\" has the type "
              + schema.apply(name).dataType().simpleString()
              + "; cast it to a number, or index its classes with StringIndexer");
    }
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public E copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  /** The column of vectors or arrays of numbers: "features". */
  public Param<String> featuresCol() {
    return featuresCol;
  }

  /** Sets {@link #featuresCol()}. */
  public E setFeaturesCol(String value) {
    return with(featuresCol, value);
  }

  /** The numeric column to learn: "label". */
  public Param<String> labelCol() {
    return labelCol;
  }

  /** Sets {@link #labelCol()}. */
  public E setLabelCol(String value) {
    return with(labelCol, value);
  }

  /** A numeric column that weighs each row; none by default. */
  public Param<String> weightCol() {
    return weightCol;
  }

  /** Sets {@link #weightCol()}. */
  public E setWeightCol(String value) {
    return with(weightCol, value);
  }

  /** The fitted model's {@link LanewiseModel#predictionCol()}. */
  public Param<String> predictionCol() {
    return predictionCol;
  }

  /** Sets {@link #predictionCol()}. */
  public E setPredictionCol(String value) {
    return with(predictionCol, value);
  }

  /** The width of each hidden layer: one of 128. */
  public IntArrayParam hiddenLayers() {
    return hiddenLayers;
  }

  /** Sets {@link #hiddenLayers()}. */
  public E setHiddenLayers(int... value) {
    return with(hiddenLayers, value.clone());
  }

  /** That of the hidden layers, as {@link Activation#parse} reads it: "relu". */
  public Param<String> activation() {
    return activation;
  }

  /** Sets {@link #activation()}. */
  public E setActivation(String value) {
    return with(activation, value);
  }

  /**
   * "local", the default: each partition takes mini-batch steps over its rows, and then the weights
   * are averaged. "offline": one exact step on the gradient of all rows.
   */
  public Param<String> mode() {
    return mode;
  }

  /** Sets {@link #mode()}. */
  public E setMode(String value) {
    return with(mode, value);
  }

  /**
   * As {@link Optimizer#parse} reads it. If empty, as by default, it is "adam(0.001)" in local mode
   * and "irprop(0.01)" in offline mode.
   */
  public Param<String> optimizer() {
    return optimizer;
  }

  /** Sets {@link #optimizer()}. */
  public E setOptimizer(String value) {
    return with(optimizer, value);
  }

  /** The number of rounds, each one pass over the rows: 100. */
  public IntParam maxIter() {
    return maxIter;
  }

  /** Sets {@link #maxIter()}. */
  public E setMaxIter(int value) {
    return with(maxIter, value);
  }

  /** The rows in a step of local mode: 32. */
  public IntParam batchSize() {
    return batchSize;
  }

  /** Sets {@link #batchSize()}. */
  public E setBatchSize(int value) {
    return with(batchSize, value);
  }

  /**
   * How many partitions local mode shuffles the rows into. If 0, as by default, one for each 20,000
   * rows, but no more than the input has.
   */
  public IntParam numPartitions() {
    return numPartitions;
  }

  /** Sets {@link #numPartitions()}. */
  public E setNumPartitions(int value) {
    return with(numPartitions, value);
  }

  /** The L2 decay: 0. */
  public DoubleParam regParam() {
    return regParam;
  }

  /** Sets {@link #regParam()}. */
  public E setRegParam(double value) {
    return with(regParam, value);
  }

  /** Whether to scale the features and a regressor's label: true. The model keeps the scaling. */
  public BooleanParam standardization() {
    return standardization;
  }

  /** Sets {@link #standardization()}. */
  public E setStandardization(boolean value) {
    return with(standardization, value);
  }

  /** Decides the first weights and the order of the rows: 0. */
  public LongParam seed() {
    return seed;
  }

  /** Sets {@link #seed()}. */
  public E setSeed(long value) {
    return with(seed, value);
  }

  private <T, P extends Param<T>> P define(P param, T value) {
    setDefault(param, value);
    return param;
  }

  @SuppressWarnings("unchecked") // Each permitted subclass gives itself as E.
  private <T> E with(Param<T> param, T value) {
    set(param, value);
    return (E) this;
  }
}
