package io.lanewise.benchmarks;

import ai.onnxruntime.OrtException;
import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Prediction;
import io.lanewise.model.Scorer;
import io.lanewise.onnx.Onnx;
import io.lanewise.spi.Step;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What a {@link Model} adds to a network: raw values, and files, here kept in memory. */
@State(Scope.Thread)
public class ModelBenchmark extends Defaults {
  private static final int STRIP = 32;

  @Param({"ranker", "wide"})
  String workload;

  @Param({"1", "1024"})
  int rows;

  private final Map<String, Double> named = new HashMap<>();
  private final ByteArrayOutputStream sink = new ByteArrayOutputStream();
  private String[] names;
  private Model model;
  private Scorer scorer;
  private double[] raw;
  private double[] out;
  private byte[] file;
  private byte[] onnx;
  private float[] strip;

  @Setup
  public void setUp() throws IOException {
    Network network = Workload.parse(workload).network(Activation.IDENTITY);
    float[] values = Rows.of(rows, network.inputs());
    raw = new double[values.length];
    Arrays.setAll(raw, i -> 100 + 10.0 * values[i]);
    out = new double[rows * network.outputs()];
    List<Feature> features = new ArrayList<>();
    for (int i = 0; i < network.inputs(); i++) {
      features.add(new Feature.Numeric("feature" + i, 100, 0.1, 100));
      named.put("feature" + i, raw[i]);
    }
    model = Model.of(network, Encoding.of(features, Model.of(network).encoding().target()));
    names = features.stream().map(Feature::name).toArray(String[]::new);
    scorer = model.scorer();
    file = save().toByteArray();
    onnx = writeOnnx().toByteArray();
    strip = new float[STRIP * Collections.max(Workload.parse(workload).widths())];
  }

  @Benchmark
  public double[] scoreRaw() {
    scorer.predict(raw, 0, out, 0, rows);
    return out;
  }

  @Benchmark
  public Prediction scoreMap() {
    return model.predict(named);
  }

  /** The least that scoring a map must do beside the network: find each feature's value. */
  @Benchmark
  public double lookUp() {
    double sum = 0;
    for (String name : names) {
      sum += named.getOrDefault(name, 0.0);
    }
    return sum;
  }

  /** The least that loading or saving must do: copy the bytes into new memory and sum them. */
  @Benchmark
  public long copyAndSum() {
    CRC32C sum = new CRC32C();
    sum.update(file.clone());
    return sum.getValue();
  }

  /**
   * Files hold weights by output and the kernels read them in panels, so each way reorders them.
   */
  @Benchmark
  public float[] reorder() {
    for (Step step : model.network().steps()) {
      for (int first = 0; first < step.width(); first += STRIP) {
        ((Step.Dense) step).copyWeights(first, Math.min(STRIP, step.width() - first), strip);
      }
    }
    return strip;
  }

  @Benchmark
  public ByteArrayOutputStream save() throws IOException {
    sink.reset();
    model.save(sink);
    return sink;
  }

  @Benchmark
  public Model load() throws IOException {
    return Model.load(new ByteArrayInputStream(file));
  }

  @Benchmark
  public ByteArrayOutputStream writeOnnx() throws IOException {
    sink.reset();
    Onnx.write(model, sink);
    return sink;
  }

  @Benchmark
  public Model readOnnx() throws IOException {
    return Onnx.read(new ByteArrayInputStream(onnx));
  }

  @Benchmark
  public long createSession() throws OrtException {
    return OnnxRuntimePeer.load(onnx);
  }
}
