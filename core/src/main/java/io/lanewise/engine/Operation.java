package io.lanewise.engine;

/** A step bound to one thread's buffers. */
interface Operation {
  /** Computes the step's value for the first {@code rows} rows of the block. Allocates nothing. */
  void run(int rows);
}
