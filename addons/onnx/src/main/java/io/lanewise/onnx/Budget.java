package io.lanewise.onnx;

/**
 * Bounds the memory and time of one reading. Arrays are declared here before they are made, so a
 * small file that asks for huge tensors is refused before it can exhaust the heap.
 */
final class Budget {
  /** What is counted for a small object with its name and its place in a list or map. */
  static final int OBJECT = 160;

  private static final long BASE_WORK = 256L << 20;
  private static final int WORK_PER_FILE_BYTE = 64;

  private final long heap = Runtime.getRuntime().maxMemory();
  private long held;
  private long workLeft = BASE_WORK;

  /** The longest file that protobuf can describe and this heap can turn into a network. */
  int longestFile() {
    return (int) Math.min(Streams.LONGEST, heap / 4);
  }

  /** Allows the work that a file of this size explains. */
  void allowFor(long fileBytes) {
    workLeft += WORK_PER_FILE_BYTE * Math.min(fileBytes, heap);
  }

  /** Declares bytes that stay until the reading ends. */
  void hold(long bytes) {
    borrow(bytes);
    held += bytes;
  }

  /** Declares bytes that are soon garbage. */
  void borrow(long bytes) {
    workLeft -= bytes;
    if (workLeft < 0) {
      throw Refusal.ofFile(
          "the graph is too large: it expands to more than 256 MiB plus 64 times its files' size");
    }
    if (held + bytes > heap / 3 * 2) {
      throw Refusal.ofFile(
          "the graph is too large for a heap of " + (heap >> 20) + " MiB; raise -Xmx");
    }
  }
}
