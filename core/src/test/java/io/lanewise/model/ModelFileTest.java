package io.lanewise.model;

import static io.lanewise.model.Models.bytes;
import static io.lanewise.model.Models.load;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.spi.Step;
import io.lanewise.train.Dataset;
import io.lanewise.train.Mode;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Trainer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelFileTest {
  private static final Dataset XOR =
      Dataset.of(new float[] {0, 0, 0, 1, 1, 0, 1, 1}, new float[] {0, 1, 1, 0}, 4);

  @TempDir Path folder;

  private static Trainer trainer() {
    Network start =
        Network.builder(2).dense(5, Activation.TANH).dense(1, Activation.SIGMOID).seed(1).build();
    return Trainer.builder(start)
        .optimizer(Optimizer.adam(0.3f))
        .mode(Mode.miniBatch(2))
        .dropout(0.2f)
        .validation(XOR)
        .earlyStopping(1000)
        .build();
  }

  private static Model checkpoint(Trainer trainer) {
    return Model.of(trainer.network()).withTrainingState(trainer.state());
  }

  private static void assertIsTheClassifier(Model model) {
    Model expected = Models.classifier();
    assertEquals(expected.encoding(), model.encoding());
    assertEquals(expected.scores(), model.scores());
    assertEquals(expected.inputRanges(), model.inputRanges());
    assertEquals(expected.outputRanges(), model.outputRanges());
    assertEquals(expected.properties(), model.properties());
    assertArrayEquals(expected.network().weights(0), model.network().weights(0));
    assertArrayEquals(expected.network().bias(0), model.network().bias(0));
    assertEquals(Activation.SOFTMAX, model.network().activation(0));
  }

  @Test
  void aStreamMayItselfLoadAndSaveModels() throws IOException {
    byte[] expected = bytes(Models.classifier());
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Models.classifier()
        .save(
            new FilterOutputStream(file) {
              @Override
              public void write(byte[] part, int from, int count) throws IOException {
                load(bytes(Models.wide(9, 1)));
                file.write(part, from, count);
              }
            });
    assertArrayEquals(expected, file.toByteArray());
  }

  @Test
  void pathsStreamsAndSerialisationKeepEverything() throws Exception {
    Path file = folder.resolve("model");
    Models.classifier().save(file);
    assertTrue(Model.isModelFile(file));
    assertIsTheClassifier(Model.load(file));
    assertArrayEquals(bytes(Models.classifier()), Files.readAllBytes(file));
    ByteArrayOutputStream serialised = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(serialised)) {
      out.writeObject(Models.classifier());
    }
    InputStream in = new ByteArrayInputStream(serialised.toByteArray());
    assertIsTheClassifier((Model) new ObjectInputStream(in).readObject());
  }

  /** The kept files are never written again: every later release must open them. */
  private static byte[] kept(String name) throws IOException {
    try (InputStream in = ModelFileTest.class.getResourceAsStream(name + ".lanewise")) {
      return in.readAllBytes();
    }
  }

  @Test
  void theKeptFilesOfVersionOneStillLoad() throws IOException {
    assertIsTheClassifier(load(kept("version-1")));
    Model checkpoint = load(kept("version-1-checkpoint"));
    Trainer resumed = Trainer.builder(checkpoint.trainingState().get()).validation(XOR).build();
    resumed.fit(XOR, 1);
    assertEquals(52, resumed.steps());
  }

  @Test
  void theKeptFileWithEveryKindOfStepGivesItsAnswer() throws IOException {
    // (1, 2) is summed to (6, -5, 16), rectified to (6, -2.5, 16) and shifted to (5, -4.5, 13).
    // The largest picks the entry (5, 11), whose normal form is (-0.75, 0.75).
    Prediction answer = load(kept("version-1-steps")).predict(Map.of("1", 1, "2", 2));
    assertArrayEquals(new double[] {100 + 4 * 0.75, -4.5}, answer.values());
  }

  @ParameterizedTest
  @ValueSource(strings = {"version-1", "version-1-checkpoint", "version-1-steps"})
  void nothingOfAKeptFileIsLost(String name) throws IOException {
    assertArrayEquals(kept(name), bytes(load(kept(name))));
  }

  @Test
  void layersOfAnyShapeAreStoredInThePublicLayout() throws IOException {
    SplittableRandom random = new SplittableRandom(3);
    for (int trial = 0; trial < 40; trial++) {
      int inputs = random.nextInt(1, trial % 2 == 0 ? 300 : 10);
      float[] bias = new float[random.nextInt(1, trial % 2 == 0 ? 40 : 600)];
      float[] weights = new float[inputs * bias.length];
      for (int i = 0; i < weights.length; i++) {
        // Their sums overflow, which must not be taken for a weight that is not finite.
        weights[i] = random.nextFloat() * Float.MAX_VALUE;
      }
      Network network = Network.builder(inputs).dense(weights, bias, Activation.RELU).build();
      byte[] file = bytes(Model.of(network));
      float[] stored = new float[weights.length];
      ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).position(36).asFloatBuffer().get(stored);
      assertArrayEquals(weights, stored);
      assertArrayEquals(weights, load(file).network().weights(0));
    }
  }

  @Test
  void aWeightThatIsNotFiniteIsNamedWhereverItIs() throws IOException {
    byte[] file = bytes(Models.wide(43, 1));
    for (int index = 0; index < 43 * 43; index++) {
      byte[] values = Arrays.copyOfRange(file, 16, file.length - 12);
      float bad = index % 2 == 0 ? Float.NaN : Float.NEGATIVE_INFINITY;
      ByteBuffer.wrap(values).order(ByteOrder.LITTLE_ENDIAN).putFloat(20 + 4 * index, bad);
      Exception e = assertThrows(ModelFormatException.class, () -> load(Models.frame(1, values)));
      assertTrue(e.getMessage().contains(bad + " at index " + index + ";"), e.getMessage());
    }
  }

  @Test
  void textThatUtf8CannotHoldIsRefused() {
    Model model = Models.classifier().withProperties(Map.of("note", "cut \ud83d"));
    assertTrue(assertThrows(IOException.class, () -> bytes(model)).getMessage().contains("cut"));
  }

  @Test
  void aStreamIsLeftJustAfterAModelOfManyBlocks() throws IOException {
    Model wide = Models.wide(500, 1).withProperties(Map.of("note", "é".repeat(70_001), "z", ""));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    wide.save(out);
    Models.classifier().save(out);
    InputStream in = new ByteArrayInputStream(out.toByteArray());
    Model first = Model.load(in);
    assertArrayEquals(wide.network().weights(0), first.network().weights(0));
    assertEquals(wide.properties(), first.properties());
    assertIsTheClassifier(Model.load(in));
    assertEquals(-1, in.read());
  }

  @Test
  void aGermanLocaleChangesNoBit() throws IOException {
    Step dense = Step.Dense.of(0, new float[] {0.1f, -1e-30f}, new float[1], Activation.elu(1.5f));
    Step leaky = new Step.Activate(1, 1, Activation.leakyRelu(0.1f));
    Model model = Model.of(Network.of(2, List.of(dense, leaky)));
    Locale before = Locale.getDefault();
    try {
      Locale.setDefault(Locale.GERMANY);
      byte[] german = bytes(model);
      Locale.setDefault(Locale.US);
      assertArrayEquals(bytes(model), german);
      float[] row = {-3, 2};
      assertArrayEquals(model.network().predict(row), load(german).network().predict(row));
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  void trainingGoesOnFromACheckpointWithTheSameBits() throws IOException {
    Trainer straight = trainer();
    straight.fit(XOR, 50);
    Trainer stopped = trainer();
    stopped.fit(XOR, 25);
    Model loaded = load(bytes(checkpoint(stopped)));
    Trainer resumed = Trainer.builder(loaded.trainingState().get()).validation(XOR).build();
    resumed.fit(XOR, 25);
    assertEquals(100, resumed.steps());
    assertArrayEquals(bytes(checkpoint(straight)), bytes(checkpoint(resumed)));
  }

  @Test
  void everyTruncationAndEveryChangedByteIsRefused() throws IOException {
    byte[] file = bytes(Models.classifier());
    for (int i = 0; i < file.length; i++) {
      assertRefused(Arrays.copyOf(file, i));
      for (int bit = 0; bit < 8; bit++) {
        byte[] changed = file.clone();
        changed[i] ^= (byte) (1 << bit);
        assertThrows(ModelFormatException.class, () -> load(changed));
      }
    }
    Path longer = Files.write(folder.resolve("longer"), Arrays.copyOf(file, file.length + 1));
    assertThrows(ModelFormatException.class, () -> Model.load(longer));
  }

  @Test
  void damageToAnyBlockIsRefused() throws IOException {
    byte[] file = bytes(Models.wide(200, 1));
    SplittableRandom random = new SplittableRandom(2);
    for (int trial = 0; trial < 50; trial++) {
      byte[] changed = file.clone();
      changed[random.nextInt(file.length)] ^= (byte) random.nextInt(1, 256);
      assertRefused(changed);
      assertRefused(Arrays.copyOf(file, random.nextInt(file.length)));
    }
    int block = 8 + (1 << 16);
    byte[] repeated = file.clone();
    System.arraycopy(file, 12, repeated, 12 + block, block);
    assertTrue(assertRefused(repeated).contains("checksum"));
  }

  @Test
  void aNewerVersionAndOtherFilesAreNamed() throws IOException {
    assertTrue(assertRefused(Models.frame(2, new byte[8])).contains("format version 2"));
    assertTrue(assertRefused("a,b\n1,2\n3,4\n".getBytes(UTF_8)).contains("not a Lanewise model"));
    assertFalse(Model.isModelFile(folder.resolve("refused")));
  }

  private String assertRefused(byte[] bytes) throws IOException {
    assertThrows(ModelFormatException.class, () -> load(bytes));
    Path file = Files.write(folder.resolve("refused"), bytes);
    return assertThrows(ModelFormatException.class, () -> Model.load(file)).getMessage();
  }

  @Test
  void forgedSizesWithRightChecksumsAreRefusedInASmallHeap() throws Exception {
    Process child = Models.start(Forger.class, folder.resolve("forged").toString());
    String refusals = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, child.waitFor(), refusals);
    assertTrue(refusals.contains("2147483000 values, more than it can hold"), refusals);
    assertTrue(refusals.contains("the stream is damaged: it declares more values"), refusals);
  }

  /** Writes a huge number over each position in turn; anything but a refusal ends the JVM. */
  static final class Forger {
    public static void main(String[] arguments) throws IOException {
      Trainer trainer = trainer();
      trainer.fit(XOR, 2);
      Path path = Path.of(arguments[0]);
      for (Model model : List.of(Models.classifier(), checkpoint(trainer))) {
        byte[] file = bytes(model);
        for (int at = 0; at < file.length - 32; at++) {
          byte[] values = Arrays.copyOfRange(file, 16, file.length - 12);
          ByteBuffer.wrap(values).order(ByteOrder.LITTLE_ENDIAN).putInt(at, 2_147_483_000);
          Files.write(path, Models.frame(1, values));
          try {
            Model.load(path);
          } catch (ModelFormatException e) {
            System.out.println(e.getMessage());
          }
          try {
            load(Models.frame(1, values));
          } catch (ModelFormatException e) {
            System.out.println(e.getMessage());
          }
        }
      }
    }
  }
}
