package io.lanewise.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ExportTest {
  private static final List<Feature> FEATURES =
      List.of(
          new Feature.Numeric("größe", 1e6 + 0.03, 2, 1e6 + 0.2),
          new Feature.Categorical("class", List.of("3", "a, b"), 1),
          new Feature.Numeric("constant", 5, 0, 5));

  /** Three rows as a model takes them, with a category's code. */
  private static final double[] RAW = {1e6 + 1, 0, 5, Double.NaN, 1, 6, 1e6 - 2, 1, Double.NaN};

  /** The same rows as the graph takes them, with the category one-hot. */
  private static final float[] JOINED = Tables.floats("1000001,1,0,5, nan,0,1,6, 999998,0,1,nan");

  @ParameterizedTest
  @EnumSource
  void everyActivationRunsInOnnxRuntimeAndReadsBack(Activation.Kind kind) throws Exception {
    Activation activation = Activation.parse(kind.name());
    Network network = Network.builder(5).dense(9, activation).dense(3, activation).seed(1).build();
    float[] x = Tables.normal(40, 1);
    byte[] file = Sketch.export(Model.of(network));
    Tables.assertComputes(Peer.run(file, x, 8).numbers(), network, x, kind.name());
    Network back = Sketch.read(file).network();
    assertArrayEquals(network.predict(x), back.predict(x));
    assertEquals(kind != Activation.Kind.SIGN && kind != Activation.Kind.STEP, back.isChain());
  }

  @ParameterizedTest
  @CsvSource({"3, softmax", "1, sigmoid", "1, identity"})
  void aClassifierKeepsItsScalingAndLabels(int outputs, String last, @TempDir Path folder)
      throws Exception {
    List<String> labels = List.of("naïve", "=1+1", "7").subList(0, Math.max(2, outputs));
    Model model = model(outputs, Activation.parse(last), new Target.Classes("kind", labels));
    Path path = folder.resolve("model.onnx");
    Onnx.write(model, path);

    Peer.Result result = Peer.run(Files.readAllBytes(path), JOINED, 3);
    float[] scores = outputs(model);
    assertArrayEquals(scores, result.numbers(), 1e-4f);
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 3; row++) {
      int best = outputs == 1 && scores[row] > (last.equals("sigmoid") ? 0.5 : 0) ? 1 : 0;
      for (int i = 1; i < outputs; i++) {
        best = scores[row * outputs + i] > scores[row * outputs + best] ? i : best;
      }
      expected.add(labels.get(best));
    }
    assertEquals(expected, result.labels());

    Model back = Onnx.read(path);
    assertEquals(model.encoding().target(), back.encoding().target());
    assertEquals(model.scores(), back.scores());
    assertEquals("größe", back.encoding().features().get(0).name());
    assertEquals(FEATURES.get(1), back.encoding().features().get(1));
    assertArrayEquals(scores, outputs(back), 1e-4f);
  }

  @Test
  void aRegressorGivesUnscaledTargets() throws Exception {
    Feature.Numeric price = new Feature.Numeric("price", 3e5, 1e-4, Double.NaN);
    Model model = model(1, Activation.IDENTITY, new Target.Values(List.of(price)));
    float[] expected = outputs(model);
    for (int i = 0; i < expected.length; i++) {
      expected[i] = expected[i] * 1e4f + 3e5f;
    }
    byte[] file = Sketch.export(model);
    assertArrayEquals(expected, Peer.run(file, JOINED, 3).numbers(), 1);
    Model back = Sketch.read(file);
    assertArrayEquals(expected, outputs(back), 1);
    assertEquals(
        new Target.Values(List.of(Feature.Numeric.unscaled("price"))), back.encoding().target());
  }

  private static Model model(int outputs, Activation last, Target target) {
    Network network =
        Network.builder(4).dense(6, Activation.TANH).dense(outputs, last).seed(2).build();
    return Model.of(network, Encoding.of(FEATURES, target));
  }

  private static float[] outputs(Model model) {
    float[] encoded = new float[JOINED.length];
    model.encoding().encode(RAW, 0, encoded, 0, 3);
    return model.network().predict(encoded);
  }
}
