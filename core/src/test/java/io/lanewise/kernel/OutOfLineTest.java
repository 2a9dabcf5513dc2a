package io.lanewise.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whether C2 inlines a short kernel too deeply is a matter of chance, so this checks the cause. */
class OutOfLineTest {
  private static final int LONGEST_INLINED = 325;
  private static final Pattern OFFSET = Pattern.compile("(?m)^ +(\\d+): [a-z]");

  @Test
  void everyMethodThatLoadsAVectorIsTooLongToInline() throws Exception {
    StringWriter listing = new StringWriter();
    try (Stream<Path> files =
        Files.list(Path.of(Kernels.class.getResource("Kernels.class").toURI()).getParent())) {
      String[] arguments =
          Stream.concat(Stream.of("-p", "-c"), files.map(Path::toString)).toArray(String[]::new);
      PrintWriter out = new PrintWriter(listing, true);
      assertEquals(0, ToolProvider.findFirst("javap").orElseThrow().run(out, out, arguments));
    }
    List<String> kernels =
        Pattern.compile("\\R\\R|(?m)^}")
            .splitAsStream(listing.toString().replace("\r", ""))
            .filter(method ->
                method.contains("FloatVector.fromArray")
                    || method.contains("FloatVector.broadcast"))
            .toList();
    assertTrue(kernels.size() > 50, kernels.size() + " kernels were found");
    for (String method : kernels) {
      int last =
          OFFSET
              .matcher(method)
              .results()
              .mapToInt(at -> Integer.parseInt(at.group(1)))
              .max()
              .orElseThrow();
      assertTrue(
          last > LONGEST_INLINED,
          method.strip().lines().findFirst().orElseThrow() + " needs Species.outOfLine");
    }
  }
}
