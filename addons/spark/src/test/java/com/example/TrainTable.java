package com.example;

import io.lanewise.spark.LanewiseClassifier;
import io.lanewise.spark.LanewiseModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Learns the last column of a CSV file from its other columns, and exports the model. */
public final class TrainTable {
  private TrainTable() {}

  public static void main(String[] args) throws IOException {
    try (SparkSession spark = SparkSession.builder().appName("TrainTable").getOrCreate()) {
      Dataset<Row> table =
          spark.read().option("header", true).option("inferSchema", true).csv(args[0]);
      Dataset<Row>[] split = table.randomSplit(new double[] {0.8, 0.2}, 1);
      String[] columns = table.columns();
      int last = columns.length - 1;

      PipelineStage[] stages = {
        new VectorAssembler().setInputCols(Arrays.copyOf(columns, last)).setOutputCol("features"),
        new StringIndexer().setInputCol(columns[last]).setOutputCol("label"),
        new LanewiseClassifier().setHiddenLayers(64).setMaxIter(30)
      };
      PipelineModel pipeline = new Pipeline().setStages(stages).fit(split[0]);

      Dataset<Row> scored = pipeline.transform(split[1]);
      double accuracy =
          new MulticlassClassificationEvaluator().setMetricName("accuracy").evaluate(scored);
      System.out.printf("accuracy %.3f%n", accuracy);
      ((LanewiseModel) pipeline.stages()[2]).model().save(Path.of(args[1]));
    }
  }
}
