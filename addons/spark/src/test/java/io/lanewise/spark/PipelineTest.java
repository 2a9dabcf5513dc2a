package io.lanewise.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.model.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.feature.IndexToString;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.CrossValidatorModel;
import org.apache.spark.ml.tuning.ParamGridBuilder;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Sessions.class)
class PipelineTest {
  @TempDir Path folder;

  private static VectorAssembler assembler(Dataset<Row> table) {
    String[] features = Arrays.copyOf(table.columns(), table.columns().length - 1);
    return new VectorAssembler().setInputCols(features).setOutputCol("features");
  }

  @Test
  void aClassifierIsTunedSavedLoadedAndExported(SparkSession spark) throws IOException {
    Dataset<Row> table = Samples.csv(spark, "breast-cancer.csv");
    LanewiseClassifier classifier =
        new LanewiseClassifier().setHiddenLayers(16, 8).setOptimizer("adam(0.01)");
    PipelineStage[] stages = {
      assembler(table),
      new StringIndexer().setInputCol("diagnosis").setOutputCol("label"),
      classifier,
      new IndexToString().setInputCol("prediction").setOutputCol("name")
    };
    String saved = folder.resolve("tuned").toString();
    new CrossValidator()
        .setEstimator(new Pipeline().setStages(stages))
        .setEstimatorParamMaps(
            new ParamGridBuilder().addGrid(classifier.maxIter(), new int[] {0, 4}).build())
        .setEvaluator(new BinaryClassificationEvaluator())
        .setNumFolds(2)
        .setParallelism(2)
        .fit(table)
        .save(saved);

    CrossValidatorModel tuned = CrossValidatorModel.load(saved);
    double[] areas = tuned.avgMetrics();
    assertTrue(areas[1] > 0.98 && areas[1] > areas[0], Arrays.toString(areas));
    LanewiseClassifier loaded =
        (LanewiseClassifier) ((Pipeline) tuned.getEstimator()).getStages()[2];
    assertArrayEquals(new int[] {16, 8}, loaded.getOrDefault(loaded.hiddenLayers()));

    Path file = folder.resolve("cancer.model");
    ((LanewiseModel) ((PipelineModel) tuned.bestModel()).stages()[2]).model().save(file);
    Model exported = Model.load(file);
    assertEquals(List.of("benign", "malignant"), exported.labels());
    List<Row> scored = tuned.transform(table).collectAsList();
    Samples.assertScores(exported, scored, 569, "probability");
    for (Row row : scored) {
      Map<String, Object> named = new HashMap<>();
      Arrays.stream(table.columns()).forEach(name -> named.put(name, row.getAs(name)));
      assertEquals(row.getAs("name"), exported.predict(named).label());
    }
  }

  @Test
  void aRegressorOnRawColumnsBeatsALineAndIsSaved(SparkSession spark) throws IOException {
    Dataset<Row> table =
        Samples.csv(spark, "diabetes.csv").withColumnRenamed("progression", "label");
    Dataset<Row> rows = assembler(table).transform(table);
    RegressionEvaluator fit = new RegressionEvaluator().setMetricName("r2").setPredictionCol("y");
    double line =
        fit.evaluate(new LinearRegression().setPredictionCol("y").fit(rows).transform(rows));

    String path = folder.resolve("regressor").toString();
    new LanewiseRegressor().setPredictionCol("y").setMaxIter(25).save(path);
    LanewiseRegressor regressor = LanewiseRegressor.read().load(path);
    for (String mode : List.of("local", "offline")) {
      LanewiseModel model = regressor.setMode(mode).fit(rows);
      model.write().overwrite().save(path);
      LanewiseModel loaded = LanewiseModel.load(path);
      Samples.assertSameModel(model, loaded);
      assertEquals(model.uid(), loaded.uid());
      double r2 = fit.evaluate(loaded.transform(rows));
      assertTrue(r2 > line, mode + " gives " + r2 + ", and a line " + line);
    }
  }
}
