package io.lanewise.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Backend;
import io.lanewise.Garbage;
import io.lanewise.Network;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ModelTest {
  private final Model model = Models.classifier();

  private static double probabilityOfA(double size, int red, int green) {
    return 1 / (1 + Math.exp(1 + 3 * green - (size - 10) - red));
  }

  private float predict(Object size, Object colour) {
    Map<String, Object> row = new HashMap<>();
    row.put("Größe cm", size);
    row.put("colour", colour);
    return model.predict(row).probability("a");
  }

  private static Network oneWeight(Activation activation) {
    return Network.builder(1).dense(new float[] {1}, new float[1], activation).build();
  }

  private static void assertRefused(String message, Executable action) {
    String actual = assertThrows(IllegalArgumentException.class, action).getMessage();
    assertTrue(actual.contains(message), actual);
  }

  @Test
  void scoresRawValues() {
    assertEquals(probabilityOfA(11, 1, 0), predict(11, "red"), 1e-6);
    assertEquals(probabilityOfA(11.5, 0, 1), predict(" 11.5", "gru\u0308n "), 1e-6);
    assertEquals(probabilityOfA(11, 1, 0), predict(11f, "RED"), 1e-6);
    assertEquals("a", model.predict(Map.of("größe_CM", 20, "Colour", "red", "x", 1)).label());
  }

  @Test
  void imputesMissingValuesAndZeroesUnseenCategories() {
    assertEquals(probabilityOfA(12, 0, 1), predict(null, null), 1e-6);
    assertEquals(probabilityOfA(12, 0, 1), predict("NA", "?"), 1e-6);
    assertEquals(probabilityOfA(12, 0, 0), predict(Double.NaN, "blue"), 1e-6);
  }

  @Test
  void refusesRowsThatItWouldMisread() {
    assertRefused("\"colour\"", () -> model.predict(Map.of("Größe cm", 1)));
    assertRefused(
        "\"colour\"", () -> model.predict(Map.of("Größe cm", 1, "Colour", "a", "COLOUR", "b")));
    assertRefused("\"12d\"", () -> predict("12d", "red"));
    assertRefused("1000002 characters", () -> predict("0." + "1".repeat(1_000_000), "red"));
    assertRefused("Infinity", () -> predict(1 / 0.0, "red"));
    Scorer scorer = model.scorer();
    assertRefused("code 2.0", () -> scorer.predict(new double[] {1, 2}, 0, new double[2], 0, 1));
    assertRefused("code 0.5", () -> scorer.classify(new double[] {1, 0.5}, 0, new int[1], 0, 1));
    assertRefused("3 values", () -> scorer.predict(new double[3], 0, new double[4], 0, 2));
    double[] shared = new double[4];
    assertRefused("overlap", () -> scorer.predict(shared, 0, shared, 1, 1));
  }

  @Test
  void refusesPartsThatDoNotFit() {
    Network network = model.network();
    Target three = new Target.Classes("y", List.of("a", "b", "c"));
    assertRefused("3 inputs", () -> Model.of(network, Encoding.identity(2)));
    assertRefused("2 scores", () -> Model.of(network, Encoding.identity(3).withTarget(three)));
    assertRefused("row has 2", () -> model.withRanges(List.of(), model.inputRanges()));
    assertRefused("twice", () -> new Target.Classes("y", List.of("a", "a")));
    assertRefused("finite", () -> new Feature.Numeric("x", 0, 1 / 0.0, 0));
  }

  @Test
  void keepsTheDetailOfLargeMeansOnBothSides() {
    Feature.Numeric time = new Feature.Numeric("time", 1.7e12, 1e-3, 1.7e12);
    Feature.Numeric price = new Feature.Numeric("price", 5e9, 4, 5e9);
    Encoding encoding = Encoding.of(List.of(time), new Target.Values(List.of(price)));
    Model timed = Model.of(oneWeight(Activation.IDENTITY), encoding);
    assertEquals(5e9 + 0.125, timed.predict(Map.of("time", 1_700_000_000_500L)).value());
    double[] prices = new double[3];
    timed.scorer().predict(new double[] {1.7e12 + 500, 1.7e12 - 2000}, 0, prices, 1, 2);
    assertArrayEquals(new double[] {0, 5e9 + 0.125, 5e9 - 0.5}, prices);
  }

  @Test
  void oneOutputScoresTheSecondOfTwoClasses() {
    Encoding encoding =
        Encoding.identity(1).withTarget(new Target.Classes("y", List.of("-1", "+1")));
    Model logistic = Model.of(oneWeight(Activation.SIGMOID), encoding);
    Model adaline = logistic.withNetwork(oneWeight(Activation.IDENTITY));
    assertEquals("-1", logistic.predict(Map.of("1", -0.1)).label());
    assertEquals(1 / (1 + Math.E), logistic.predict(Map.of("1", 1)).probability("-1.0"), 1e-6);
    assertFalse(adaline.hasProbabilities());
    assertEquals("+1", adaline.predict(Map.of("1", 0.1)).label());
    assertEquals(-1, adaline.classOf(new float[] {Float.NaN}, 0));
  }

  @Test
  void scorerGivesEachRowItsOwnAnswerAcrossBlocks() {
    int rows = 500;
    SplittableRandom random = new SplittableRandom(1);
    double[] raw = new double[1 + 2 * rows];
    for (int row = 0; row < rows; row++) {
      raw[1 + 2 * row] = random.nextDouble(5, 15);
      raw[2 + 2 * row] = random.nextInt(2);
    }
    double[] out = new double[3 + 2 * rows];
    int[] classes = new int[2 + rows];
    model.scorer().predict(raw, 1, out, 3, rows);
    model.scorer().classify(raw, 1, classes, 2, rows);
    for (int row = 0; row < rows; row++) {
      String colour = raw[2 + 2 * row] == 0 ? "red" : "grün";
      Prediction alone = model.predict(Map.of("Größe cm", raw[1 + 2 * row], "colour", colour));
      assertArrayEquals(alone.values(), new double[] {out[3 + 2 * row], out[4 + 2 * row]});
      assertEquals(alone.label(), model.labels().get(classes[2 + row]));
    }
  }

  @Test
  void scorerAllocatesNothing() {
    // The scalar back end, since vectors are objects until they have been compiled.
    Scorer scorer = model.scorer(Backend.SCALAR);
    double[] raw = {11, 0, Double.NaN, 1};
    double[] out = new double[4];
    Garbage.assertSettlesAt(
        0,
        () -> {
          for (int call = 0; call < 100; call++) {
            scorer.predict(raw, 0, out, 0, 2);
          }
        });
  }
}
