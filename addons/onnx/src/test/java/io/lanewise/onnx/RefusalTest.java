package io.lanewise.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Network;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Softmax x axis=0",
        "opset 11; Softmax x axis=0",
        "ReduceMean x",
        "ReduceSum x [0]",
        "ArgMax x",
        "LayerNormalization x ~1 axis=0",
        "Concat x x axis=0",
        "a,b=Split x",
        "Gather x #0",
        "Slice x [0] [1]",
        "Slice x [1] [9223372036854775807]",
        "Gemm x x transB=1",
        "Gemm x x transA=1",
        "MatMul ~2,5 x",
        "Add x ~3,4",
        "t=Transpose x; Add x t",
        "Transpose x; Reshape _ [-1,4]",
        "Reshape x [-1,8]",
        "Reshape x [2,-1]",
        "Reshape x [1,-1]; Softmax _",
        "Flatten x axis=0; ReduceMax _ axes=[1]",
        "ReduceSum x [1] keepdims=0; Div x _",
        "Shape x end=1; Cast _ to=1; Div x _"
      })
  void operationsAcrossRowsAreRefused(String nodes) {
    assertRefused(() -> Sketch.read("x:N,4; " + nodes), "across the rows");
    assertThrows(IOException.class, () -> Sketch.read("x:3,4; " + nodes));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          x:N,4; a=Relu b; b=Relu a                    | cycle through node 'b'
          x:N,4; Relu y                                | 'y', which nothing defines
          x:N,4; a=Relu x; a=Tanh x                    | defines 'a' twice
          x:N,N; Relu x                                | input ('x'): it leaves axis 1 open
          x:N,3,N,N; c=Conv x ~1                       | Conv ('c')
          x:N,1:STRING; Identity x                     | input ('x'): it holds strings
          opset 5; x:N,4; Relu x                       | opset 5 is not supported
          opset 99; x:N,4; Relu x                      | opset 99 is not supported
          x:N,4; com.example.Relu x                    | com.example.Relu
          x:N,4; Relu x alpha=0.1                      | attribute 'alpha' is not supported
          x:N,4; Clip x min=0.0                        | attribute 'min' is not supported in opset 17
          x:N,4; LeakyRelu x alpha=1                   | 'alpha' is not of type FLOAT
          x:N,4; ReduceSum x [1] keepdims=2            | 'keepdims' is 2; it must be 0 or 1
          x:N,4; Gemm x ~3,2                           | rows of 4 by columns of 3
          x:N,1; Gemm x <NaN>1,1                       | non-finite weight, NaN
          x:N,1; Gemm x <1>1,1 Infinity                | non-finite weight, Infinity
          x:N,4; Add x ~3                              | do not broadcast
          x:N,4; Gather x #4 axis=1                    | index 4 is outside axis 1 of [N, 4]
          x:N,2; y:N,2:INT64; Reshape x y              | depends on the data
          x:N,4; Cast x to=2                           | FLOAT to UINT8
          x:N,1:INT64; Sub x #16777217                 | too large for a float
          x:N,4; Dropout x 0.5 #1                      | training mode
          opset 6; x:N,4; Dropout x                    | training mode
          x:N,4; BatchNormalization x ~4 ~4 ~4 +4 training_mode=1 | training mode
          x:N,4; y,mask=Dropout x; out mask            | only its first output
          x:N,4; s=Shape x; out s                      | depends on the number of rows
          x:N,4; c=Constant value_float=1.0            | do not depend on any input
          """)
  void theMessageNamesTheCause(String sketch, String words) {
    assertRefused(() -> Sketch.read(sketch), words);
  }

  @Test
  void everyUnsupportedNodeIsNamed() {
    assertRefused(
        () ->
            Sketch.read(
                "x:N,4; a=Softmax x axis=0; Gemm a ~4,4; b=ReduceMean _ axes=[0]; c=Conv b ~1;"
                    + " Relu c; d=Conv _ ~1; e=Loop d; f=QuantizeLinear e 1.0"),
        "Softmax ('a')",
        "ReduceMean ('b')",
        "Conv ('c', 'd')",
        "Loop ('e')",
        "QuantizeLinear ('f')");
  }

  @Test
  void anUnknownOutputListsTheKnownOnes() {
    assertRefused(() -> Sketch.read("x:N,1; y=Relu x; out y", "z"), "'z'", "[y]");
  }

  @Test
  void anIndexThatIsNoEntryIsAnErrorAtScoring() throws IOException {
    Network network =
        Sketch.read("x:N:INT64; Sub x #16777210; Gather <1,2,3,4,5,6,7,8>8 _").network();
    assertArrayEquals(new float[] {6}, network.predict(new float[] {16_777_215}));
    for (float id : new float[] {16_777_217, 3, 16_777_201}) {
      assertThrows(IllegalArgumentException.class, () -> network.predict(new float[] {id}));
    }
  }

  @Test
  void everyTruncationIsRefused() throws IOException {
    byte[] real = Files.readAllBytes(Tables.FIXTURES.resolve("torch_batch_norm_opset11.onnx"));
    for (byte[] file : List.of(real, Sketch.export(RealModelsTest.fixture("sklearn_binary")))) {
      for (int length = 0; length < file.length; length++) {
        byte[] cut = Arrays.copyOf(file, length);
        assertRefused(() -> Sketch.read(cut), "truncated");
      }
    }
  }

  @Test
  void aVeryDeepGraphNeedsNoDeepStack() throws IOException {
    Network network = Sketch.read("x:N,1" + "; Add _ 1.0".repeat(10_000)).network();
    assertArrayEquals(new float[] {10_000}, network.predict(new float[1]));
  }

  @Test
  void oversizedFilesAreRefusedUnderASmallHeap() throws Exception {
    Sketch claim = new Sketch();
    MessageWriter empty = GraphWriter.tensor(Type.FLOAT, 30_000, 30_000);
    claim.aliases.put("w", claim.graph.initializer(empty.bytes(Schema.TENSOR_RAW, new byte[4])));
    List<byte[]> files =
        List.of(
            claim.finish("x:N,30000; MatMul x w"),
            Sketch.file("x:N,1; ConstantOfShape [1000000000]; Add x _"),
            Sketch.file("x:N,1; Expand x [1,65536,65536]"),
            Sketch.file("x:N,1000000000; Relu x"),
            Sketch.file("x:N,1" + "; Concat _ _ axis=1".repeat(40)),
            Sketch.file("x:N,1; Identity ~1" + "; Concat _ _ axis=0".repeat(40) + "; Add x _"),
            Sketch.file("x:N,1000,1000; MatMul x x"),
            Sketch.file("x:N,500000" + "; Add _ 2.0".repeat(500)));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx48m", "-cp", System.getProperty("java.class.path")));
    command.add(ReadEach.class.getName());
    for (byte[] file : files) {
      command.add(Files.write(folder.resolve(command.size() + ".onnx"), file).toString());
    }
    try (RandomAccessFile sparse =
        new RandomAccessFile(folder.resolve("long.onnx").toFile(), "rw")) {
      sparse.setLength(100 << 20);
    }
    command.add(folder.resolve("long.onnx").toString());
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(files.size() + 1, output.lines().filter("refused"::equals).count(), output);
  }

  static final class ReadEach {
    public static void main(String[] files) {
      for (String file : files) {
        try {
          System.out.println(Onnx.read(Path.of(file)).network());
        } catch (IOException e) {
          System.out.println("refused");
        }
      }
    }
  }

  static void assertRefused(Executable reading, String... words) {
    String message = assertThrows(IOException.class, reading).getMessage();
    for (String word : words) {
      assertTrue(message.contains(word), message);
    }
  }
}
