package io.lanewise.cli;

import java.io.IOException;

/** A command whose options picocli has filled in. It fails by throwing; see {@link Failures}. */
interface Action {
  void run(Console console) throws IOException;
}
