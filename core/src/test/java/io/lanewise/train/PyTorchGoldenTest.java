package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertWeights;
import static io.lanewise.train.Fixtures.backends;
import static io.lanewise.train.Fixtures.doubles;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Network;
import java.io.IOException;
import java.io.Reader;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares with the weights that src-test-data/golden/training.py got from PyTorch. */
@Tag("kernels")
class PyTorchGoldenTest {
  private static final Properties GOLDEN = new Properties();

  static String[] cases() throws IOException {
    Path home = Path.of(System.getProperty("lanewise.home", ".."));
    try (Reader reader =
        Files.newBufferedReader(home.resolve("src-test-data/golden/training.properties"))) {
      GOLDEN.load(reader);
    }
    return GOLDEN.getProperty("cases").split(" ");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void twentyStepsGivePyTorchsWeights(String name) {
    Map<String, String> settings = new HashMap<>();
    for (String key : GOLDEN.stringPropertyNames()) {
      if (key.startsWith(name + ".")) {
        settings.put(key.substring(name.length() + 1), GOLDEN.getProperty(key));
      }
    }
    float[] start = floats(GOLDEN.getProperty("start"));
    Network network =
        Network.builder(5)
            .dense(Arrays.copyOf(start, 35), Arrays.copyOfRange(start, 35, 42), Activation.TANH)
            .dense(
                Arrays.copyOfRange(start, 42, 63),
                Arrays.copyOfRange(start, 63, 66),
                Activation.parse(settings.get("activation")))
            .build();
    float[] inputs = floats(GOLDEN.getProperty("inputs"));
    float[] targets = floats(GOLDEN.getProperty(settings.get("targets")));
    Dataset data = Dataset.of(inputs, 5, targets, 3, Integer.parseInt(settings.get("rows")));
    TrainerBuilder builder =
        Trainer.builder(network)
            .shuffle(false)
            .loss(Loss.parse(settings.get("loss")))
            .optimizer(Optimizer.parse(settings.get("optimizer")))
            .mode(Mode.parse(settings.get("mode")))
            .schedule(Schedule.parse(settings.getOrDefault("schedule", "constant")))
            .l2(Float.parseFloat(settings.getOrDefault("l2", "0")))
            .clipNorm(Float.parseFloat(settings.getOrDefault("clipNorm", "0")));
    if (settings.containsKey("classWeights")) {
      builder.classWeights(floats(settings.get("classWeights")));
    }
    for (Backend backend : backends()) {
      Trainer trainer = builder.backend(backend).build();
      trainer.fit(data, Integer.parseInt(settings.get("epochs")));
      assertEquals(20, trainer.steps());
      double[] expected = doubles(floats(settings.get("weights")));
      assertWeights(expected, trainer.network(), 2e-6, name + " on " + backend);
    }
  }

  private static float[] floats(String text) {
    FloatBuffer values = FloatBuffer.allocate(text.length());
    Arrays.stream(text.split(" ")).map(Float::valueOf).forEach(values::put);
    return Arrays.copyOf(values.array(), values.position());
  }
}
