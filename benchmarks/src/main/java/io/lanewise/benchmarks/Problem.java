package io.lanewise.benchmarks;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.train.Dataset;
import io.lanewise.train.Loss;
import io.lanewise.train.Mode;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Trainer;
import io.lanewise.train.TrainerBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;

/**
 * A training task that every engine gets alike. Batches of one row mean classic backpropagation:
 * sigmoid outputs, squared error and plain SGD. Larger ones mean softmax, cross-entropy and Adam.
 */
final class Problem {
  private static final int TEACHER_UNITS = 32;

  final Cell cell;
  final int rows;
  final Network start;
  final float[] inputs;
  final float[] targets;

  private Problem(Cell cell, float[] inputs, float[] targets) {
    this.cell = cell;
    this.rows = inputs.length / cell.shape().inputs();
    this.start = cell.shape().network(cell.rows() == 1 ? Activation.SIGMOID : Activation.SOFTMAX);
    this.inputs = inputs;
    this.targets = targets;
  }

  /** Fashion-MNIST where it fits the shape; otherwise classes drawn by a fixed random network. */
  static Problem of(Cell cell, int rows) {
    return of(cell, rows, Backend.active());
  }

  /** The same, labelled on the back end under test so that the JIT sees no other. */
  static Problem of(Cell cell, int rows, Backend backend) {
    Workload shape = cell.shape();
    int outputs = shape.outputs();
    float[] inputs = Rows.of(rows, shape.inputs());
    float[] targets = new float[rows * outputs];
    if (FashionMnist.suits(rows, shape.inputs())) {
      byte[] labels = FashionMnist.labels(rows);
      for (int row = 0; row < rows; row++) {
        targets[row * outputs + labels[row] % outputs] = 1;
      }
    } else {
      float[] scores = new float[targets.length];
      teacher(shape).predictor(backend).predict(inputs, 0, scores, 0, rows);
      label(scores, outputs, targets);
    }
    return new Problem(cell, inputs, targets);
  }

  private static Network teacher(Workload shape) {
    Random random = new Random(1);
    return Network.builder(shape.inputs())
        .dense(
            Rows.uniform(random, shape.inputs() * TEACHER_UNITS, Math.sqrt(3.0 / shape.inputs())),
            new float[TEACHER_UNITS],
            Activation.TANH)
        .dense(
            Rows.uniform(random, TEACHER_UNITS * shape.outputs(), 1),
            new float[shape.outputs()],
            Activation.IDENTITY)
        .build();
  }

  private static void label(float[] scores, int outputs, float[] targets) {
    for (int first = 0; first < scores.length; first += outputs) {
      int best = first;
      for (int i = first; i < first + outputs; i++) {
        best = scores[i] > scores[best] ? i : best;
      }
      targets[best] = outputs > 1 || scores[best] > 0 ? 1 : 0;
    }
  }

  private boolean online() {
    return cell.rows() == 1;
  }

  float rate() {
    return online() ? 0.05f : 1e-3f;
  }

  TrainerBuilder trainer(Backend backend) {
    return Trainer.builder(start)
        .backend(backend)
        .loss(online() ? Loss.SQUARED_ERROR : Loss.CROSS_ENTROPY)
        .optimizer(online() ? Optimizer.sgd(rate()) : Optimizer.adam(rate()))
        .mode(online() ? Mode.ONLINE : Mode.miniBatch(cell.rows()));
  }

  float[] inputs(int from, int count) {
    return Arrays.copyOfRange(inputs, from * start.inputs(), (from + count) * start.inputs());
  }

  float[] targets(int from, int count) {
    return Arrays.copyOfRange(targets, from * start.outputs(), (from + count) * start.outputs());
  }

  Dataset dataset(int count) {
    if (online()) {
      return Dataset.of(inputs(0, count), targets(0, count), count);
    }
    // Class numbers, as the peers get.
    int classes = start.outputs();
    int[] labels = new int[count];
    for (int i = 0; i < count * classes; i++) {
      if (targets[i] == 1) {
        labels[i / classes] = i % classes;
      }
    }
    return Dataset.ofClasses(inputs(0, count), labels, classes);
  }

  /** The mean loss over all rows, worked out here from the network's outputs. */
  double loss(Network network) {
    float[] outputs = network.predict(inputs);
    double sum = 0;
    for (int i = 0; i < outputs.length; i++) {
      if (online()) {
        sum += 0.5 * Math.pow(outputs[i] - targets[i], 2);
      } else if (targets[i] == 1) {
        sum -= Math.log(outputs[i]);
      }
    }
    return sum / rows;
  }

  /** Little-endian floats: the inputs, the targets, then each layer's weights and bias. */
  void write(Path file) throws IOException {
    int floats = Math.toIntExact(inputs.length + targets.length + start.parameters());
    ByteBuffer bytes = ByteBuffer.allocate(floats * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    var out = bytes.asFloatBuffer().put(inputs).put(targets);
    for (int layer = 0; layer < start.layers(); layer++) {
      out.put(start.weights(layer)).put(start.bias(layer));
    }
    Files.write(file, bytes.array());
  }

  static Problem read(Path file, Cell cell, int rows) throws IOException {
    float[] inputs = new float[rows * cell.shape().inputs()];
    float[] targets = new float[rows * cell.shape().outputs()];
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asFloatBuffer().get(inputs).get(targets);
    return new Problem(cell, inputs, targets);
  }
}
