package io.lanewise.onnx;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** ONNX Runtime, the oracle. It takes and gives joined rows, as Lanewise does. */
final class Peer {
  private static final OrtEnvironment RUNTIME = environment();

  /** The float outputs of all rows, and the values of any string output. */
  @SuppressWarnings("ArrayRecordComponent")
  record Result(float[] numbers, List<String> labels) {}

  private Peer() {}

  private static OrtEnvironment environment() {
    OrtEnvironment environment =
        OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
    try {
      environment.setTelemetry(false);
    } catch (OrtException e) {
      throw new IllegalStateException(e);
    }
    return environment;
  }

  /** Checks a sketch, and what Lanewise exports of it, on random rows. */
  static void assertAgrees(String sketch) throws IOException, OrtException {
    assertAgrees(sketch, Tables.normal(6 * Sketch.read(sketch).network().inputs(), 2));
  }

  static void assertAgrees(String sketch, float[] x) throws IOException, OrtException {
    var model = Sketch.read(sketch);
    int rows = x.length / model.network().inputs();
    Tables.assertComputes(run(Sketch.file(sketch), x, rows).numbers, model.network(), x, sketch);
    byte[] exported = Sketch.export(model);
    float[] expected = run(exported, x, rows).numbers;
    Tables.assertComputes(expected, model.network(), x, "exported " + sketch);
    Tables.assertComputes(expected, Sketch.read(exported).network(), x, "read back " + sketch);
  }

  /** Runs all rows as one batch, or in batches of the size that the first input fixes. */
  static Result run(byte[] file, float[] x, int rows) throws OrtException {
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      options.setIntraOpNumThreads(1);
      options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.NO_OPT);
      try (OrtSession session = RUNTIME.createSession(file, options)) {
        long fixed = info(session.getInputInfo().values().iterator().next()).getShape()[0];
        int batch = fixed > 0 ? (int) fixed : rows;
        int width = x.length / rows;
        List<Float> numbers = new ArrayList<>();
        List<String> labels = new ArrayList<>();
        for (int row = 0; row < rows; row += batch) {
          float[] part = Arrays.copyOfRange(x, row * width, (row + batch) * width);
          Map<String, OnnxTensor> inputs = inputs(session, part, batch);
          try (OrtSession.Result result = session.run(inputs)) {
            collect(result, batch, numbers, labels);
          } finally {
            OnnxValue.close(inputs);
          }
        }
        float[] flat = new float[numbers.size()];
        for (int i = 0; i < flat.length; i++) {
          flat[i] = numbers.get(i);
        }
        return new Result(flat, labels);
      }
    }
  }

  private static TensorInfo info(NodeInfo node) {
    return (TensorInfo) node.getInfo();
  }

  private static Map<String, OnnxTensor> inputs(OrtSession session, float[] x, int rows)
      throws OrtException {
    Map<String, OnnxTensor> inputs = new HashMap<>();
    int from = 0;
    for (NodeInfo input : session.getInputInfo().values()) {
      long[] shape = info(input).getShape();
      shape[0] = rows;
      int width = (int) Arrays.stream(shape).reduce(1, (a, b) -> a * b) / rows;
      float[] floats = new float[rows * width];
      long[] integers = new long[floats.length];
      for (int i = 0; i < floats.length; i++) {
        floats[i] = x[i / width * (x.length / rows) + from + i % width];
        integers[i] = (long) floats[i];
      }
      inputs.put(
          input.getName(),
          info(input).type == OnnxJavaType.INT64
              ? OnnxTensor.createTensor(RUNTIME, LongBuffer.wrap(integers), shape)
              : OnnxTensor.createTensor(RUNTIME, FloatBuffer.wrap(floats), shape));
      from += width;
    }
    return inputs;
  }

  private static void collect(
      OrtSession.Result result, int rows, List<Float> numbers, List<String> labels)
      throws OrtException {
    List<FloatBuffer> outputs = new ArrayList<>();
    for (Map.Entry<String, OnnxValue> output : result) {
      OnnxTensor tensor = (OnnxTensor) output.getValue();
      if (tensor.getInfo().type == OnnxJavaType.STRING) {
        labels.addAll(List.of((String[]) tensor.getValue()));
      } else {
        outputs.add(tensor.getFloatBuffer());
      }
    }
    for (int row = 0; row < rows; row++) {
      for (FloatBuffer output : outputs) {
        for (int i = 0; i < output.capacity() / rows; i++) {
          numbers.add(output.get());
        }
      }
    }
  }
}
