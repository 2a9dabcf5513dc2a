package io.lanewise.data;

import static io.lanewise.data.Tables.encode;
import static io.lanewise.data.Tables.features;
import static io.lanewise.data.Tables.fit;
import static io.lanewise.data.Tables.inputs;
import static io.lanewise.data.Tables.stream;
import static io.lanewise.data.Tables.table;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lanewise.model.Encoding;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Public tables as they are published. */
class CorpusTest {
  @ParameterizedTest
  @CsvSource({
    "iris.csv, 5, UTF-8, 150, 4, 4, 3",
    "winequality-red.csv, quality, UTF-8, 1599, 11, 11, 6",
    "penguins.csv, species, UTF-8, 344, 6, 9, 3",
    "titanic.csv, survived, UTF-8, 891, 7, 10, 2",
    "letter-recognition.data, 1, UTF-8, 20000, 16, 16, 26",
    "optdigits.tra, 65, UTF-8, 3823, 64, 64, 10",
    "optdigits.tes, 65, UTF-8, 1797, 64, 64, 10",
    "composites_cp1251.csv, 'Прочность при растяжении, МПа', windows-1251, 1023, 9, 9, 0",
    "dna.scale, label, UTF-8, 2000, 180, 180, 3",
    "dna.scale.t, label, UTF-8, 1186, 180, 180, 3"
  })
  void readsAndStreamsAlike(
      String name, String target, Charset charset, int rows, int features, int width, int classes)
      throws IOException {
    String corpus = System.getProperty("lanewise.corpus", "");
    assumeTrue(!corpus.isEmpty(), "lanewise.corpus is not set");
    Path file = Path.of(corpus, "tables", name);
    Table table = new TableReader().target(target).charset(charset).read(file);
    Encoding encoding = fit(table);
    assertEquals(
        List.of(rows, features, width, classes),
        List.of(table.rows(), encoding.rawWidth(), encoding.width(), table.labels().size()),
        table.notes()::toString);
    try (RowStream stream = new TableReader().charset(charset).stream(file, encoding, true)) {
      Rows streamed = stream.readAll();
      assertArrayEquals(encode(table).inputs(), inputs(streamed, encoding), 1e-5f);
      assertArrayEquals(encode(table).targets(), streamed.targets());
    }
  }
}
