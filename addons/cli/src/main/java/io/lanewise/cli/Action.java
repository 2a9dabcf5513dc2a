package io.lanewise.cli;

import java.io.IOException;

/**
 * A command that declares its {@link Options} when made. It fails by throwing; see {@link
 * Failures}.
 */
interface Action {
  void run(Console console) throws IOException;
}
