package io.lanewise;

import static io.lanewise.spi.Step.Apply.CONSTANT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.spi.Step;
import io.lanewise.spi.Step.Formula;
import io.lanewise.spi.Step.Reduction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The steps that only imported models have. */
class GraphStepsTest {
  private static final float NAN = Float.NaN;
  private static final float INFINITY = Float.POSITIVE_INFINITY;
  private static final float[] EDGES = {
    0,
    1e-42f,
    1e-20f,
    0.39f,
    0.41f,
    0.5f,
    1,
    1.5f,
    2.5f,
    86,
    88.5f,
    89,
    8388607.5f,
    3e38f,
    INFINITY,
    NAN
  };

  private final Random random = new Random(1);

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "WHOLE")
  void formulasMatchDoublePrecision(Formula formula) {
    float[] x = Samples.normal(random, 3 * 3000, 0.1);
    for (int i = 0; i < x.length / 2; i++) {
      x[i] = EDGES[random.nextInt(EDGES.length)] * (random.nextBoolean() ? 1 : -1);
    }
    int[] operands = IntStream.rangeClosed(1, formula.operands()).toArray();
    Network network = network(3, pick(0, 0), pick(0, 1), pick(0, 2), apply(formula, 1, operands));
    for (Backend backend : Samples.BACKENDS) {
      float[] y = Samples.predict(network, backend, x);
      for (int i = 0; i < y.length; i++) {
        float exact = (float) exact(formula, x[3 * i], x[3 * i + 1], x[3 * i + 2]);
        float error = Float.isFinite(exact) ? 1e-6f * Math.abs(exact) + 2e-38f : 0;
        assertEquals(exact, y[i], error, formula + " of " + x[3 * i] + ", " + x[3 * i + 1]);
      }
    }
  }

  private static double exact(Formula formula, double a, double b, double c) {
    return switch (formula) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case LESS -> a < b ? 1 : 0;
      case EQUAL -> a == b ? 1 : 0;
      case SELECT -> a == 0 ? c : b;
      case EXP -> Math.exp(a);
      case LOG -> Math.log(a);
      case SQRT -> Math.sqrt(a);
      case ERF -> erf(a);
      case TRUNCATE, WHOLE -> Math.signum(a) * Math.floor(Math.abs(a));
    };
  }

  private static double erf(double x) {
    double sum = 0;
    double term = x;
    for (int n = 1; n < 200; n++) {
      sum += term;
      term *= 2 * x * x / (2 * n + 1);
    }
    return Math.abs(x) > 5 ? Math.signum(x) : 2 / Math.sqrt(Math.PI) * Math.exp(-x * x) * sum;
  }

  @Test
  void constantsMeetTheirColumnsAtEveryWidth() {
    for (int width : new int[] {1, 3, 16, 17, 100, 513}) {
      float[] row = Samples.normal(random, width, 0);
      float[] x = Samples.normal(random, 250 * width, 0);
      float[] expected = new float[x.length];
      for (int i = 0; i < x.length; i++) {
        expected[i] = row[i % width] - x[i];
      }
      Step step = new Step.Apply(Formula.SUBTRACT, width, new int[] {CONSTANT, 0}, row);
      assertGives(expected, network(width, step), x);
    }
  }

  @Test
  void columnsArePickedAcrossSources() {
    Step doubled = apply(Formula.ADD, 5, 0, 0);
    Step picked = new Step.Columns(new int[] {1, 0}, new int[] {1, 2, 3, 4, 5, 6, 9, 9, 0});
    assertGives(
        new float[] {4, 6, 8, 10, 1, 2, 5, 5, 2, 14, 16, 18, 20, 6, 7, 10, 10, 12},
        network(5, doubled, picked),
        1,
        2,
        3,
        4,
        5,
        6,
        7,
        8,
        9,
        10);
    assertGives(new float[] {1, 1, 2, 2, 3, 3, 4, 4}, network(2, pick(0, 0, 0, 1, 1)), 1, 2, 3, 4);
  }

  @Test
  void groupsAreReduced() {
    float[] x = {1, 7, 7, 2, 3, -5, -4, -3, -2, -1, 1, NAN, 9, 0, 0, 0, 0, 0, 0, 0};
    assertGives(new float[] {20, -15, NAN, 0}, network(10, reduce(0, Reduction.SUM)), x);
    assertGives(new float[] {7, -1, NAN, 0}, network(10, reduce(0, Reduction.MAX)), x);
    assertGives(new float[] {1, 4, NAN, 0}, network(10, reduce(0, Reduction.ARGMAX)), x);
  }

  @Test
  void normalisationSurvivesALargeMean() {
    Network network = network(4, new Step.Normalize(0, 4, 2, 0));
    assertGives(new float[] {-1, 1, 1, -1}, network, 4_000_001, 4_000_005, 0.5f, -0.5f);
  }

  @Test
  void embeddingsRefuseWhatIsNoEntry() {
    Network network = network(1, Step.Lookup.of(0, 2, 3, new float[] {1, 2, 3, 4, 5, 6}));
    assertGives(new float[] {5, 6, NAN, NAN, 1, 2}, network, 2, NAN, -3);
    assertRefused("index 3 is out of range", () -> network.predict(new float[] {3}));
    assertRefused("index -4 is out of range", () -> network.predict(new float[] {-4}));
    assertRefused("1.5 is not a whole", () -> network.predict(new float[] {1.5f}));
    assertRefused("too large for a float", () -> network.predict(new float[] {16_777_217}));
    Network checked = network(1, apply(Formula.WHOLE, 1, 0));
    assertGives(new float[] {16_777_215}, checked, 16_777_215);
    assertRefused("too large for a float", () -> checked.predict(new float[] {-INFINITY}));
  }

  @Test
  void warmingUpNeedsNoValidIndex() {
    Network network = network(1, Step.Lookup.of(0, 1, 1, new float[] {4}));
    network.warmUp();
    assertGives(new float[] {4}, network, 0);
  }

  @Test
  void stepsThatDoNotFitAreRefused() {
    assertRefused("needs 2 operands", () -> network(2, apply(Formula.ADD, 2, 0)));
    assertRefused("2 constants", () -> network(2, apply(Formula.ADD, 2, 0, CONSTANT)));
    assertRefused("needs 3 inputs", () -> network(2, apply(Formula.EXP, 3, 0)));
    assertRefused("picks column 2", () -> network(2, pick(0, 2)));
    assertRefused("3 columns by 2", () -> network(3, reduce(0, Reduction.SUM)));
    assertRefused("4 columns by 0", () -> network(4, new Step.Normalize(0, 4, 0, 0)));
    assertRefused("epsilon of NaN", () -> network(4, new Step.Normalize(0, 4, 4, NAN)));
    assertRefused("3 values", () -> Step.Lookup.of(0, 2, 2, new float[3]));
    assertRefused("holds NaN", () -> Step.Lookup.of(0, 1, 1, new float[] {NAN}));
  }

  @Test
  void compiledStepsKeepEachRowsBitsAndAllocateNothing() {
    Network network = everyStep(38);
    float[] x = Samples.normal(random, 60 * 38, 0.1);
    x[7 * 38 + 37] = NAN;
    float[] expected = new float[60 * network.outputs()];
    Predictor scalar = network.predictor(Backend.SCALAR);
    for (int row = 0; row < 60; row++) {
      scalar.predict(x, row * 38, expected, row * network.outputs(), 1);
    }
    float[] y = new float[expected.length];
    Predictor predictor = network.predictor();
    predictor.warmUp();
    Garbage.assertSettlesAt(
        0,
        () -> {
          for (int rows = 1; rows <= 60; rows++) {
            predictor.predict(x, 0, y, 0, rows);
          }
        });
    assertArrayEquals(expected, y, 0);
  }

  /** A network whose output holds the value of each kind of step. */
  private Network everyStep(int width) {
    List<Step> steps = new ArrayList<>();
    steps.add(new Step.Normalize(0, width, width / 2, 1e-5f));
    steps.add(apply(Formula.TRUNCATE, width, 1));
    steps.add(Step.Lookup.of(2, 3 * width, 9, Samples.normal(random, 27, 0)));
    for (Formula formula : Formula.values()) {
      int[] operands = {formula == Formula.WHOLE ? 2 : 0, CONSTANT, 1};
      float[] row = Samples.normal(random, formula.operands() > 1 ? width : 0, 0);
      steps.add(new Step.Apply(formula, width, Arrays.copyOf(operands, formula.operands()), row));
    }
    for (Reduction reduction : Reduction.values()) {
      steps.add(reduce(0, reduction));
    }
    steps.add(pick(steps.size(), 0, 0, 1, 1));
    int[] all = IntStream.range(0, steps.stream().mapToInt(Step::width).sum()).toArray();
    steps.add(new Step.Columns(IntStream.rangeClosed(1, steps.size()).toArray(), all));
    return Network.of(width, steps);
  }

  private static Network network(int inputs, Step... steps) {
    return Network.of(inputs, List.of(steps));
  }

  private static Step apply(Formula formula, int width, int... operands) {
    return new Step.Apply(formula, width, operands, new float[0]);
  }

  private static Step pick(int source, int... columns) {
    return new Step.Columns(new int[] {source}, columns);
  }

  private static Step reduce(int source, Reduction reduction) {
    return new Step.Reduce(source, 2, reduction);
  }

  private static void assertGives(float[] expected, Network network, float... x) {
    for (Backend backend : Samples.BACKENDS) {
      assertArrayEquals(expected, Samples.predict(network, backend, x), 0);
    }
  }

  private static void assertRefused(String words, Runnable action) {
    String message = assertThrows(IllegalArgumentException.class, action::run).getMessage();
    assertTrue(message.contains(words), message);
  }
}
