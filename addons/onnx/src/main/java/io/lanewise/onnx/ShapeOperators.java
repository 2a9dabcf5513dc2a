package io.lanewise.onnx;

import static io.lanewise.onnx.Tensor.NO_BATCH;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators that make constants, or change a tensor's shape and keep its order. */
final class ShapeOperators {
  private final Layout layout;
  private final TensorReader reader;

  ShapeOperators(Layout layout, TensorReader reader) {
    this.layout = layout;
    this.reader = reader;
  }

  /** The node's result, or null if its operator is not one of these. */
  @Nullable Tensor translate(Node node) {
    return switch (node.operator) {
      case "Constant" -> constant(node);
      case "ConstantOfShape" ->
          filled(
              node.has("value") ? reader.read(node.tensor("value")) : layout.scalar(0),
              node.input(0));
      case "Dropout" -> dropout(node);
      case "Expand" ->
          layout.broadcast(List.of(node.input(0), filled(layout.scalar(0), node.input(1)))).get(0);
      case "Flatten" -> flatten(node.anyInput(0), node.integer("axis", 1));
      case "Identity" -> node.anyInput(0);
      case "Reshape" -> reshape(node.anyInput(0), node.input(1).constant(), node.flag("allowzero"));
      case "Shape" -> shape(node);
      case "Squeeze" -> squeeze(node.anyInput(0), node.integers("axes", 13, 1));
      case "Unsqueeze" -> unsqueeze(node.anyInput(0), node.integers("axes", 13, 1));
      default -> null;
    };
  }

  private Tensor constant(Node node) {
    if (node.has("value_float")) {
      return layout.scalar(node.number("value_float", 0));
    } else if (node.has("value_int")) {
      return layout.scalar((double) node.integer("value_int")).as(Type.INT64);
    } else if (node.has("value_floats")) {
      return layout.vector(node.numbers("value_floats"));
    } else if (node.has("value_ints")) {
      return layout.vector(node.integers("value_ints"));
    } else if (node.has("value")) {
      return reader.read(node.tensor("value"));
    }
    throw new Refusal("sparse and string values are not supported");
  }

  private static Tensor dropout(Node node) {
    boolean training =
        node.opset < 7
            ? !node.flag("is_test")
            : node.hasInput(2) && node.input(2).constant().uniform() != 0;
    if (training) {
      throw new Refusal("it is in training mode; export the model in evaluation mode");
    }
    return node.input(0);
  }

  private Tensor shape(Node node) {
    Tensor x = node.anyInput(0);
    int start = clamp(node.integer("start", 0), x.rank());
    int end = clamp(node.integer("end", x.rank()), x.rank());
    double[] sizes = new double[Math.max(0, end - start)];
    BitSet perRow = new BitSet();
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = x.shape[start + i];
      perRow.set(i, start + i == x.batchAxis);
    }
    return layout.constant(Type.INT64, Values.of(sizes, perRow), sizes.length);
  }

  private static int clamp(long axis, int rank) {
    return Math.clamp(axis < 0 ? axis + rank : axis, 0, rank);
  }

  private Tensor filled(Tensor value, Tensor shape) {
    if (value.size() != 1 || value.type == Type.STRING) {
      throw new Refusal("its value must be one number");
    }
    Values sizes = shape.constant();
    int[] dimensions = Tensor.dimensions(sizesOf(sizes));
    int[] first = layout.terms.indices(Tensor.size(dimensions));
    Term term = layout.terms.columns(List.of(value.term), first);
    return new Tensor(value.type, dimensions, perRowAxis(sizes), term);
  }

  /** The sizes for a batch of one. */
  private long[] sizesOf(Values shape) {
    layout.terms.budget.borrow(8L * shape.size());
    long[] sizes = new long[shape.size()];
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = (long) shape.get(i);
    }
    return sizes;
  }

  private static int perRowAxis(Values shape) {
    int axis = NO_BATCH;
    for (int i = 0; i < shape.size(); i++) {
      if (shape.isPerRow(i)) {
        if (axis != NO_BATCH) {
          throw Refusal.acrossRows();
        }
        axis = i;
      }
    }
    return axis;
  }

  static Tensor flatten(Tensor x, long axis) {
    int cut = axis == x.rank() ? x.rank() : x.axis(axis);
    int[] shape = {x.size(0, cut), x.size(cut, x.rank())};
    return keepingRows(x, shape, x.batchAxis == NO_BATCH ? NO_BATCH : x.batchAxis < cut ? 0 : 1);
  }

  private Tensor reshape(Tensor x, Values target, boolean allowZero) {
    long[] sizes = sizesOf(target);
    int batchAxis = perRowAxis(target);
    int free = -1;
    for (int i = 0; i < sizes.length; i++) {
      if (sizes[i] == 0 && !allowZero) {
        sizes[i] = x.shape[x.axis(i)];
        if (i == x.batchAxis) {
          if (batchAxis != NO_BATCH) {
            throw Refusal.acrossRows();
          }
          batchAxis = i;
        }
      } else if (sizes[i] == -1 && free < 0) {
        sizes[i] = 1;
        free = i;
      }
    }
    int[] shape = Tensor.dimensions(sizes);
    int known = Tensor.size(shape);
    if (x.batchAxis == NO_BATCH || batchAxis != NO_BATCH || x.size() == 0) {
      if (free >= 0 && known > 0) {
        shape[free] = x.size() / known;
      }
      return keepingRows(x, shape, batchAxis);
    }
    if (free < 0) {
      // The shape itself fixes the batch size, whatever the inputs declare.
      if (known == 0 || known % x.size() != 0) {
        throw new Refusal(x + " cannot take the shape " + Arrays.toString(shape));
      }
      return known == x.size() ? x.shaped(shape, NO_BATCH) : ofBatch(x, shape, known / x.size());
    }
    long all = (long) x.size() * layout.batch;
    if (known == 0 || all % known != 0) {
      throw Refusal.acrossRows();
    }
    shape[free] = Tensor.dimension(all / known);
    return layout.batch == 1 ? keepingRows(x, shape, free) : ofBatch(x, shape, layout.batch);
  }

  /** Reshapes to a shape given for a whole batch, by finding the axis that holds its rows. */
  private static Tensor ofBatch(Tensor x, int[] shape, int rows) {
    long before = 1;
    for (int axis = 0; axis < shape.length; before *= shape[axis++]) {
      if (before == x.size(0, x.batchAxis) && shape[axis] % rows == 0) {
        shape[axis] /= rows;
        return x.shaped(shape, axis);
      }
    }
    throw Refusal.acrossRows();
  }

  /** Rows stay apart only if as many elements come before the batch axis as did. */
  private static Tensor keepingRows(Tensor x, int[] shape, int batchAxis) {
    Tensor result = x.shaped(shape, batchAxis);
    if (batchAxis != NO_BATCH
        && (x.batchAxis == NO_BATCH
            ? x.isConstant()
            : x.size(0, x.batchAxis) != result.size(0, batchAxis))) {
      throw Refusal.acrossRows();
    }
    return result;
  }

  private Tensor squeeze(Tensor x, long @Nullable [] axes) {
    if (axes != null && axes.length > 0) {
      return layout.squeeze(x, Tensor.axes(axes, x.rank()));
    }
    boolean[] ones = new boolean[x.rank()];
    for (int axis = 0; axis < ones.length; axis++) {
      ones[axis] = x.shape[axis] == 1 && axis != x.batchAxis;
    }
    return layout.squeeze(x, ones);
  }

  private Tensor unsqueeze(Tensor x, long @Nullable [] axes) {
    if (axes == null) {
      throw new Refusal("its axes are missing");
    }
    return layout.unsqueeze(x, Tensor.axes(axes, x.rank() + axes.length));
  }
}
