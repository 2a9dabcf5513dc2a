package io.lanewise.benchmarks;

import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.Predictor;
import io.lanewise.model.Model;
import io.lanewise.onnx.Onnx;
import io.lanewise.train.Dataset;
import io.lanewise.train.Mode;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Trainer;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The least that a command has to do, with no options, checks or reports. Arguments: the command, a
 * model, and then a file to write, or a {@link TableFile} and its number of rows.
 */
public final class BareCommand {
  static final int EPOCHS = 2;
  static final int BATCH = 128;

  private static final int BLOCK_ROWS = 256;

  private BareCommand() {}

  public static void main(String[] args) throws IOException {
    Model model =
        args[1].endsWith(".onnx") ? Onnx.read(Path.of(args[1])) : Model.load(Path.of(args[1]));
    switch (args[0]) {
      case "inspect" -> System.out.println(model.network().parameters());
      case "convert" -> convert(model, args[2]);
      case "train" -> train(model, new BareReader(model, args[2]), Integer.parseInt(args[3]));
      default ->
          score(
              model,
              new BareReader(model, args[2]),
              Integer.parseInt(args[3]),
              args[0].equals("predict"));
    }
  }

  private static void convert(Model model, String out) throws IOException {
    if (out.endsWith(".onnx")) {
      Onnx.write(model, Path.of(out));
    } else {
      model.save(Path.of(out));
    }
  }

  /** Takes the encoding and the network from the model, and so fits neither. */
  private static void train(Model model, BareReader reader, int rows) throws IOException {
    Network network = model.network();
    float[] inputs = new float[rows * network.inputs()];
    int[] classes = new int[rows];
    for (int row = 0; row < rows; row++) {
      classes[row] = reader.read(inputs, row * network.inputs());
    }
    Trainer trainer =
        Trainer.builder(network)
            .optimizer(Optimizer.adam(1e-3f))
            .mode(Mode.miniBatch(BATCH))
            .backend(Backend.forJob(6.0 * EPOCHS * rows * (double) network.parameters()))
            .build();
    Dataset data = Dataset.ofClasses(inputs, classes, TableFile.CLASSES);
    trainer.fit(data, EPOCHS);
    System.out.println(trainer.loss(data));
  }

  /** Writes each row's prediction, or else the number that are right. */
  private static void score(Model model, BareReader reader, int rows, boolean writes)
      throws IOException {
    Network network = model.network();
    int width = reader.isSparse() ? 0 : network.inputs();
    long skipped = (long) (network.inputs() - width) * network.steps().get(0).width();
    Predictor predictor =
        network.predictor(Backend.forJob(2.0 * rows * (double) (network.parameters() - skipped)));
    float[] inputs = new float[BLOCK_ROWS * width];
    float[] outputs = new float[BLOCK_ROWS * TableFile.CLASSES];
    int[] classes = new int[BLOCK_ROWS];
    int right = 0;
    for (int done = 0; done < rows; done += BLOCK_ROWS) {
      int count = Math.min(BLOCK_ROWS, rows - done);
      for (int row = 0; row < count; row++) {
        classes[row] =
            reader.isSparse()
                ? reader.predict(predictor, outputs, row * TableFile.CLASSES)
                : reader.read(inputs, row * width);
      }
      predictor.predict(inputs, 0, outputs, 0, reader.isSparse() ? 0 : count);
      StringBuilder text = new StringBuilder();
      for (int row = 0; row < count; row++) {
        int best = model.classOf(outputs, row * TableFile.CLASSES);
        right += best == classes[row] ? 1 : 0;
        if (writes) {
          appendRow(text.append(best), outputs, row * TableFile.CLASSES);
        }
      }
      System.out.append(text);
    }
    System.out.print(writes ? "" : right);
    System.out.flush();
  }

  private static void appendRow(StringBuilder text, float[] outputs, int at) {
    for (int i = 0; i < TableFile.CLASSES; i++) {
      text.append(',').append(outputs[at + i]);
    }
    text.append('\n');
  }
}
