package io.lanewise.data;

import static io.lanewise.data.Tables.assertNoted;
import static io.lanewise.data.Tables.assertRefused;
import static io.lanewise.data.Tables.encode;
import static io.lanewise.data.Tables.features;
import static io.lanewise.data.Tables.fit;
import static io.lanewise.data.Tables.inputs;
import static io.lanewise.data.Tables.read;
import static io.lanewise.data.Tables.stream;
import static io.lanewise.data.Tables.table;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.Predictor;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowStreamTest {
  private static final String TRAINING = "id,y,x,c\n7,p,1,a\n8,q,3,b\n9,q,2,b\n5,p,2,b\n";

  private static Encoding encoding() throws IOException {
    Encoding fitted = fit(read(new TableReader().target("y"), TRAINING));
    List<Feature> features = List.of(new Feature.Numeric("x", 2, 1, 2.5), fitted.features().get(1));
    return Encoding.of(features, fitted.target()).withColumns(fitted.columns());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x,c\n5,a",
        "C,extra,X\nA,hello,5",
        "Title\nc;x\na;5,0",
        "1,p,5,a",
        "1,5,a",
        "5,a"
      })
  void columnsMatchByNameOrByTheTrainingLayout(String text) throws IOException {
    assertArrayEquals(
        new float[] {3, 1, 0}, inputs(stream(text, encoding(), false).next(), encoding()));
  }

  @Test
  void aWrongOutputWidthIsRefused() throws IOException {
    for (String text : List.of("a,b,y\n1,2,3\n4,6,5\n7,9,8\n", "1 3:1\n0 90:2\n1 40:3\n")) {
      Encoding encoding = fit(read(text));
      Rows rows = stream(text, encoding, false).next();
      Network network = Network.builder(encoding.width()).dense(2, Activation.TANH).build();
      Predictor predictor = network.predictor();
      float[] outputs = new float[9];
      for (int width : new int[] {-1, 0, 1, 3}) {
        assertEquals(
            "the output width is given as "
                + width
                + ", but the network has 2 outputs; pass network.outputs()",
            assertThrows(
                    IllegalArgumentException.class,
                    () -> rows.predict(predictor, 0, 3, outputs, width))
                .getMessage());
        assertArrayEquals(new float[9], outputs);
      }
      rows.predict(predictor, 0, 3, outputs, 2);
      Network wider = Network.builder(encoding.width()).dense(3, Activation.TANH).build();
      rows.predict(wider.predictor(), 0, 3, outputs, 3);
      assertArrayEquals(wider.predict(inputs(rows, encoding)), outputs);
    }
  }

  @Test
  void whatDoesNotMatchIsAnError() {
    assertRefused(() -> stream("x,d\n1,a", encoding(), false), "for \"c\"");
    assertRefused(() -> stream("x,c,x\n1,a,2", encoding(), false), "for \"x\"");
    assertRefused(() -> stream("x,c\n1,a", encoding(), true), "target \"y\"");
    assertRefused(() -> stream("1,2,3,4,5", encoding(), false), "5 values", "takes 2");
    assertRefused(() -> stream("x,c\nten,a", encoding(), false).next(), "line 2, column 1", "ten");
    assertRefused(() -> stream("x,c\n4,5,a\n7,5,b", encoding(), false).next(), "line 2", "3 cells");
  }

  @Test
  void missingAndUnseenValuesAreHandledAndCounted() throws IOException {
    RowStream stream = stream("x,c,y\n,new,q\n4,,r\n4,a,\n", encoding(), true);
    Rows rows = stream.next();
    assertArrayEquals(new float[] {0.5f, 0, 0, 2, 0, 1, 2, 1, 0}, inputs(rows, encoding()));
    assertArrayEquals(new int[] {1, Rows.UNSEEN, Rows.MISSING}, Arrays.copyOf(rows.classes(), 3));
    assertArrayEquals(new float[] {0, 1, 0, 0, 0, 0}, rows.targets());
    assertNull(stream.next());
    assertNoted(stream.notes(), "Imputed 2 missing values: 1 in \"x\", 1 in \"c\"");
    assertNoted(stream.notes(), "1 unseen value: 1 in \"c\"");
  }

  @Test
  void scoringSeesTheBitsThatTrainingSaw() throws IOException {
    Random random = new Random(1);
    String text =
        table(
            "small,time,level,rare,late,y",
            500,
            i ->
                random.nextGaussian() * 1e-3
                    + ","
                    + (1_700_000_000_000L + random.nextLong(30_000_000_000L))
                    + ","
                    + (1013.25 + random.nextGaussian() / 100)
                    + ","
                    + (i % 5 == 0 ? random.nextDouble() : 0)
                    + ","
                    + (i < 100 ? "" : 1e9 * random.nextDouble())
                    + ","
                    + random.nextGaussian());
    Table table = read(text);
    Encoding encoding = fit(table);
    Rows trained = encode(table);
    Rows scored = stream(text, encoding, true).readAll();
    assertArrayEquals(inputs(trained, encoding), inputs(scored, encoding));
    assertArrayEquals(trained.targets(), scored.targets());
  }

  @Test
  void sparseRowsAreScoredAsTheirDenseFormIs() throws IOException {
    Random random = new Random(2);
    // Index 9 is always there, and so centred; some rows are full, unordered or lack a value.
    String text =
        table(
            "",
            3000,
            i -> {
              StringBuilder line =
                  new StringBuilder(i % 2 + " 9:" + (i % 31 == 1 ? "?" : i % 7 + 1));
              for (int index = 10; index <= 300; index++) {
                boolean given = random.nextDouble() < (i % 17 == 0 ? 0.5 : 0.02);
                line.append(given ? " " + index + ":" + random.nextInt(-9, 10) : "");
              }
              return line + (i % 13 == 0 ? " 2:1.5" : "");
            });
    Table table = read(text);
    Encoding encoding = fit(table);
    int width = encoding.width();
    float[] expected = inputs(encode(table), encoding);
    Network network = Network.builder(width).dense(2, Activation.IDENTITY).build();
    float[] outputs = network.predict(expected);

    RowStream stream = stream(text, encoding, false);
    int done = 0;
    for (Rows rows = stream.next(); rows != null; done += rows.count(), rows = stream.next()) {
      int end = done + rows.count();
      assertTrue(rows.density() < 0.3);
      float[] actual = new float[2 * (rows.count() - 1)];
      rows.predict(network.predictor(), 1, rows.count() - 1, actual, 2);
      assertArrayEquals(Arrays.copyOfRange(outputs, 2 * done + 2, 2 * end), actual);
      assertArrayEquals(
          Arrays.copyOfRange(expected, done * width, end * width), inputs(rows, encoding));
    }
    assertEquals(3000, done);
    assertNoted(stream.notes(), "Imputed 97 missing values");
    assertArrayEquals(expected, inputs(stream(text, encoding, true).readAll(), encoding));
  }

  @Test
  void bareRowsComeInOrderAndUnchanged() throws IOException {
    String text = table("", 10_000, i -> i + "," + (i == 3 ? "" : i + 1) + "," + (i + 2));
    RowStream stream = stream(text, Encoding.identity(3), false);
    int seen = 0;
    for (Rows rows = stream.next(); rows != null; rows = stream.next()) {
      for (int row = 0; row < rows.count(); row++, seen++) {
        assertEquals(seen == 3 ? Float.NaN : seen + 1, rows.inputs()[3 * row + 1]);
      }
    }
    assertEquals(10_000, seen);
    Rows all = stream(text, Encoding.identity(2), true).readAll();
    assertEquals(10_000, all.count());
    assertEquals(10_001, all.values()[9_999]);
    assertEquals(5_000, all.inputs()[10_000]);
    assertRefused(() -> stream(text, Encoding.identity(2), false), "3 values", "takes 2");
  }
}
