package io.lanewise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kernels")
class BackendTest {
  @Test
  void theExpectedBackEndIsActive() {
    String expected = System.getProperty("lanewise.expect.backend", "");
    assumeTrue(!expected.isEmpty(), "lanewise.expect.backend is not set");
    assertEquals(Backend.valueOf(expected), Backend.active(), Backend.reason());
    Integer bits = Integer.getInteger("lanewise.expect.bits");
    if (bits != null) {
      assertEquals(bits, Backend.vectorBits());
    }
  }

  @Test
  void theReasonFitsTheChoice() {
    if (Backend.active() == Backend.VECTOR) {
      assertTrue(Backend.reason().contains(Backend.vectorBits() + "-bit"), Backend.reason());
      return;
    }
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
      assertTrue(Backend.reason().contains("--add-modules jdk.incubator.vector"), Backend.reason());
    }
    Network network = Network.builder(1).dense(1, Activation.RELU).build();
    assertThrows(IllegalStateException.class, () -> network.predictor(Backend.VECTOR));
  }

  @Test
  void onlyShortJobsLeaveTheActiveBackEnd() {
    assertEquals(Backend.SCALAR, Backend.forJob(1e6));
    assertEquals(Backend.active(), Backend.forJob(1e13));
  }
}
