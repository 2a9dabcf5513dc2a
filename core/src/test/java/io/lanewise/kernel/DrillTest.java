package io.lanewise.kernel;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kernels")
class DrillTest {
  @Test
  void theMiniatureOfAnyLayerFitsItsBuffers() {
    Random random = new Random(3);
    int[] sizes = {1, 2, 7, 16, 23, 24, 25, 33, 47, 48, 63, 95, 160, 191, 335, 4097, 1 << 24};
    Drill drill = new Drill(Selection.kernels(Selection.VECTOR));
    for (int outputs : sizes) {
      int inputs = sizes[random.nextInt(sizes.length)];
      drill.oneRow(inputs, outputs, 0);
      drill.batches(inputs, outputs, 0, 8);
      drill.sparse(outputs);
      drill.across(inputs, outputs, 0);
      drill.weightGradient(outputs);
    }
    assertDoesNotThrow(drill::run);
  }
}
