package io.lanewise.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The three streams, in UTF-8: results go to standard output and all else to standard error. */
final class Console {
  private static final String ERASE_LINE = "\r\u001b[K";

  private final InputStream in;
  private final OutputStream out;
  private final PrintStream err;
  private final boolean terminal;
  private boolean statusShown;

  Console(InputStream in, OutputStream out, OutputStream err, boolean terminal) {
    this.in = in;
    this.out = out;
    this.err = new PrintStream(err, true, StandardCharsets.UTF_8);
    this.terminal = terminal;
  }

  InputStream in() {
    return in;
  }

  OutputStream out() {
    return out;
  }

  OutputStream err() {
    return err;
  }

  /** Whether standard error is a terminal. */
  boolean isTerminal() {
    return terminal;
  }

  /** Writes lines of the result. */
  void print(List<String> lines) throws IOException {
    StringBuilder text = new StringBuilder();
    for (String line : lines) {
      text.append(printable(line)).append('\n');
    }
    out.write(text.toString().getBytes(StandardCharsets.UTF_8));
    out.flush();
  }

  /** Writes a line to standard error, in place of any status. */
  synchronized void note(String line) {
    clearStatus();
    err.print(printable(line) + "\n");
  }

  void note(List<String> lines) {
    for (String line : lines) {
      note(line);
    }
  }

  /** Shows a line on the terminal until the next one replaces it. */
  synchronized void status(String line) {
    err.print(ERASE_LINE + line);
    statusShown = true;
  }

  synchronized void clearStatus() {
    if (statusShown) {
      err.print(ERASE_LINE);
      statusShown = false;
    }
  }

  /** Labels and names come from files, and must not be able to steer a terminal. */
  private static String printable(String line) {
    char[] characters = line.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      if (Character.isISOControl(characters[i])) {
        characters[i] = ' ';
      }
    }
    return new String(characters);
  }
}
