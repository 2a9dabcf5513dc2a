package io.lanewise.spark;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Target;
import io.lanewise.train.Loss;
import io.lanewise.train.Mode;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Trainer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.param.Param;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;

/** One run of an estimator: survey the rows, cache them as blocks, and go round. */
final class Fit {
  /** A round makes about as much progress as one partition's steps, so each needs many rows. */
  private static final int ROWS_A_PARTITION = 20_000;

  /** The driver holds the weights and their moments several times over: as sent and as received. */
  private static final int DRIVER_BYTES_A_PARAMETER = 200;

  private final LanewiseEstimator<?> stage;
  private final boolean offline;
  private final Activation activation;
  private final Optimizer optimizer;
  private final int batchRows;
  private final long seed;

  /** Refuses bad parameters before any job runs. */
  Fit(LanewiseEstimator<?> stage) {
    this.stage = stage;
    String mode = get(stage.mode());
    offline = mode.equals("offline");
    if (!offline && !mode.equals("local")) {
      throw new IllegalArgumentException("the mode is \"" + mode + "\"; give local or offline");
    }
    activation = Activation.parse(get(stage.activation()));
    String rule = get(stage.optimizer());
    optimizer =
        !rule.isEmpty()
            ? Optimizer.parse(rule)
            : offline ? Optimizer.irprop() : Optimizer.adam(1e-3f);
    batchRows = (Integer) get(stage.batchSize());
    seed = (Long) get(stage.seed());
    rounds(start(Encoding.identity(1).withTarget(stage.anyTarget())));
  }

  Model run(Dataset<?> dataset) {
    StructField label = dataset.schema().apply(get(stage.labelCol()));
    Examples examples =
        new Examples(
            get(stage.featuresCol()),
            label.name(),
            get(stage.weightCol()),
            stage.classLimit(label));
    JavaRDD<Row> rows = examples.select(dataset);
    Survey survey = Survey.of(examples, rows);
    Target target = stage.target(label, survey);
    requireRoom(survey.features.width(), target);
    Model start = start(encoding(dataset.schema(), survey.features, target));
    Rounds rounds = rounds(start);

    Blocks encoded = new Blocks(rows, examples, new SharedModel(start));
    JavaRDD<Block> blocks =
        offline
            ? encoded.inPlace()
            : encoded.shuffled(partitions(survey.rows, rows.getNumPartitions()), batchRows, seed);
    blocks.setName(stage.uid() + " blocks").persist(StorageLevel.MEMORY_AND_DISK());
    List<String> losses = new ArrayList<>();
    try {
      for (int round = 0; round < (Integer) get(stage.maxIter()); round++) {
        losses.add(Float.toString((float) rounds.run(blocks)));
      }
    } finally {
      blocks.unpersist(false);
    }
    return start
        .withNetwork(rounds.network())
        .withProperties(Map.of("losses", String.join(",", losses)));
  }

  private void requireRoom(int features, Target target) {
    double parameters = 0;
    int inputs = features;
    for (int width : get(stage.hiddenLayers())) {
      parameters += (inputs + 1.0) * width;
      inputs = width;
    }
    parameters +=
        (inputs + 1.0) * (target instanceof Target.Classes classes ? classes.labels().size() : 1);
    long needed = (long) (parameters * DRIVER_BYTES_A_PARAMETER) >> 20;
    long heap = Runtime.getRuntime().maxMemory() >> 20;
    if (needed > heap) {
      throw new IllegalArgumentException(
          "the network for "
              + features
              + " features has "
              + (long) parameters
              + " parameters and needs about "
              + needed
              + " MB on the driver, which has "
              + heap
              + "; raise spark.driver.memory, or use fewer features or narrower hiddenLayers");
    }
  }

  static Network.Builder withOutput(Network.Builder hidden, Target target) {
    return target instanceof Target.Classes classes
        ? hidden.dense(classes.labels().size(), Activation.SOFTMAX)
        : hidden.dense(1, Activation.IDENTITY);
  }

  private Model start(Encoding encoding) {
    Network.Builder network = Network.builder(encoding.width()).seed(seed);
    for (int width : get(stage.hiddenLayers())) {
      network.dense(width, activation);
    }
    return Model.of(withOutput(network, encoding.target()).build(), encoding);
  }

  private Rounds rounds(Model start) {
    Loss loss = start.labels().isEmpty() ? Loss.SQUARED_ERROR : Loss.CROSS_ENTROPY;
    float l2 = ((Double) get(stage.regParam())).floatValue();
    if (offline) {
      return new OfflineRounds(start.network(), loss, optimizer, l2);
    }
    Mode mode = Mode.miniBatch(batchRows);
    return new LocalRounds(
        Trainer.builder(start.network()).loss(loss).optimizer(optimizer).mode(mode).l2(l2).build(),
        seed);
  }

  /** Not the number of cores, which would make the model depend on the cluster. */
  private int partitions(long rows, int given) {
    int asked = (Integer) get(stage.numPartitions());
    return asked > 0 ? asked : (int) Math.max(1, Math.min(given, rows / ROWS_A_PARTITION));
  }

  private Encoding encoding(StructType schema, Spread spread, Target target) {
    AttributeGroup group = VectorColumn.of(schema, get(stage.featuresCol())).attributes(schema);
    List<String> names =
        group.attributes().isEmpty()
            ? List.of()
            : Arrays.stream(group.attributes().get())
                .filter(attribute -> attribute.name().isDefined())
                .map(attribute -> attribute.name().get())
                .distinct()
                .toList();
    boolean named = names.size() == spread.width();
    boolean scaled = (Boolean) get(stage.standardization());
    if (!named && !scaled) {
      return Encoding.identity(spread.width()).withTarget(target);
    }
    List<Feature> features = new ArrayList<>();
    for (int i = 0; i < spread.width(); i++) {
      String name = named ? names.get(i) : Integer.toString(i + 1);
      features.add(scaled ? spread.scaled(name, i) : Feature.Numeric.unscaled(name));
    }
    return Encoding.of(features, target);
  }

  private <T> T get(Param<T> param) {
    return stage.getOrDefault(param);
  }
}
