package io.lanewise.onnx;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.model.ColumnRange;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Scores;
import io.lanewise.model.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Turns a graph into a model: chooses the outputs, has the nodes translated, and fuses them. */
final class Importer {
  private final Graph graph;
  private final Terms terms;
  private final Labels labels;
  private final ExternalData external;

  Importer(Graph graph, ExternalData external, Budget budget) {
    this.graph = graph;
    this.external = external;
    terms = new Terms(budget);
    labels = new Labels(terms);
  }

  /** Reads the named outputs, or the default ones if none is named. */
  Model read(List<String> named) {
    List<String> outputs = named.isEmpty() ? graph.outputs : named;
    requireOutputs(outputs);
    Set<Node> nodes = graph.nodesFor(outputs);
    Set<String> needed = new HashSet<>(outputs);
    for (Node node : nodes) {
      needed.addAll(node.inputNames);
    }
    Inputs inputs = new Inputs(graph, needed, terms);
    Translator translator = new Translator(graph, needed, inputs, external, labels);
    translator.translate(nodes, outputs);
    if (inputs.ranges.isEmpty()) {
      throw Refusal.ofFile("the outputs do not depend on any input");
    }
    if (named.isEmpty()) {
      outputs = withoutLabels(outputs, translator);
    } else {
      translator.findLabels();
    }

    List<Term> parts = new ArrayList<>();
    List<ColumnRange> ranges = new ArrayList<>();
    int from = 0;
    for (String name : outputs) {
      Term part = translator.output(name).term;
      parts.add(part);
      ranges.add(new ColumnRange(name, from, part.width));
      from = Tensor.dimension((long) from + part.width);
    }
    return model(inputs, parts, ranges).withRanges(inputs.ranges, ranges);
  }

  private void requireOutputs(List<String> outputs) {
    if (outputs.isEmpty()) {
      throw Refusal.ofFile("the graph has no outputs");
    }
    Set<String> known = new LinkedHashSet<>(graph.outputs);
    for (String name : outputs) {
      if (name.isEmpty() || !known.contains(name)) {
        throw Refusal.ofFile("there is no output '" + name + "'; the outputs are " + known);
      }
    }
  }

  /** A classifier's label says nothing that its labelled scores do not. */
  private List<String> withoutLabels(List<String> outputs, Translator translator) {
    Set<Term> all = new HashSet<>();
    for (String name : outputs) {
      all.add(translator.output(name).term);
    }
    List<String> kept = new ArrayList<>();
    for (String name : outputs) {
      Tensor output = translator.output(name);
      boolean isLabel =
          all.contains(labels.scoresBehind(output.term))
              || (output.type == Type.STRING && Metadata.hasLabels(graph.metadata));
      if (!isLabel) {
        kept.add(name);
      }
    }
    return kept.isEmpty() ? outputs : kept;
  }

  private Model model(Inputs inputs, List<Term> parts, List<ColumnRange> ranges) {
    Term output = terms.join(parts);
    if (output.width > Terms.WIDEST) {
      throw Refusal.ofFile("the outputs are wider than the limit of " + Terms.WIDEST + " columns");
    }
    Target target = Target.NONE;
    Scores scores = new Scores(0, output.width, false);
    for (int i = parts.size() - 1; i >= 0; i--) {
      Term part = parts.get(i);
      if (labels.of(part).size() > 1) {
        boolean probabilities = graph.usesScikitOperators || part.is(Activation.SOFTMAX);
        target = new Target.Classes("label", labels.of(part));
        scores = new Scores(ranges.get(i).from(), part.width, probabilities);
      }
    }
    LayerNorms.rewrite(terms.neededFor(output), terms);
    Idioms.rewrite(terms.neededFor(output), terms.budget);
    Fusion.fuse(terms.neededFor(output), terms.budget);
    Heads.merge(terms.neededFor(output), terms);
    Network network = terms.network(inputs.row, output);
    Encoding encoding = features(inputs.ranges, network.inputs()).withTarget(target);
    Model model =
        target instanceof Target.Classes
            ? Model.of(network, encoding, scores)
            : Model.of(network, encoding);
    return Metadata.restore(graph.metadata, model, ranges);
  }

  /** A graph with one input for each column of a table has named those columns. */
  private static Encoding features(List<ColumnRange> inputs, int width) {
    if (inputs.size() != width || width == 1) {
      return Encoding.identity(width);
    }
    List<Feature> features = new ArrayList<>();
    for (ColumnRange input : inputs) {
      features.add(Feature.Numeric.unscaled(input.name()));
    }
    return Encoding.of(features, Target.NONE);
  }
}
