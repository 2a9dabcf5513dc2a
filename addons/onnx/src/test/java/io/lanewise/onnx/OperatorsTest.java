package io.lanewise.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class OperatorsTest {
  static List<String> sketches() throws IOException {
    Path file = Tables.HOME.resolve("addons/onnx/src/test/resources/operators.txt");
    return Files.readAllLines(file).stream().filter(line -> !line.startsWith("#")).toList();
  }

  @ParameterizedTest
  @MethodSource("sketches")
  void agreesWithOnnxRuntime(String sketch) throws Exception {
    Peer.assertAgrees(sketch);
  }

  /**
   * ONNX Runtime no longer runs opset 6, nor a fixed batch on more rows; it runs the equivalent.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          opset 6; x:N,3,3; Add x ~3 broadcast=1 axis=1 | x:N,3,3; Add x ~3,1
          opset 6; x:N,3,3; Mul x ~3 broadcast=1        | x:N,3,3; Mul x ~3
          opset 6; x:N,3,3; PRelu x ~3                  | x:N,3,3; PRelu x ~3,1
          opset 6; x:N,3; Gemm x ~2,3 ~2 broadcast=1 transB=1 | x:N,3; Gemm x ~2,3 ~2 transB=1
          opset 6; x:N,3; Dropout x is_test=1; BatchNormalization _ ~3 ~3 ~3 +3 is_test=1 | x:N,3; BatchNormalization x ~3 ~3 ~3 +3
          x:N,2,2; Reshape x [1,4]; Gemm _ ~4,3         | x:N,4; Gemm x ~4,3
          x:N,2,2; Reshape x [1,-1]; Sub _ ~4; Gemm _ ~4,3 | x:N,4; Sub x ~4; Gemm _ ~4,3
          x:N,2,2; Reshape x [32,4]; Softmax _          | x:N,4; Softmax x
          x:1,4; Reshape x [4]; Softmax _ axis=0        | x:N,4; Softmax x
          x:4; MatMul x ~4,3                            | x:N,4; MatMul x ~4,3
          x:N,3; Mul x 2.0; Reshape _ [1,-1]            | x:N,3; Mul x 2.0
          """)
  void sevenRowsAgreeWithTheEquivalent(String sketch, String equivalent) throws Exception {
    var network = Sketch.read(sketch).network();
    float[] x = Tables.normal(7 * network.inputs(), 3);
    Tables.assertComputes(Peer.run(Sketch.file(equivalent), x, 7).numbers(), network, x, sketch);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x:N,2; Gemm x <1,2,3,4>2,2                           | 1,2   | 7,10
          x:N,2; Gemm x <1,2,3,4>2,2 transB=1                  | 1,2   | 5,11
          x:N,1; a=Gemm x <2>1,1; b=Gemm x <3>1,1; out a b     | 1     | 2,3
          x:N,2; Clip x 0.0 1.0                                | nan,2 | nan,1
          x:N,2; ArgMax x axis=1                               | 1,nan,1,2 | nan,1
          x:N,2; Gather x [0] axis=1; Gemm _ <2>1,1            | 1,nan | 2
          x:N,1; c=Constant value_float=3.0; out c x           | 1,2   | 3,1,3,2
          """)
  void givesKnownValues(String sketch, String x, String expected) throws IOException {
    float[] y = Sketch.read(sketch).network().predict(Tables.floats(x));
    assertArrayEquals(Tables.floats(expected), y);
  }

  @Test
  void weightsOfEveryPrecisionAreRead() throws IOException {
    float[] expected = {1.5f, -0x1p-24f};
    ByteBuffer halves = ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN);
    halves.putShort((short) 0x3e00).putShort((short) 0x8001);
    ByteBuffer doubles = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
    doubles.putDouble(1.5).putDouble(-0x1p-24);
    int listed = Schema.TENSOR_INT32S;
    for (MessageWriter weights :
        List.of(
            matrix(Type.FLOAT16).bytes(Schema.TENSOR_RAW, halves.array()),
            matrix(Type.FLOAT16).integer(listed, 0x3e00).integer(listed, 0x8001),
            matrix(Type.BFLOAT16).integer(listed, 0x3fc0).integer(listed, 0xb380),
            matrix(Type.DOUBLE).bytes(Schema.TENSOR_RAW, doubles.array()),
            matrix(Type.DOUBLE).bytes(Schema.TENSOR_DOUBLES, doubles.array()))) {
      Sketch sketch = new Sketch();
      sketch.aliases.put("w", sketch.graph.initializer(weights));
      var network = Sketch.read(sketch.finish("x:N,1; MatMul x w")).network();
      assertArrayEquals(expected, network.predict(new float[] {1}));
    }
  }

  private static MessageWriter matrix(Type type) {
    return GraphWriter.tensor(type, 1, 2);
  }
}
