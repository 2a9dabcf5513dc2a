package io.lanewise.onnx;

import static io.lanewise.onnx.Tensor.NO_BATCH;

import io.lanewise.spi.Step.Formula;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators that pick, join or reorder elements. */
final class SelectionOperators {
  private final Layout layout;
  private final Labels labels;

  SelectionOperators(Layout layout, Labels labels) {
    this.layout = layout;
    this.labels = labels;
  }

  /** The node's result, or null if its operator is not one of these. */
  @Nullable Tensor translate(Node node) {
    return switch (node.operator) {
      case "Concat" -> layout.concat(node.inputs(), node.input(0).axis(node.integer("axis")));
      case "Gather" -> gather(node.anyInput(0), node.input(1), node.integer("axis", 0));
      case "Slice" -> slice(node);
      case "Tile" -> tile(node.input(0), node.input(1).constant());
      case "Transpose" -> transpose(node);
      default -> null;
    };
  }

  Tensor gather(Tensor data, Tensor indices, long givenAxis) {
    int axis = data.axis(givenAxis);
    int[] shape = Arrays.copyOf(data.shape, data.rank() - 1 + indices.rank());
    System.arraycopy(indices.shape, 0, shape, axis, indices.rank());
    System.arraycopy(data.shape, axis + 1, shape, axis + indices.rank(), data.rank() - axis - 1);
    if (!indices.isConstant()) {
      int batchAxis = indices.batchAxis == NO_BATCH ? NO_BATCH : axis + indices.batchAxis;
      return new Tensor(data.type, shape, batchAxis, lookup(data, axis, indices, shape));
    }
    if (axis == data.batchAxis) {
      throw Refusal.acrossRows();
    }
    if (data.type == Type.STRING) {
      throw new Refusal("computing on strings is not supported");
    }
    Values given = indices.constant().fixed();
    int length = data.shape[axis];
    int[] positions = layout.terms.indices(given.size());
    for (int i = 0; i < positions.length; i++) {
      long index = (long) given.get(i);
      if (index < -length || index >= length) {
        throw new Refusal("index " + index + " is outside axis " + axis + " of " + data);
      }
      positions[i] = (int) (index < 0 ? index + length : index);
    }
    int batchAxis = data.batchAxis < axis ? data.batchAxis : data.batchAxis + indices.rank() - 1;
    return layout.take(data, axis, positions).shaped(shape, batchAxis);
  }

  /** An embedding, or a classifier's choice of label. */
  private Term lookup(Tensor table, int axis, Tensor indices, int[] shape) {
    if (axis == table.batchAxis) {
      throw Refusal.acrossRows();
    }
    if (!table.isConstant() || table.size(0, axis) != 1) {
      throw new Refusal("indices from the data are supported only into a constant's first axis");
    }
    Terms terms = layout.terms;
    terms.budget.hold(4L * table.size());
    float[] entries = table.constant().finite().floats();
    Term found =
        terms.of(Tensor.size(shape), new Term.Lookup(entries, table.shape[axis]), indices.term);
    if (table.type.isInteger() && !Algebra.areExact(table.constant())) {
      found = terms.apply(Formula.WHOLE, List.of(found));
    }
    labels.noteChoice(found, table, indices.term);
    return found;
  }

  private Tensor slice(Node node) {
    Tensor x = node.input(0);
    Values starts = bounds(node, "starts", 1).fixed();
    Values ends = bounds(node, "ends", 2);
    long[] axes = node.integers("axes", 10, 3);
    long[] steps = node.hasInput(4) ? node.input(4).constant().integers() : null;
    int count = starts.size();
    if (ends.size() != count
        || (axes != null && axes.length != count)
        || (steps != null && steps.length != count)) {
      throw new Refusal("its starts, ends, axes and steps differ in length");
    }
    for (int i = 0; i < count; i++) {
      int axis = x.axis(axes == null ? i : axes[i]);
      long step = steps == null ? 1 : steps[i];
      long start = (long) starts.get(i);
      long end = (long) ends.get(i);
      if (axis == x.batchAxis) {
        // Only a slice that keeps every row of any batch is allowed.
        long rows = ends.isPerRow(i) ? 1 : layout.batch > 1 ? layout.batch : 0;
        long all = rows == 0 ? Integer.MAX_VALUE : rows * x.shape[axis];
        if (start != 0 || step != 1 || end < all) {
          throw Refusal.acrossRows();
        }
      } else if (ends.isPerRow(i)) {
        throw Refusal.acrossRows();
      } else {
        x = slice(x, axis, start, end, step);
      }
    }
    return x;
  }

  private Values bounds(Node node, String attribute, int input) {
    return (node.opset < 10 ? layout.vector(node.integers(attribute)) : node.input(input))
        .constant();
  }

  private Tensor slice(Tensor x, int axis, long start, long end, long step) {
    if (step == 0) {
      throw new Refusal("its step is 0");
    }
    long length = x.shape[axis];
    long last = step > 0 ? length : length - 1;
    long from = Math.min(last, Math.max(0, start < 0 ? start + length : start));
    long to = Math.min(last, Math.max(step > 0 ? 0 : -1, end < 0 ? end + length : end));
    int count = (int) Math.max(0, Math.ceil((double) (to - from) / (double) step));
    return layout.slice(x, axis, from, step, count);
  }

  List<Tensor> split(Node node) {
    Tensor x = node.input(0);
    int axis = x.axis(node.integer("axis", 0));
    if (axis == x.batchAxis) {
      throw Refusal.acrossRows();
    }
    int length = x.shape[axis];
    int count = node.outputNames.size();
    long[] sizes = node.integers("split", 13, 1);
    if (sizes == null) {
      sizes = new long[count];
      long each = Math.ceilDiv(length, count);
      for (int i = 0; i < count; i++) {
        // From opset 18 the last part may be smaller.
        sizes[i] = node.opset < 18 ? each : Math.min(each, length - i * each);
      }
    }
    long total = 0;
    for (int size : Tensor.dimensions(sizes)) {
      total += size;
    }
    if (total != length || sizes.length != count || node.integer("num_outputs", count) != count) {
      throw new Refusal("axis " + axis + " of " + x + " does not split into those " + count);
    }
    List<Tensor> parts = new ArrayList<>();
    long from = 0;
    for (long size : sizes) {
      parts.add(layout.slice(x, axis, from, 1, (int) size));
      from += size;
    }
    return parts;
  }

  private Tensor tile(Tensor x, Values repeats) {
    if (repeats.size() != x.rank()) {
      throw new Refusal("it has " + repeats.size() + " counts for the axes of " + x);
    }
    for (int axis = 0; axis < x.rank(); axis++) {
      int times = Tensor.dimension((long) repeats.get(axis));
      if (times != 1) {
        int[] positions = layout.terms.indices(Tensor.dimension((long) times * x.shape[axis]));
        for (int i = 0; i < positions.length; i++) {
          positions[i] = i % x.shape[axis];
        }
        x = layout.take(x, axis, positions);
      }
      if (repeats.isPerRow(axis)) {
        if (!x.isConstant()) {
          throw Refusal.acrossRows();
        }
        x = x.shaped(x.shape, axis);
      }
    }
    return x;
  }

  private Tensor transpose(Node node) {
    Tensor x = node.input(0);
    long[] given = node.has("perm") ? node.integers("perm") : null;
    if (given != null
        && (given.length != x.rank()
            || !Arrays.equals(Tensor.axes(given, x.rank()), x.axesFrom(0)))) {
      throw new Refusal("its perm is not an order of the axes of " + x);
    }
    int[] order = new int[x.rank()];
    for (int i = 0; i < order.length; i++) {
      order[i] = given == null ? order.length - 1 - i : x.axis(given[i]);
    }
    return layout.transpose(x, order);
  }
}
