package io.lanewise.onnx;

import io.lanewise.model.Model;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/**
 * Makes an ONNX file from a line of text, such as {@code x:N,4; h=Gemm x ~4,3; Relu h}.
 *
 * <p>Statements end at semicolons. {@code x:N,4} is an input, with an optional {@code :INT64};
 * {@code opset 13} sets the opset; {@code out a b} names the outputs, which otherwise are the last
 * result as floats. Any other is a node, whose result is also called {@code _}. Its words are
 * attributes ({@code axis=1}), names, {@code -} for an absent input, or constants: {@code 0.5}, the
 * integer {@code #2}, the integers {@code [1,2]}, floats and their shape {@code <1,2,3,4>2,2}, and
 * normal {@code ~4,3} or positive {@code +4,3} random floats of a shape.
 */
final class Sketch {
  final GraphWriter graph = new GraphWriter();

  /** What each name stands for, where that is not itself. */
  final Map<String, String> aliases = new HashMap<>();

  private final Random random = new Random(1);
  private int opset = 17;
  private boolean hasOutputs;

  static byte[] file(String text) {
    return new Sketch().finish(text);
  }

  static Model read(String text, String... outputs) throws IOException {
    return read(file(text), outputs);
  }

  static Model read(byte[] file, String... outputs) throws IOException {
    return Onnx.read(new ByteArrayInputStream(file), List.of(outputs));
  }

  static byte[] export(Model model) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Onnx.write(model, out);
    return out.toByteArray();
  }

  byte[] finish(String text) {
    for (String statement : text.split(";", 0)) {
      add(statement.strip().split(" +"));
    }
    if (!hasOutputs) {
      add("result=Cast", "_", "to=1");
      add("out", "result");
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      graph.model(Map.of("", opset, Schema.ML_DOMAIN, 1), List.of()).writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  private void add(String... words) {
    List<String> rest = List.of(words).subList(1, words.length);
    if (words[0].equals("opset")) {
      opset = Integer.parseInt(words[1]);
    } else if (words[0].contains(":")) {
      String[] parts = words[0].split(":", -1);
      Type type = parts.length > 2 ? Type.valueOf(parts[2]) : Type.FLOAT;
      graph.input(parts[0], type, integers(parts[1].replace("N", "-1")));
      aliases.put("_", parts[0]);
    } else if (words[0].equals("out")) {
      rest.forEach(name -> graph.output(name, Type.FLOAT));
      hasOutputs = true;
    } else {
      String[] head = words[0].split("=", -1);
      String results = head.length > 1 ? head[0] : graph.reserve("node");
      addNode(head[head.length - 1].replace("ml.", "ai.onnx.ml."), rest, results.split(",", -1));
    }
  }

  private void addNode(String operator, List<String> words, String... results) {
    Map<String, Object> attributes = new HashMap<>();
    List<String> inputs = new ArrayList<>();
    for (String word : words) {
      String[] pair = word.split("=", -1);
      if (pair.length > 1) {
        attributes.put(pair[0], attribute(pair[1]));
      } else {
        inputs.add(operand(word));
      }
    }
    graph.node(operator, attributes, inputs, List.of(results));
    aliases.put("_", results[0]);
  }

  private static Object attribute(String text) {
    if (text.startsWith("[")) {
      String items = text.substring(1, text.length() - 1);
      return Arrays.stream(items.split(",")).map(Sketch::attribute).toList();
    } else if (text.matches("-?\\d+")) {
      return Long.valueOf(text);
    }
    return text.matches("[-\\d].*|NaN") ? (Object) Float.valueOf(text) : text;
  }

  private String operand(String word) {
    String tail = word.substring(1);
    return switch (word.charAt(0)) {
      case '[' -> graph.integers(integers(tail.replace("]", "")));
      case '#' ->
          graph.initializer(
              GraphWriter.tensor(Type.INT64).integer(Schema.TENSOR_INT64S, Long.parseLong(tail)));
      case '<' -> {
        String[] parts = tail.split(">", -1);
        yield graph.floats(Tables.floats(parts[0]), integers(parts[1]));
      }
      case '~', '+' -> {
        long[] shape = integers(tail);
        int size = (int) Arrays.stream(shape).reduce(1, (a, b) -> a * b);
        float[] values = new float[Objects.checkIndex(size, 100_000)];
        for (int i = 0; i < values.length; i++) {
          values[i] =
              (float)
                  (word.charAt(0) == '~' ? random.nextGaussian() / 2 : 0.5 + random.nextDouble());
        }
        yield graph.floats(values, shape);
      }
      default ->
          word.equals("-")
              ? ""
              : word.matches("[-\\d].*|NaN|Infinity")
                  ? graph.scalar(Double.parseDouble(word))
                  : aliases.getOrDefault(word, word);
    };
  }

  private static long[] integers(String text) {
    return text.isEmpty()
        ? new long[0]
        : Arrays.stream(text.split(",")).mapToLong(Long::parseLong).toArray();
  }
}
