package io.lanewise.cli;

import io.lanewise.cli.Text.Fact;
import io.lanewise.model.ColumnRange;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Target;
import io.lanewise.spi.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

final class InspectCommand implements Action {
  private static final int MOST_LISTED = 100;

  private final ModelArgument source;

  InspectCommand(Options options) {
    options.describe("Describes a model: its layers, the columns it reads and what it predicts.");
    options.examples("%nExample:", "  lanewise inspect houses.lw");
    source = new ModelArgument(options);
  }

  @Override
  public void run(Console console) throws IOException {
    Model model = source.load();
    List<Fact> facts = new ArrayList<>();
    facts.add(new Fact("format", ModelFiles.isLanewise(source.path) ? "Lanewise" : "ONNX"));
    facts.add(new Fact("network", Summary.shape(model.network())));
    facts.add(new Fact("predicts", target(model)));
    addRanges(facts, "input", model.inputRanges());
    addRanges(facts, "output", model.outputRanges());
    model
        .trainingState()
        .ifPresent(state ->
            facts.add(
                new Fact(
                    "checkpoint",
                    "after "
                        + Text.count(state.epochs(), "epoch")
                        + (RunRecord.plannedEpochs(model) > 0
                            ? " of " + Text.count(RunRecord.plannedEpochs(model))
                            : "")
                        + "; train --resume goes on from it")));
    console.print(Text.lines(facts));
    console.print(List.of(""));
    console.print(steps(model.network().steps()));
    if (!model.encoding().isIdentity()) {
      console.print(List.of(""));
      console.print(features(model.encoding().features()));
    }
  }

  private static String target(Model model) {
    Target target = model.encoding().target();
    if (target instanceof Target.Classes classes) {
      List<String> labels = classes.labels();
      return classes.name() + ", one of " + Text.count(labels.size()) + " classes: " + list(labels);
    }
    List<Feature.Numeric> columns = ((Target.Values) target).columns();
    return columns.isEmpty()
        ? Text.count(model.network().outputs(), "number")
        : "the value of " + list(columns.stream().map(Feature::name).toList());
  }

  private static void addRanges(List<Fact> facts, String kind, List<ColumnRange> ranges) {
    for (ColumnRange range : ranges) {
      int last = range.from() + range.width();
      String columns =
          range.width() == 1 ? "column " + last : "columns " + (range.from() + 1) + " to " + last;
      facts.add(new Fact(kind, range.name() + ": " + columns));
    }
  }

  private static List<String> steps(List<Step> steps) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("step", "kind", "reads", "width"));
    for (Step step : steps) {
      List<String> sources =
          Arrays.stream(step.sources()).mapToObj(s -> s == 0 ? "input" : "" + s).toList();
      rows.add(List.of("" + rows.size(), kind(step), list(sources), Text.count(step.width())));
    }
    return Text.table(rows, false);
  }

  private static String kind(Step step) {
    if (step instanceof Step.Dense dense) {
      return "Dense, " + dense.activation();
    }
    if (step instanceof Step.Apply apply) {
      return "Apply, " + Text.name(apply.formula());
    }
    String kind = step.getClass().getSimpleName();
    return step instanceof Step.Activate activate ? kind + ", " + activate.activation() : kind;
  }

  private static List<String> features(List<Feature> features) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("column", "read as"));
    for (Feature feature : features) {
      rows.add(List.of(feature.name(), describe(feature)));
    }
    return Text.table(rows, false);
  }

  private static String describe(Feature feature) {
    if (feature instanceof Feature.Categorical categorical) {
      return "a category: " + list(categorical.categories());
    }
    Feature.Numeric numeric = (Feature.Numeric) feature;
    // A timestamp's first digits say nothing.
    int digits =
        4 + (int) Math.log10(Math.min(1e12, 1 + Math.abs(numeric.center() * numeric.scale())));
    return "a number, less "
        + Text.significant(numeric.center(), digits)
        + ", times "
        + Text.significant(numeric.scale())
        + (Double.isNaN(numeric.fill())
            ? ""
            : "; " + Text.significant(numeric.fill(), digits) + " if missing");
  }

  private static String list(List<String> items) {
    int more = items.size() - MOST_LISTED;
    return more <= 0
        ? String.join(", ", items)
        : String.join(", ", items.subList(0, MOST_LISTED)) + " and " + Text.count(more) + " more";
  }
}
