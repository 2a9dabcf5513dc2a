package io.lanewise.spark;

import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A transformer that scores each row with a Lanewise {@link Model}, with the bits that the model
 * gives outside Spark. It adds those of its columns that apply to the model; an empty name leaves
 * one out. Threads may share it while none sets a parameter.
 *
 * <p>A null or a row of the wrong size fails the job with an {@link IllegalArgumentException} that
 * names the column.
 */
public final class LanewiseModel extends org.apache.spark.ml.Model<LanewiseModel>
    implements MLWritable {
  private static final long serialVersionUID = 1;

  private record Added(String name, Output kind) {}

  private final String uid;
  private final SharedModel shared;
  private final Param<String> featuresCol;
  private final Param<String> predictionCol;
  private final Param<String> predictedClassCol;
  private final Param<String> probabilityCol;
  private final Param<String> rawPredictionCol;
  private final Param<String> outputCol;

  LanewiseModel(String uid, SharedModel shared) {
    this.uid = uid;
    this.shared = shared;
    featuresCol =
        new Param<>(uid, "featuresCol", "vectors or arrays; empty to read columns by name");
    setDefault(featuresCol, hasCategories() ? "" : "features");
    predictionCol = column("prediction", "the index of the best class, or the only output");
    predictedClassCol = column("predictedClass", "the label of the best class");
    probabilityCol = column("probability", "the probability of each class");
    rawPredictionCol = column("rawPrediction", "the score of each class");
    outputCol = column("output", "all the outputs");
  }

  /** Returns a transformer for any model: trained here or elsewhere, or imported from ONNX. */
  public static LanewiseModel of(Model model) {
    return new LanewiseModel(Identifiable.randomUID("lanewise"), new SharedModel(model));
  }

  /** Returns Spark's reader of what {@link #write()} saved. */
  public static MLReader<LanewiseModel> read() {
    return new SavedModel.Reader();
  }

  /** Reads the folder that {@link #write()} saved. For a Lanewise file, use {@link #of}. */
  public static LanewiseModel load(String path) {
    return read().load(path);
  }

  /**
   * The model, with its scaling and labels: {@link Model#save} exports it for use without Spark.
   */
  public Model model() {
    return shared.model();
  }

  @Override
  public Dataset<Row> transform(Dataset<?> dataset) {
    Dataset<Row> rows = dataset.toDF();
    StructType schema = transformSchema(rows.schema());
    VectorColumn features = features(rows.schema());
    String[] names = rows.columns();
    Output[] added = added().stream().map(Added::kind).toArray(Output[]::new);
    Broadcast<SharedModel> model = shared.broadcast(rows.sparkSession().sparkContext());
    VectorColumn unboxed = Unboxed.applies(schema, features) ? features : null;
    MapPartitionsFunction<Row, Row> score =
        partition ->
            new ScoredRows(
                unboxed == null ? partition : Unboxed.explained(partition, unboxed),
                model.value().model(),
                features,
                names,
                added);
    StructType placed = byPlace(schema);
    return restore(
        unboxed == null
            ? rows.mapPartitions(score, Encoders.row(placed))
            : rows.as(Unboxed.encoder(rows.schema(), unboxed))
                .mapPartitions(score, Unboxed.encoder(placed, unboxed)),
        schema);
  }

  /** The columns named by their position, since their own names may repeat. */
  private static StructType byPlace(StructType schema) {
    StructField[] fields = new StructField[schema.length()];
    for (int i = 0; i < fields.length; i++) {
      StructField field = schema.apply(i);
      fields[i] = DataTypes.createStructField("column" + i, field.dataType(), field.nullable());
    }
    return new StructType(fields);
  }

  /** Puts back the names, and the metadata and nullability that an encoder drops. */
  private static Dataset<Row> restore(Dataset<Row> rows, StructType schema) {
    StructField[] made = rows.schema().fields();
    Column[] columns = new Column[made.length];
    for (int i = 0; i < made.length; i++) {
      StructField field = schema.apply(i);
      Column column = new Column(made[i].name());
      column = made[i].dataType().equals(field.dataType()) ? column : column.cast(field.dataType());
      columns[i] = column.as(field.name(), field.metadata());
    }
    return rows.select(columns);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    if (features(schema) == null) {
      var _ = new NamedColumns(model().encoding(), schema.fieldNames());
    }
    StructType result = schema;
    for (Added column : added()) {
      result = Output.append(result, column.kind.field(column.name, model()));
    }
    return result;
  }

  private @Nullable VectorColumn features(StructType schema) {
    String name = getOrDefault(featuresCol);
    if (name.isEmpty()) {
      return null;
    }
    if (hasCategories()) {
      throw new IllegalArgumentException(
          "the model has categorical features, which the numbers of column \""
              + name
              + "\" cannot name; set featuresCol to \"\" to read each feature from its own column");
    }
    return VectorColumn.of(schema, name);
  }

  private boolean hasCategories() {
    return !model().encoding().isIdentity()
        && model().encoding().features().stream().anyMatch(Feature.Categorical.class::isInstance);
  }

  private List<Added> added() {
    Model model = model();
    boolean classes = !model.labels().isEmpty();
    int outputs = model.network().outputs();
    List<Added> added = new ArrayList<>();
    add(added, outputCol, Output.VALUES, !classes || model.scores().width() < outputs);
    add(added, rawPredictionCol, Output.SCORES, classes);
    add(added, probabilityCol, Output.SCORES, model.hasProbabilities());
    add(added, predictionCol, classes ? Output.CLASS : Output.VALUE, classes || outputs == 1);
    add(added, predictedClassCol, Output.LABEL, classes);
    return added;
  }

  private void add(List<Added> added, Param<String> column, Output kind, boolean applies) {
    if (applies && !getOrDefault(column).isEmpty()) {
      added.add(new Added(getOrDefault(column), kind));
    }
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public LanewiseModel copy(ParamMap extra) {
    return copyValues(new LanewiseModel(uid, shared), extra).setParent(parent());
  }

  @Override
  public MLWriter write() {
    return new SavedModel.Writer(this);
  }

  /**
   * The column of vectors or arrays to score: "features". If empty, each of the model's features is
   * read from the column of its name; that is the default for a model with categories.
   */
  public Param<String> featuresCol() {
    return featuresCol;
  }

  /** Sets {@link #featuresCol()}. */
  public LanewiseModel setFeaturesCol(String value) {
    return with(featuresCol, value);
  }

  /** The column for the index of the best class, or for the only output: "prediction". */
  public Param<String> predictionCol() {
    return predictionCol;
  }

  /** Sets {@link #predictionCol()}. */
  public LanewiseModel setPredictionCol(String value) {
    return with(predictionCol, value);
  }

  /** The column for the label of the best class: "predictedClass". */
  public Param<String> predictedClassCol() {
    return predictedClassCol;
  }

  /** Sets {@link #predictedClassCol()}. */
  public LanewiseModel setPredictedClassCol(String value) {
    return with(predictedClassCol, value);
  }

  /** The column for the probability of each class, if the model gives them: "probability". */
  public Param<String> probabilityCol() {
    return probabilityCol;
  }

  /** Sets {@link #probabilityCol()}. */
  public LanewiseModel setProbabilityCol(String value) {
    return with(probabilityCol, value);
  }

  /** The column for the score of each class, a probability or not: "rawPrediction". */
  public Param<String> rawPredictionCol() {
    return rawPredictionCol;
  }

  /** Sets {@link #rawPredictionCol()}. */
  public LanewiseModel setRawPredictionCol(String value) {
    return with(rawPredictionCol, value);
  }

  /** The column for all the outputs, unless they are only the scores of classes: "output". */
  public Param<String> outputCol() {
    return outputCol;
  }

  /** Sets {@link #outputCol()}. */
  public LanewiseModel setOutputCol(String value) {
    return with(outputCol, value);
  }

  private Param<String> column(String name, String content) {
    Param<String> param = new Param<>(uid, name + "Col", "the column for " + content);
    setDefault(param, name);
    return param;
  }

  private LanewiseModel with(Param<String> param, String value) {
    set(param, value);
    return this;
  }
}
