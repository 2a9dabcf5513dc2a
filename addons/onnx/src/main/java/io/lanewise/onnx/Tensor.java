package io.lanewise.onnx;

import java.util.Arrays;

/**
 * An ONNX tensor as one row of the batch sees it. {@link #shape} is its shape for a batch of one,
 * and {@link #term} gives those elements in row-major order. For a larger batch, the rows' tensors
 * are joined along {@link #batchAxis}. An operator that would mix them is refused.
 */
final class Tensor {
  /** The batch axis of a constant, and of every tensor in a graph that takes one row a call. */
  static final int NO_BATCH = -1;

  private static final int HIGHEST_RANK = 16;
  private static final int LARGEST = 1 << 30;

  final Type type;
  final int[] shape;
  final int batchAxis;
  final Term term;

  Tensor(Type type, int[] shape, int batchAxis, Term term) {
    if (size(shape) != term.width) {
      throw new Refusal(term.width + " values do not fit the shape " + Arrays.toString(shape));
    }
    this.type = type;
    this.shape = shape;
    this.batchAxis = batchAxis;
    this.term = term;
  }

  Tensor with(Term term) {
    return new Tensor(type, shape, batchAxis, term);
  }

  Tensor as(Type type) {
    return new Tensor(type, shape, batchAxis, term);
  }

  Tensor shaped(int[] shape, int batchAxis) {
    return new Tensor(type, shape, batchAxis, term);
  }

  int rank() {
    return shape.length;
  }

  int size() {
    return term.width;
  }

  boolean isConstant() {
    return term.isConstant() && batchAxis == NO_BATCH;
  }

  Values constant() {
    if (!isConstant()) {
      throw new Refusal("a shape, axis or mode that depends on the data is not supported");
    }
    return term.values();
  }

  /** Resolves an axis that may count from the end. */
  int axis(long axis) {
    return axis(axis, rank());
  }

  static int axis(long axis, int rank) {
    if (axis < -rank || axis >= rank) {
      throw new Refusal("axis " + axis + " does not exist in a tensor of rank " + rank);
    }
    return (int) (axis < 0 ? axis + rank : axis);
  }

  /** Marks the given axes of a tensor. */
  static boolean[] axes(long[] axes, int rank) {
    boolean[] marked = new boolean[rank];
    for (long axis : axes) {
      marked[axis(axis, rank)] = true;
    }
    return marked;
  }

  /** Marks the axes from one to the last. */
  boolean[] axesFrom(int first) {
    boolean[] marked = new boolean[rank()];
    Arrays.fill(marked, Math.min(first, rank()), rank(), true);
    return marked;
  }

  /** The product of the dimensions in a range of axes. */
  int size(int from, int to) {
    return size(Arrays.copyOfRange(shape, from, to));
  }

  static int size(int[] shape) {
    if (shape.length > HIGHEST_RANK) {
      throw new Refusal("rank " + shape.length + " is above the limit of " + HIGHEST_RANK);
    }
    // Empty tensors are bounded too, so that no product of some of their dimensions overflows.
    int bound = 1;
    int size = 1;
    for (int dimension : shape) {
      bound = dimension((long) bound * Math.max(1, dimension));
      size *= dimension;
    }
    return size;
  }

  static int dimension(long size) {
    if (size < 0 || size > LARGEST) {
      throw new Refusal("a size of " + size + " is negative or above the limit of " + LARGEST);
    }
    return (int) size;
  }

  static int[] dimensions(long[] sizes) {
    int[] dimensions = new int[sizes.length];
    for (int i = 0; i < sizes.length; i++) {
      dimensions[i] = dimension(sizes[i]);
    }
    return dimensions;
  }

  /** The shape as people write it, with N for the batch size. */
  @Override
  public String toString() {
    String[] sizes = new String[rank()];
    for (int i = 0; i < rank(); i++) {
      sizes[i] = i != batchAxis ? Integer.toString(shape[i]) : shape[i] == 1 ? "N" : shape[i] + "N";
    }
    return Arrays.toString(sizes);
  }
}
