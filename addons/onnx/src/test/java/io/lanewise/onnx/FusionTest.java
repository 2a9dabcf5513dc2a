package io.lanewise.onnx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Network;
import io.lanewise.spi.Step;
import io.lanewise.train.Dataset;
import io.lanewise.train.Loss;
import io.lanewise.train.Optimizer;
import io.lanewise.train.Trainer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FusionTest {
  @ParameterizedTest
  @ValueSource(strings = {"opset11", "batch3", "dynamo"})
  void eachExportersResidualBlocksBecomeTheSameFewSteps(String exporter) throws IOException {
    assertEquals(
        "silu Normalize gelu identity ADD Normalize gelu-tanh identity ADD identity",
        steps(RealModelsTest.fixture("torch_residual_" + exporter).network()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x:N,3; MatMul x ~3,2; Add _ <500,900>2; Relu _           | relu
          x:N,3; Sub x ~3; Div _ +3; Gemm _ ~3,4; a,b=Split _ axis=1; Tanh a | tanh
          x:N,3; Gemm x ~3,2; Clip _ 0.0 6.0                       | relu MIN
          x:N,3; Sub x 1000.0; Div _ +3; Gemm _ ~3,2               | SUBTRACT identity
          x:N,3; a=Gemm x ~3,2; b=Gemm x ~3,1; Concat a b axis=1   | identity Columns Columns Columns
          x:N,3; a=Gemm x ~3,1; Gemm x ~3,1; Tanh _; Add a _       | identity Columns Columns Activate ADD
          x:N,3; h=Gemm x ~3,3; Relu h; Add h _                    | identity Activate ADD
          """)
  void mergesWhatItSafelyCan(String sketch, String steps) throws IOException {
    assertEquals(steps, steps(Sketch.read(sketch).network()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Mul m f; Sub ~5 _", "Neg m; Mul _ f; Add _ ~5"})
  void kerasLayerNormalisationIsOneStep(String shift) throws IOException {
    String sketch =
        "x:N,5; m=ReduceMean x axes=[1]; Sub x m; Mul _ _; ReduceMean _ axes=[1]; Add _ 0.1;"
            + " Sqrt _; Reciprocal _; f=Mul _ ~5; a=Mul x f; "
            + shift
            + "; Add a _; Gemm _ ~5,2";
    assertEquals("Normalize identity", steps(Sketch.read(sketch).network()));
  }

  /** The columns have a mean of 100,000 and a spread of 1. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Sub x 100000.0; Div _ +4; Gemm _ ~4,3 ~3",
        "Mul x 0.7; Add _ -70000.0; Gemm _ ~4,3 ~3",
        "Mul x 0.0000152587890625; Sub _ 1.52587890625; Gemm _ ~4,3 alpha=65536.0",
        "BatchNormalization x <1,1,1,1>4 <0,0,0,0>4 <1e5,1e5,1e5,1e5>4 <1,1,1,1>4 epsilon=0.0; Gemm _ ~4,3",
        "Gemm x <1,0,0,0>4,1; Sub _ 100000.0; Mul _ 0.7"
      })
  void aLargeMeanKeepsItsAccuracy(String layers) throws Exception {
    float[] x = Tables.normal(40, 4);
    for (int i = 0; i < x.length; i++) {
      x[i] += 100_000;
    }
    Peer.assertAgrees("x:N,4; " + layers, x);
  }

  @Test
  void aDoubleMeanKeepsTheDigitsThatAFloatLacks() throws IOException {
    Sketch sketch = new Sketch();
    byte[] mean =
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putDouble(1e7 + 0.3).array();
    MessageWriter tensor = GraphWriter.tensor(Type.DOUBLE).bytes(Schema.TENSOR_RAW, mean);
    sketch.aliases.put("mean", sketch.graph.initializer(tensor));
    Network network = Sketch.read(sketch.finish("x:N,1:DOUBLE; Sub x mean")).network();
    assertEquals(0.7, network.predict(new float[] {1e7f + 1})[0], 1e-6);
  }

  @Test
  void anImportedChainCanBeTrainedFurther() throws IOException {
    Network network = RealModelsTest.fixture("torch_batch_norm_opset11").network();
    assertEquals("leaky-relu(0.1) elu softmax", steps(network));
    float[] x = Tables.normal(5, 5);
    Trainer trainer =
        Trainer.builder(network).loss(Loss.CROSS_ENTROPY).optimizer(Optimizer.adam(0.01f)).build();
    trainer.fit(Dataset.of(x, new float[] {0, 1, 0}, 1), 100);
    assertTrue(network.predict(x)[1] < 0.6 && trainer.network().predict(x)[1] > 0.9);
  }

  private static String steps(Network network) {
    return network.steps().stream().map(FusionTest::name).collect(Collectors.joining(" "));
  }

  private static String name(Step step) {
    if (step instanceof Step.Dense dense) {
      return dense.activation().toString();
    }
    return step instanceof Step.Apply apply
        ? apply.formula().name()
        : step.getClass().getSimpleName();
  }
}
