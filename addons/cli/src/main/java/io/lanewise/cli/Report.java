package io.lanewise.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.samskivert.mustache.Mustache;
import io.lanewise.model.AtomicFile;
import io.lanewise.train.Epoch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * One self-contained HTML page about a run. The user's text reaches it only through the template's
 * escaping; its script is given numbers alone.
 */
final class Report {
  private static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/";

  /** More points than this make a page slow and show nothing new. */
  private static final int MOST_POINTS = 2000;

  private Report() {}

  static void write(Path path, String title, Summary summary) throws IOException {
    Map<String, Object> page = new HashMap<>();
    page.put("title", title);
    page.put("scoredRows", summary.scoredRows());
    page.put("scores", summary.evaluation().facts());
    page.put("facts", summary.facts());
    page.put("notes", summary.data().notes());
    page.put("chartStyle", resource(CHARTS + "dist/uPlot.min.css"));
    page.put("chartScript", resource(CHARTS + "dist/uPlot.iife.min.js"));
    page.put("chartLicence", resource(CHARTS + "LICENSE"));
    JsonObject numbers = curves(summary.history().epochs());
    if (summary.evaluation() instanceof ValueEvaluation values) {
      page.put("regression", Map.of("points", Text.count(addResiduals(numbers, values))));
    } else if (summary.evaluation() instanceof ClassEvaluation classes) {
      Confusion confusion = classes.confusion();
      if (confusion.isReadable()) {
        page.put("matrix", matrix(confusion));
      } else {
        page.put("hasMistakes", true);
        page.put("mistakes", confusion.mostFrequentMistakes());
      }
    }
    page.put("numbers", numbers.toString());
    String html = Mustache.compiler().compile(resource("report.html")).execute(page);
    AtomicFile.write(path, out -> out.write(html.getBytes(StandardCharsets.UTF_8)));
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Report.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /** Evenly spread positions among {@code count}, from the first to the last. */
  private static IntStream sample(int count) {
    int points = Math.min(count, MOST_POINTS);
    return IntStream.range(0, points).map(i -> (int) (i * (count - 1L) / Math.max(1, points - 1)));
  }

  private static JsonArray series(JsonObject numbers, String name) {
    JsonArray series = new JsonArray();
    numbers.add(name, series);
    return series;
  }

  private static JsonObject curves(List<Epoch> epochs) {
    JsonObject numbers = new JsonObject();
    JsonArray number = series(numbers, "epoch");
    JsonArray loss = series(numbers, "loss");
    JsonArray validationLoss = series(numbers, "validationLoss");
    for (Epoch epoch : sample(epochs.size()).mapToObj(epochs::get).toList()) {
      number.add(epoch.number());
      loss.add((float) epoch.loss());
      if (!Double.isNaN(epoch.validationLoss())) {
        validationLoss.add((float) epoch.validationLoss());
      }
    }
    return numbers;
  }

  private static int addResiduals(JsonObject numbers, ValueEvaluation values) {
    JsonArray predicted = series(numbers, "predicted");
    JsonArray residual = series(numbers, "residual");
    // The chart library needs its points in ascending order.
    for (int row :
        sample(values.rows())
            .boxed()
            .sorted(Comparator.comparingDouble(values::predicted))
            .toList()) {
      predicted.add(values.predicted(row));
      residual.add((float) values.residual(row));
    }
    return predicted.size();
  }

  private static Map<String, Object> matrix(Confusion confusion) {
    List<String> labels = confusion.labels();
    List<Object> rows = new ArrayList<>();
    for (int actual = 0; actual < labels.size(); actual++) {
      int total = 0;
      for (int predicted = 0; predicted < labels.size(); predicted++) {
        total += confusion.count(actual, predicted);
      }
      List<Object> cells = new ArrayList<>();
      for (int predicted = 0; predicted < labels.size(); predicted++) {
        int count = confusion.count(actual, predicted);
        // The root keeps rare mistakes visible beside a full diagonal.
        String strength = Text.fixed(0.55 * Math.sqrt((double) count / Math.max(1, total)), 2);
        String hue = actual == predicted ? "31,111,208," : "217,100,15,";
        cells.add(Map.of("count", count, "colour", "rgba(" + hue + strength + ")"));
      }
      rows.add(Map.of("label", labels.get(actual), "cells", cells));
    }
    return Map.of("labels", labels, "rows", rows);
  }
}
