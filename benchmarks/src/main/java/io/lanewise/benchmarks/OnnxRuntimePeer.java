package io.lanewise.benchmarks;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxMap;
import ai.onnxruntime.OnnxSequence;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import io.lanewise.model.ColumnRange;
import io.lanewise.model.Model;
import io.lanewise.onnx.Onnx;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** ONNX Runtime at its best: one thread, and every tensor made once over a direct buffer. */
final class OnnxRuntimePeer implements AutoCloseable {
  private final OrtEnvironment environment =
      OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
  private final OrtSession session;
  private final Model model;
  private final Batches batches;
  private final List<Map<String, OnnxTensor>> inputs = new ArrayList<>();
  private final Map<String, OnnxTensor> pinned = new HashMap<>();

  /** The outputs, such as scikit-learn's maps, that cannot be made in advance. */
  private final Set<String> requested = new HashSet<>();

  private int turn;

  OnnxRuntimePeer(Subject subject, Batches batches) throws IOException, OrtException {
    this.batches = batches;
    try (var options = options()) {
      Path file = subject.file();
      if (file == null) {
        var bytes = new ByteArrayOutputStream();
        Onnx.write(subject.model(), bytes);
        // Read back for the names of its tensors.
        model = Onnx.read(new ByteArrayInputStream(bytes.toByteArray()));
        session = environment.createSession(bytes.toByteArray(), options);
      } else {
        model = subject.model();
        session = environment.createSession(file.toString(), options);
      }
    }
  }

  private static OrtSession.SessionOptions options() throws OrtException {
    var options = new OrtSession.SessionOptions();
    options.setIntraOpNumThreads(1);
    options.setInterOpNumThreads(1);
    options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.ALL_OPT);
    return options;
  }

  /** Makes a session of the file's bytes, and drops it. */
  static long load(byte[] onnx) throws OrtException {
    try (var options = options();
        OrtSession loaded =
            OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL)
                .createSession(onnx, options)) {
      return loaded.getNumInputs();
    }
  }

  /** Whether ONNX Runtime loads the graph and takes this many rows in one call. */
  static boolean accepts(Subject subject, int rows) throws IOException {
    try (var peer = new OnnxRuntimePeer(subject, subject.batches(rows))) {
      peer.prepare(1);
      return true;
    } catch (OrtException refusal) {
      return false;
    }
  }

  /** Makes the tensors for that many batches, and checks the output against Lanewise's. */
  void prepare(int count) throws OrtException {
    Map<String, NodeInfo> declared = session.getInputInfo();
    for (int batch = 0; batch < count; batch++) {
      Map<String, OnnxTensor> feed = new HashMap<>();
      inputs.add(feed);
      for (NodeInfo input : declared.values()) {
        feed.put(input.getName(), input(input, batch));
      }
    }
    model.outputRanges().forEach(range -> requested.add(range.name()));
    int width = model.network().outputs();
    float[] output = new float[batches.rows * width];
    try (OrtSession.Result result = session.run(inputs.get(0), requested)) {
      for (ColumnRange range : model.outputRanges()) {
        OnnxValue value = result.get(range.name()).orElseThrow();
        double[] values = flatten(value);
        for (int i = 0; i < values.length; i++) {
          output[position(range, width, i)] = (float) values[i];
        }
        if (value.getInfo() instanceof TensorInfo info && fitsDeclaration(range.name(), info)) {
          pinned.put(range.name(), tensor(info.type, info.getShape(), i -> 0));
          requested.remove(range.name());
        }
      }
    }
    batches.check("ONNX Runtime", output);
  }

  /** Some graphs declare one output row but give more, and then refuse a tensor made for them. */
  private boolean fitsDeclaration(String output, TensorInfo actual) throws OrtException {
    NodeInfo node = Objects.requireNonNull(session.getOutputInfo().get(output));
    long[] declared = ((TensorInfo) node.getInfo()).getShape();
    long[] shape = actual.getShape();
    return declared.length == 0
        || (declared.length == shape.length
            && IntStream.range(0, shape.length)
                .allMatch(axis -> declared[axis] < 0 || declared[axis] == shape[axis]));
  }

  /** Runs the next of the prepared batches. */
  void run() throws OrtException {
    turn = turn + 1 == inputs.size() ? 0 : turn + 1;
    session.run(inputs.get(turn), requested, pinned).close();
  }

  private static int position(ColumnRange range, int rowWidth, int element) {
    return element / range.width() * rowWidth + range.from() + element % range.width();
  }

  private OnnxTensor input(NodeInfo input, int batch) throws OrtException {
    TensorInfo info = (TensorInfo) input.getInfo();
    long[] shape = Arrays.stream(info.getShape()).map(size -> Math.max(1, size)).toArray();
    for (ColumnRange range : model.inputRanges()) {
      if (range.name().equals(input.getName())) {
        int width = model.network().inputs();
        shape[0] = 1;
        shape[0] = (long) batches.rows * range.width() / elements(shape);
        return tensor(
            info.type,
            shape,
            i -> batches.values[batches.offset(batch) + position(range, width, i)]);
      }
    }
    // The chosen outputs do not need this input, but the session still wants one.
    if (shape.length > 0 && info.getShape()[0] < 0) {
      shape[0] = batches.rows;
    }
    return tensor(info.type, shape, i -> 0);
  }

  private static int elements(long[] shape) {
    return Math.toIntExact(Arrays.stream(shape).reduce(1, Math::multiplyExact));
  }

  private OnnxTensor tensor(OnnxJavaType type, long[] shape, IntToDoubleFunction values)
      throws OrtException {
    int count = elements(shape);
    int line = 64;
    ByteBuffer bytes =
        ByteBuffer.allocateDirect(count * type.size + 2 * line)
            .alignedSlice(line)
            .order(ByteOrder.nativeOrder());
    for (int i = 0; i < count; i++) {
      double value = values.applyAsDouble(i);
      switch (type) {
        case FLOAT -> bytes.putFloat((float) value);
        case DOUBLE -> bytes.putDouble(value);
        case INT32 -> bytes.putInt((int) value);
        case INT64 -> bytes.putLong((long) value);
        default -> throw unsupported(type);
      }
    }
    return OnnxTensor.createTensor(environment, bytes.flip(), shape, type);
  }

  private double[] flatten(OnnxValue value) throws OrtException {
    if (value instanceof OnnxTensor tensor) {
      ByteBuffer bytes = tensor.getByteBuffer().order(ByteOrder.nativeOrder());
      double[] values = new double[elements(tensor.getInfo().getShape())];
      Arrays.setAll(
          values,
          i ->
              switch (tensor.getInfo().type) {
                case FLOAT -> bytes.getFloat();
                case DOUBLE -> bytes.getDouble();
                case INT32 -> bytes.getInt();
                case INT64 -> (double) bytes.getLong();
                default -> throw unsupported(tensor.getInfo().type);
              });
      return values;
    }
    List<Double> values = new ArrayList<>();
    for (OnnxValue row : ((OnnxSequence) value).getValue()) {
      Map<String, Number> byLabel = new HashMap<>();
      ((OnnxMap) row).getValue().forEach((label, p) -> byLabel.put(label.toString(), (Number) p));
      for (String label : model.labels()) {
        values.add(Objects.requireNonNull(byLabel.get(label), label).doubleValue());
      }
      row.close();
    }
    return values.stream().mapToDouble(Double::doubleValue).toArray();
  }

  private static IllegalArgumentException unsupported(OnnxJavaType type) {
    return new IllegalArgumentException(
        "the benchmark cannot hand ONNX Runtime " + type + " tensors; add --skip onnxruntime");
  }

  @Override
  public void close() throws OrtException {
    inputs.forEach(OnnxValue::close);
    OnnxValue.close(pinned);
    session.close();
  }
}
