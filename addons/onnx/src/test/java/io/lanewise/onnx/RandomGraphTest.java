package io.lanewise.onnx;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Branching graphs of every opset, in which the merging of steps meets shared values. */
class RandomGraphTest {
  private static final String[] UNARY = {
    "Relu",
    "Tanh",
    "Sigmoid",
    "Elu",
    "Selu",
    "LeakyRelu",
    "Softplus",
    "Softmax",
    "LogSoftmax",
    "Neg",
    "Identity"
  };

  private final List<Integer> widths = new ArrayList<>();
  private Random random;
  private int opset;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("lanewise.graphs", 144));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesWithOnnxRuntime(int seed) throws Exception {
    random = new Random(seed * 0x9e3779b97f4a7c15L);
    opset = 9 + seed % 18;
    widths.add(1 + random.nextInt(20));
    StringJoiner sketch = new StringJoiner("; ");
    sketch
        .add("opset " + opset)
        .add("v0:" + (seed % 4 == 0 ? 1 + seed % 3 : "N") + "," + widths.get(0));
    for (int left = 3 + random.nextInt(14); left > 0; left--) {
      int value = widths.size();
      int source = random.nextInt(4) > 0 ? value - 1 : random.nextInt(value);
      sketch.add(layer("v" + source, widths.get(source))).add("v" + value + "=Identity _");
    }
    int last = widths.size() - 1;
    Peer.assertAgrees(
        sketch + "; out v" + last + (seed % 2 == 0 ? "" : " v" + random.nextInt(1, last)));
  }

  /** Spells one layer that reads x, and notes its width. */
  private String layer(String x, int in) {
    int other = random.nextInt(widths.size());
    int any = 1 + random.nextInt(20);
    int from = random.nextInt(in);
    String mean = opset < 18 ? " axes=[1]" : " [1]";
    int out = in;
    String text =
        switch (random.nextInt(16)) {
          case 0, 1 -> {
            out = any;
            yield "Gemm $x ~$out,$in ~$out transB=1 alpha=0.5";
          }
          case 2, 3 -> {
            out = any;
            yield "MatMul $x ~$in,$out" + pick("", "; Add _ ~$out", "; Add ~1,$out _");
          }
          case 4, 5 -> pick(UNARY) + " $x";
          case 6, 7 ->
              pick("Add", "Sub", "Mul")
                  + pick(" $x ~$in", " ~$in $x", " $x 0.5", " $x 9.0; Div _ 9.0");
          case 8 -> "BatchNormalization $x ~$in ~$in ~$in +$in";
          case 9 -> "Sigmoid $x; Mul " + pick("$x _", "_ $x");
          case 10 ->
              "Div $x 1.4142135; Erf _; Add _ 1.0; "
                  + pick("Mul _ $x; Mul _ 0.5", "Mul 0.5 _; Mul $x _");
          case 11 ->
              "ReduceMean $x"
                  + mean
                  + "; $d=Sub $x _; Pow _ 2.0; ReduceMean _"
                  + mean
                  + "; Add _ 0.1; Sqrt _; "
                  + pick("Div $d _", "Reciprocal _; Mul _ $d");
          case 12 -> {
            out = in + widths.get(other);
            yield "Concat $x v" + other + " axis=1";
          }
          case 13 -> {
            out = in - from;
            yield opset < 10
                ? "Slice $x starts=[" + from + "] ends=[999] axes=[1]"
                : "Slice $x [" + from + "] [999] [1]";
          }
          case 14 -> {
            out = 2;
            yield "Gather $x [" + from + ",0] axis=1";
          }
          default ->
              "MatMul v"
                  + other
                  + " ~"
                  + widths.get(other)
                  + ",$in; "
                  + pick("Add", "Sub", "Max")
                  + " $x _";
        };
    widths.add(out);
    return text.replace("$x", x)
        .replace("$in", "" + in)
        .replace("$out", "" + out)
        .replace("$d", "d" + widths.size());
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
