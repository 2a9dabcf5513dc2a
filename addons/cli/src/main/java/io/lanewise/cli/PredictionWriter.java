package io.lanewise.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.lanewise.model.ColumnRange;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Target;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Writes predictions as CSV in which no label or name can become a spreadsheet's formula. */
final class PredictionWriter {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*+[=+\\-@]");

  /** Many spreadsheets split at semicolons or tabs too, which would start a new cell. */
  private static final QuoteStrategy OTHER_DELIMITERS =
      new QuoteStrategy() {
        @Override
        public boolean quoteValue(int line, int field, String value) {
          return value.indexOf(';') >= 0 || value.indexOf('\t') >= 0;
        }
      };

  private final Model model;
  private final List<String> labels;
  private final List<Feature.Numeric> scaled;
  private final CsvWriter csv;
  private final String[] cells;

  /** Nothing reaches {@code out} before the first rows do, so an early failure prints nothing. */
  PredictionWriter(Model model, boolean header, OutputStream out) {
    this.model = model;
    labels = model.labels().stream().map(PredictionWriter::asText).toList();
    scaled = model.encoding().target() instanceof Target.Values v ? v.columns() : List.of();
    csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(OTHER_DELIMITERS)
            .build(out, StandardCharsets.UTF_8);
    List<String> names = columnNames();
    cells = new String[names.size()];
    if (header) {
      csv.writeRecord(names.stream().map(PredictionWriter::asText).toList());
    }
  }

  /** An apostrophe marks text that would be taken for a formula; a number stays as it is. */
  private static String asText(String value) {
    boolean formula = FORMULA.matcher(value).lookingAt() && !NUMBER.matcher(value).matches();
    return formula ? "'" + value : value;
  }

  private List<String> columnNames() {
    List<String> names = new ArrayList<>();
    int outputs = model.network().outputs();
    if (!labels.isEmpty()) {
      names.add("prediction");
      for (String label : model.labels()) {
        names.add((model.hasProbabilities() ? "probability_" : "score_") + label);
      }
    } else if (!scaled.isEmpty()) {
      for (Feature column : scaled) {
        names.add(outputs == 1 ? "prediction" : "prediction_" + column.name());
      }
    } else {
      for (int i = 1; i <= outputs; i++) {
        names.add("output_" + i);
      }
      for (ColumnRange range : model.outputRanges()) {
        for (int i = 0; i < range.width(); i++) {
          names.set(range.from() + i, range.name() + (range.width() == 1 ? "" : "_" + (i + 1)));
        }
      }
    }
    return names;
  }

  void write(float[] outputs, int rows) throws IOException {
    int width = model.network().outputs();
    for (int at = 0; at < rows * width; at += width) {
      if (labels.isEmpty()) {
        for (int i = 0; i < width; i++) {
          cells[i] = value(outputs, at, i);
        }
      } else {
        int best = model.classOf(outputs, at);
        cells[0] = best < 0 ? "" : labels.get(best);
        for (int i = 0; i < labels.size(); i++) {
          cells[i + 1] = Float.toString(model.probability(outputs, at, i));
        }
      }
      csv.writeRecord(cells);
    }
    flush();
  }

  /** A float's digits, unless the target's mean is so large that they would hide its detail. */
  private String value(float[] outputs, int at, int column) {
    double value = model.value(outputs, at, column);
    if (scaled.isEmpty()) {
      return Float.toString((float) value);
    }
    Feature.Numeric target = scaled.get(column);
    boolean fits = Math.abs(target.center() * target.scale()) < 64 && Float.isFinite((float) value);
    return fits ? Float.toString((float) value) : Double.toString(value);
  }

  void flush() throws IOException {
    csv.flush();
  }
}
