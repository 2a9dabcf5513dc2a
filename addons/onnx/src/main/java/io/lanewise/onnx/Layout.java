package io.lanewise.onnx;

import static io.lanewise.onnx.Tensor.NO_BATCH;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Moves a tensor's elements without changing them, and keeps track of its batch axis. */
final class Layout {
  final Terms terms;

  /** The batch size that the graph's inputs declare if it is above 1; otherwise 1. */
  final int batch;

  Layout(Terms terms, int batch) {
    this.terms = terms;
    this.batch = batch;
  }

  Tensor constant(Type type, Values values, int... shape) {
    return new Tensor(type, shape, NO_BATCH, terms.constant(values));
  }

  Tensor scalar(double value) {
    return constant(Type.FLOAT, Values.of(new double[] {value}));
  }

  Tensor vector(float[] values) {
    return constant(Type.FLOAT, Values.of(values), values.length);
  }

  Tensor vector(long[] integers) {
    double[] values = terms.doubles(integers.length);
    for (int i = 0; i < values.length; i++) {
      values[i] = (double) integers[i];
    }
    return constant(Type.INT64, Values.of(values), values.length);
  }

  /** Inserts axes of size 1 at the marked places of the result. */
  Tensor unsqueeze(Tensor x, boolean[] inserted) {
    int[] shape = new int[inserted.length];
    int batchAxis = NO_BATCH;
    for (int to = 0, from = 0; to < shape.length; to++) {
      if (!inserted[to] && from == x.rank()) {
        throw new Refusal("an axis is named twice");
      }
      batchAxis = !inserted[to] && from == x.batchAxis ? to : batchAxis;
      shape[to] = inserted[to] ? 1 : x.shape[from++];
    }
    return x.shaped(shape, batchAxis);
  }

  Tensor unsqueeze(Tensor x, int axis) {
    return unsqueeze(x, Tensor.axes(new long[] {axis}, x.rank() + 1));
  }

  /** Appends axes of size 1 up to the given rank. */
  Tensor padRight(Tensor x, int rank) {
    return x.rank() < rank ? padRight(unsqueeze(x, -1), rank) : x;
  }

  private Tensor padLeft(Tensor x, int rank) {
    return x.rank() < rank ? padLeft(unsqueeze(x, 0), rank) : x;
  }

  /** Removes the marked axes. To remove the batch axis is to say that the batch is one row. */
  Tensor squeeze(Tensor x, boolean[] removed) {
    int[] shape = new int[x.rank()];
    int rank = 0;
    int batchAxis = NO_BATCH;
    for (int from = 0; from < shape.length; from++) {
      if (!removed[from]) {
        batchAxis = from == x.batchAxis ? rank : batchAxis;
        shape[rank++] = x.shape[from];
      } else if (x.shape[from] != 1 || (from == x.batchAxis && batch > 1)) {
        throw new Refusal("axis " + from + " of " + x + " cannot be removed");
      }
    }
    return x.shaped(Arrays.copyOf(shape, rank), batchAxis);
  }

  Tensor squeeze(Tensor x, int axis) {
    return squeeze(x, Tensor.axes(new long[] {axis}, x.rank()));
  }

  /** Axis i of the result is axis order[i] of x. */
  Tensor transpose(Tensor x, int[] order) {
    if (x.rank() == 2 && order[0] == 1 && x.size() > 0 && isWeights(x)) {
      terms.budget.hold(x.constant().bytes());
      return constant(x.type, x.constant().transposed(x.shape[0]), x.shape[1], x.shape[0]);
    }
    int[] shape = new int[order.length];
    int[] strides = new int[order.length];
    int batchAxis = NO_BATCH;
    for (int i = 0; i < order.length; i++) {
      shape[i] = x.shape[order[i]];
      strides[i] = x.size(order[i] + 1, x.rank());
      batchAxis = order[i] == x.batchAxis ? i : batchAxis;
    }
    return strided(x, shape, strides, batchAxis);
  }

  private static boolean isWeights(Tensor x) {
    return x.isConstant() && x.constant().bytesEach() == Float.BYTES;
  }

  /** Swaps the last two axes. */
  Tensor transpose(Tensor x) {
    return moveLast(x, Tensor.axes(new long[] {-2}, x.rank()));
  }

  Tensor moveLast(Tensor x, boolean[] moved) {
    int[] order = new int[x.rank()];
    int next = 0;
    for (boolean last : new boolean[] {false, true}) {
      for (int axis = 0; axis < order.length; axis++) {
        if (moved[axis] == last) {
          order[next++] = axis;
        }
      }
    }
    return transpose(x, order);
  }

  private Tensor strided(Tensor x, int[] shape, int[] strides, int batchAxis) {
    int[] columns = terms.indices(Tensor.size(shape));
    int filled = Math.min(1, columns.length);
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      for (int i = filled; i < filled * shape[axis]; i++) {
        columns[i] = columns[i - filled] + strides[axis];
      }
      filled *= shape[axis];
    }
    return new Tensor(x.type, shape, batchAxis, terms.columns(List.of(x.term), columns));
  }

  /** Keeps the given positions along an axis. */
  Tensor take(Tensor x, int axis, int[] positions) {
    if (axis == x.batchAxis) {
      throw Refusal.acrossRows();
    }
    int[] shape = x.shape.clone();
    shape[axis] = positions.length;
    int inner = x.size(axis + 1, x.rank());
    int[] columns = terms.indices(Tensor.size(shape));
    for (int i = 0; i < columns.length; i++) {
      int run = i / inner;
      int position = run / positions.length * x.shape[axis] + positions[run % positions.length];
      columns[i] = position * inner + i % inner;
    }
    return new Tensor(x.type, shape, x.batchAxis, terms.columns(List.of(x.term), columns));
  }

  Tensor slice(Tensor x, int axis, long start, long step, int count) {
    int[] positions = terms.indices(count);
    for (int i = 0; i < count; i++) {
      positions[i] = (int) (start + i * step);
    }
    return take(x, axis, positions);
  }

  Tensor concat(List<Tensor> parts, int axis) {
    Tensor first = parts.get(0);
    if (parts.size() == 1) {
      return first;
    }
    int batchAxis = batchAxisOf(parts);
    if (axis == batchAxis) {
      throw Refusal.acrossRows();
    }
    List<Tensor> fitted = new ArrayList<>();
    List<Term> sources = new ArrayList<>();
    int[] shape = first.shape;
    int length = 0;
    for (Tensor given : parts) {
      Tensor part = given.rank() == first.rank() ? fitBatch(given, batchAxis) : given;
      shape = fitted.isEmpty() ? part.shape.clone() : shape;
      shape[axis] = axis < part.rank() ? part.shape[axis] : 0;
      if (!Arrays.equals(shape, part.shape)) {
        throw new Refusal("shapes " + first + " and " + given + " cannot be joined");
      }
      length = Tensor.dimension((long) length + shape[axis]);
      fitted.add(part);
      sources.add(part.term);
    }
    shape[axis] = length;
    int[] columns = terms.indices(Tensor.size(shape));
    int inner = fitted.get(0).size(axis + 1, shape.length);
    int from = 0;
    int to = 0;
    for (Tensor part : fitted) {
      int run = part.shape[axis] * inner;
      for (int i = 0; i < part.size(); i++) {
        columns[i / run * length * inner + to + i % run] = from++;
      }
      to += run;
    }
    return new Tensor(first.type, shape, batchAxis, terms.columns(sources, columns));
  }

  /** Gives the tensors one shape, by NumPy's rules. */
  List<Tensor> broadcast(List<Tensor> tensors) {
    int rank = 0;
    for (Tensor x : tensors) {
      rank = Math.max(rank, x.rank());
    }
    List<Tensor> padded = new ArrayList<>();
    for (Tensor x : tensors) {
      padded.add(padLeft(x, rank));
    }
    int batchAxis = batchAxisOf(padded);
    int[] shape = new int[rank];
    Arrays.fill(shape, 1);
    for (int i = 0; i < padded.size(); i++) {
      Tensor x = fitBatch(padded.get(i), batchAxis);
      padded.set(i, x);
      for (int axis = 0; axis < rank; axis++) {
        if (shape[axis] == 1) {
          shape[axis] = x.shape[axis];
        } else if (x.shape[axis] != 1 && x.shape[axis] != shape[axis]) {
          throw axis == batchAxis
              ? Refusal.acrossRows()
              : new Refusal("shapes " + tensors + " do not broadcast");
        }
      }
    }
    List<Tensor> expanded = new ArrayList<>();
    for (Tensor x : padded) {
      if (x.batchAxis != NO_BATCH && x.shape[batchAxis] != shape[batchAxis]) {
        throw Refusal.acrossRows();
      }
      expanded.add(expand(x, shape, batchAxis));
    }
    return expanded;
  }

  private Tensor expand(Tensor x, int[] shape, int batchAxis) {
    if (Arrays.equals(x.shape, shape)) {
      return x.shaped(shape, batchAxis);
    }
    int[] strides = new int[shape.length];
    for (int axis = 0; axis < shape.length; axis++) {
      strides[axis] = x.shape[axis] == 1 ? 0 : x.size(axis + 1, shape.length);
    }
    return strided(x, shape, strides, batchAxis);
  }

  private static int batchAxisOf(List<Tensor> tensors) {
    int batchAxis = NO_BATCH;
    for (Tensor x : tensors) {
      if (x.batchAxis != NO_BATCH && batchAxis != NO_BATCH && x.batchAxis != batchAxis) {
        throw Refusal.acrossRows();
      }
      batchAxis = Math.max(batchAxis, x.batchAxis);
    }
    return batchAxis;
  }

  /** Cuts to one row a constant that the exporter repeated for each row of a fixed batch. */
  private Tensor fitBatch(Tensor x, int axis) {
    if (batch == 1 || axis < 0 || axis >= x.rank() || x.batchAxis >= 0 || x.shape[axis] == 1) {
      return x;
    }
    if (!x.isConstant() || x.shape[axis] % batch != 0) {
      throw Refusal.acrossRows();
    }
    terms.budget.borrow(x.size());
    Values values = x.constant();
    int run = x.size(axis, x.rank()) / batch;
    for (int i = 0; i < x.size(); i++) {
      if (i / run % batch > 0 && Double.compare(values.get(i), values.get(i - run)) != 0) {
        throw Refusal.acrossRows();
      }
    }
    Tensor row = slice(x, axis, 0, 1, x.shape[axis] / batch);
    return row.shaped(row.shape, axis);
  }
}
