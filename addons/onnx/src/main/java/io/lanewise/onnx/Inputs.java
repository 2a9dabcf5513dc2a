package io.lanewise.onnx;

import io.lanewise.model.ColumnRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The graph's inputs that are needed, joined into one row in graph order. */
final class Inputs {
  /** Stands for a dimension that the graph leaves open. */
  private static final int OPEN = -1;

  final Term row;
  final Layout layout;
  final List<ColumnRange> ranges = new ArrayList<>();
  final Map<String, Tensor> tensors = new HashMap<>();

  /** The inputs that cannot be taken. They are reported together with the nodes. */
  final Map<String, Refusal> refused = new LinkedHashMap<>();

  @SuppressWarnings("ArrayRecordComponent")
  private record Declared(String name, Type type, int[] shape) {}

  Inputs(Graph graph, Set<String> needed, Terms terms) {
    List<Declared> inputs = new ArrayList<>();
    int batch = 1;
    for (Map.Entry<String, Message> entry : graph.inputs.entrySet()) {
      try {
        if (needed.contains(entry.getKey())) {
          Declared input = declared(entry.getKey(), entry.getValue());
          // A lone vector of fixed length is one row, as PyTorch exports an unbatched example.
          int rows = input.shape.length > 1 ? input.shape[0] : 1;
          if (rows > 1 && batch > 1 && rows != batch) {
            throw new Refusal("it has " + rows + " rows, but another input has " + batch);
          }
          batch = Math.max(batch, rows);
          inputs.add(input);
        }
      } catch (Refusal refusal) {
        refused.put(entry.getKey(), refusal.unlessFatal());
      }
    }
    layout = new Layout(terms, batch);

    int width = 0;
    for (Declared input : inputs) {
      int size = Tensor.size(rowShape(input));
      ranges.add(new ColumnRange(input.name, width, size));
      width = Tensor.dimension((long) width + size);
    }
    row = terms.input(width);
    for (int i = 0; i < inputs.size(); i++) {
      Declared input = inputs.get(i);
      Term columns = terms.range(row, ranges.get(i).from(), ranges.get(i).width());
      int batchAxis = isBatched(input.shape) ? 0 : Tensor.NO_BATCH;
      tensors.put(input.name, new Tensor(input.type, rowShape(input), batchAxis, columns));
    }
  }

  private boolean isBatched(int[] shape) {
    return shape.length > 0 && (shape[0] == OPEN || (shape[0] > 1 && shape[0] == layout.batch));
  }

  private int[] rowShape(Declared input) {
    int[] shape = input.shape.clone();
    if (isBatched(shape)) {
      shape[0] = 1;
    }
    return shape;
  }

  private static Declared declared(String name, Message tensor) {
    Message given = tensor.child(Schema.TYPE_SHAPE);
    if (given == null) {
      throw new Refusal("it is not a tensor of a declared shape");
    }
    Type type = Type.of(tensor.integer(Schema.TYPE_ELEMENT));
    if (type == Type.STRING) {
      throw new Refusal("it holds strings; encode them as numbers before the graph");
    }
    List<Message> dimensions = given.children(Schema.SHAPE_DIMENSION);
    int[] shape = new int[dimensions.size()];
    for (int axis = 0; axis < shape.length; axis++) {
      long size = dimensions.get(axis).integer(Schema.DIMENSION_SIZE);
      if (size <= 0 && axis > 0) {
        throw new Refusal("it leaves axis " + axis + " open; fix every size but the batch's");
      }
      shape[axis] = size <= 0 ? OPEN : Tensor.dimension(size);
    }
    return new Declared(name, type, shape);
  }
}
