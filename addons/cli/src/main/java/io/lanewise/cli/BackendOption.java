package io.lanewise.cli;

import com.google.gson.JsonObject;
import io.lanewise.Backend;
import org.jspecify.annotations.Nullable;

/** The choice of a back end, and a truthful account of what then ran. */
final class BackendOption {
  private @Nullable Backend chosen;

  BackendOption(Options options) {
    options.value(
        "--backend",
        "vector|scalar",
        Backend.class,
        given -> chosen = given,
        "The kernels to use. Default: the fastest here, but plain loops for a job that ends"
            + " before the vector code would be compiled. Both give the same bits.");
  }

  /** Fails at once if the chosen back end cannot run. */
  void check() {
    if (chosen == Backend.VECTOR && Backend.active() != Backend.VECTOR) {
      throw new IllegalStateException("--backend vector is not available. " + Backend.reason());
    }
  }

  Backend forJob(double flops) {
    return chosen == null ? Backend.forJob(flops) : chosen;
  }

  private Backend named() {
    return chosen == null ? Backend.active() : chosen;
  }

  String describe(Backend used) {
    String text = Text.name(named());
    if (named() == Backend.VECTOR) {
      text += ", " + Backend.vectorBits() + " bits";
    }
    return used == named()
        ? text
        : text + "; this short run used the plain loops, which start sooner and give the same bits";
  }

  void addTo(JsonObject json, Backend used) {
    json.addProperty("backend", Text.name(named()));
    json.addProperty("kernels", Text.name(used));
  }
}
