package io.lanewise.kernel;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses between the back ends, once, and keeps the reason. */
public final class Selection {
  private static final @Nullable HotSpotDiagnosticMXBean HOTSPOT = hotSpot();

  /** Whether {@link Math#fma} is one instruction. Every 64-bit Arm processor has it. */
  public static final boolean FMA =
      HOTSPOT == null ? "aarch64".equals(System.getProperty("os.arch")) : isSet("UseFMA", "true");

  private static final @Nullable String OBSTACLE = obstacle();

  /** Whether the vector back end is fast on this JVM. */
  public static final boolean VECTOR = OBSTACLE == null;

  static {
    if (!VECTOR) {
      System.getLogger("io.lanewise").log(System.Logger.Level.WARNING, reason());
    }
  }

  private Selection() {}

  /** Kernels for one thread. */
  public static Kernels kernels(boolean vector) {
    if (vector && !VECTOR) {
      throw new IllegalStateException("the vector back end is not available: " + OBSTACLE);
    }
    return vector ? VectorKernels.create() : new ScalarKernels();
  }

  /** The width of the vectors in use, or 0. */
  public static int vectorBits() {
    return VECTOR ? Species.LANES * Float.SIZE : 0;
  }

  /** The choice and its cause, as a sentence. */
  public static String reason() {
    return VECTOR
        ? "Lanewise uses " + vectorBits() + "-bit vectors with FMA"
        : "Lanewise uses its scalar back end: " + OBSTACLE;
  }

  private static @Nullable String obstacle() {
    if (HOTSPOT == null || isSet("UseJVMCICompiler", "true")) {
      return "only HotSpot's C2 compiler is known to compile the Vector API well; use OpenJDK";
    }
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
      return "the Vector API is not enabled; add the JVM flag --add-modules jdk.incubator.vector";
    }
    if (!hasC2()) {
      return "the C2 compiler is off; remove -Xint, -XX:TieredStopAtLevel or -XX:CompilationMode";
    }
    if (!FMA) {
      return "the processor has no fused multiply-add, or -XX:-UseFMA or -XX:UseAVX turned it off";
    }
    String arch = System.getProperty("os.arch", "");
    if (!Set.of("amd64", "x86_64", "aarch64", "ppc64le", "riscv64").contains(arch)) {
      return "C2 does not compile the Vector API for " + arch;
    }
    if (Species.LANES < 4) {
      return "the JVM offers no vectors of 128 bits or more; check -XX:MaxVectorSize";
    }
    return null;
  }

  private static boolean hasC2() {
    return isSet("UseCompiler", "true")
        && !isSet("CompilationMode", "quick-only")
        && (isSet("TieredStopAtLevel", "4") || isSet("TieredCompilation", "false"));
  }

  private static boolean isSet(String flag, String value) {
    try {
      return HOTSPOT != null && HOTSPOT.getVMOption(flag).getValue().equals(value);
    } catch (IllegalArgumentException unknownFlag) {
      return false;
    }
  }

  private static @Nullable HotSpotDiagnosticMXBean hotSpot() {
    try {
      return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    } catch (IllegalArgumentException | LinkageError otherJvm) {
      return null;
    }
  }
}
