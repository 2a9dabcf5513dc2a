package io.lanewise.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lanewise.Predictor;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the rows of a {@link TableFile}, and nothing else, straight from its bytes. */
final class BareReader {
  private final Encoding encoding;
  private final Feature[] features;
  private final byte[] text;
  private final boolean sparse;
  private final double[] raw;
  private final int[] indices;
  private final float[] values;
  private int count;
  private int at;

  BareReader(Model model, String file) throws IOException {
    encoding = model.encoding();
    features = encoding.features().toArray(new Feature[0]);
    text = Files.readAllBytes(Path.of(file));
    sparse = text[0] != 'x';
    raw = new double[features.length];
    indices = new int[features.length];
    values = new float[features.length];
    while (!sparse && text[at++] != '\n') {
      // The header.
    }
  }

  boolean isSparse() {
    return sparse;
  }

  /** Encodes the next row, over zeros, and returns its class. */
  int read(float[] inputs, int offset) {
    if (sparse) {
      int label = readPairs();
      for (int i = 0; i < count; i++) {
        inputs[offset + indices[i]] = values[i];
      }
      return label;
    }
    for (int i = 0; i < raw.length; i++) {
      raw[i] = features[i] instanceof Feature.Categorical words ? words.code(word()) : number();
    }
    encoding.encode(raw, 0, inputs, offset, 1);
    return digits();
  }

  /** Scores the next LIBSVM row, and returns its class. */
  int predict(Predictor predictor, float[] outputs, int offset) {
    int label = readPairs();
    predictor.predictSparse(indices, values, 0, count, outputs, offset);
    return label;
  }

  private int readPairs() {
    int label = digits();
    for (count = 0; text[at - 1] != '\n'; count++) {
      indices[count] = digits() - 1;
      values[count] = ((Feature.Numeric) features[indices[count]]).encode(number());
    }
    return label;
  }

  private String word() {
    int from = at;
    while (text[at] != ',') {
      at++;
    }
    return new String(text, from, at++ - from, ISO_8859_1);
  }

  private double number() {
    boolean negative = text[at] == '-';
    at += negative ? 1 : 0;
    double size = (digits() * 1_000_000 + digits()) / 1e6;
    return negative ? -size : size;
  }

  /** Also passes the character after them. */
  private int digits() {
    int value = 0;
    for (int digit; (digit = (char) (text[at++] - '0')) <= 9; ) {
      value = 10 * value + digit;
    }
    return value;
  }
}
