package io.lanewise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.util.concurrent.locks.LockSupport;

/**
 * The command line, held after its first epoch until a signal's hook has saved and wants to say so.
 */
final class StalledRun extends OutputStream {
  public static void main(String[] args) {
    System.exit(Main.run(new Console(System.in, System.out, new StalledRun(), false), args));
  }

  @Override
  public void write(int value) {
    System.err.write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    System.err.write(bytes, offset, length);
    System.err.flush();
    while (new String(bytes, offset, length, UTF_8).startsWith("epoch 1/") && !hookWaits()) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  private static boolean hookWaits() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(t -> t.getName().equals("checkpoint") && t.getState() == Thread.State.BLOCKED);
  }
}
