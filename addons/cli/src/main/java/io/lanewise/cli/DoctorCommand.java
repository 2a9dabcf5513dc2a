package io.lanewise.cli;

import io.lanewise.Backend;
import io.lanewise.cli.Text.Fact;
import java.io.IOException;
import java.util.List;

final class DoctorCommand implements Action {

  DoctorCommand(Options options) {
    options.describe("Names the back end in use, and the JVM flag to change if it is not vector.");
  }

  @Override
  public void run(Console console) throws IOException {
    Runtime runtime = Runtime.getRuntime();
    int bits = Backend.vectorBits();
    List<Fact> facts =
        List.of(
            new Fact("lanewise", Main.version()),
            new Fact("Java", Runtime.version() + ", " + System.getProperty("java.vm.name")),
            new Fact(
                "processor",
                System.getProperty("os.arch")
                    + ", "
                    + Text.count(runtime.availableProcessors(), "core")),
            new Fact("memory", "up to " + Text.count(runtime.maxMemory() >> 20) + " MiB"),
            new Fact("back end", Text.name(Backend.active())),
            new Fact("vector width", bits == 0 ? "none" : bits + " bits"),
            new Fact("FMA", Backend.hasFma() ? "yes" : "no"),
            new Fact("why", Backend.reason()));
    console.print(Text.lines(facts));
  }
}
