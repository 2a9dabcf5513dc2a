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

  Inputs(Graph graph, Set<String> needed, Terms terms) {
    Map<String, int[]> shapes = new LinkedHashMap<>();
    int batch = 1;
    for (Map.Entry<String, Message> input : graph.inputs.entrySet()) {
      if (needed.contains(input.getKey())) {
        int[] shape = shape(input.getKey(), input.getValue());
        shapes.put(input.getKey(), shape);
        if (shape.length > 1 && shape[0] > 1) {
          if (batch > 1 && batch != shape[0]) {
            throw refusal(input.getKey(), "has " + shape[0] + " rows, but another has " + batch);
          }
          batch = shape[0];
        }
      }
    }
    if (shapes.isEmpty()) {
      throw Refusal.ofFile("the outputs do not depend on any input");
    }
    layout = new Layout(terms, batch);

    List<Integer> batchAxes = new ArrayList<>();
    int width = 0;
    for (Map.Entry<String, int[]> input : shapes.entrySet()) {
      int[] shape = input.getValue();
      // A lone vector of fixed length is one row, as PyTorch exports an unbatched example.
      boolean batched = shape.length > 0 && (shape[0] == OPEN || (batch > 1 && shape[0] == batch));
      if (batched) {
        shape[0] = 1;
      }
      batchAxes.add(batched ? 0 : Tensor.NO_BATCH);
      ranges.add(new ColumnRange(input.getKey(), width, Tensor.size(shape)));
      width = Tensor.dimension((long) width + Tensor.size(shape));
    }
    row = terms.input(width);
    int index = 0;
    for (Map.Entry<String, Message> input : graph.inputs.entrySet()) {
      int[] shape = shapes.get(input.getKey());
      if (shape != null) {
        Term columns = terms.range(row, ranges.get(index).from(), ranges.get(index).width());
        Type type = Type.of(input.getValue().integer(Schema.TYPE_ELEMENT));
        tensors.put(input.getKey(), new Tensor(type, shape, batchAxes.get(index++), columns));
      }
    }
  }

  private static int[] shape(String name, Message type) {
    Message given = type.child(Schema.TYPE_SHAPE);
    if (given == null) {
      throw refusal(name, "is not a tensor of a declared shape");
    }
    if (type.integer(Schema.TYPE_ELEMENT) == Type.STRING.code) {
      throw refusal(name, "holds strings; encode them as numbers before the graph");
    }
    List<Message> dimensions = given.children(Schema.SHAPE_DIMENSION);
    int[] shape = new int[dimensions.size()];
    for (int axis = 0; axis < shape.length; axis++) {
      long size = dimensions.get(axis).integer(Schema.DIMENSION_SIZE);
      if (size <= 0 && axis > 0) {
        throw refusal(name, "leaves axis " + axis + " open; fix every size but the batch's");
      }
      shape[axis] = size <= 0 ? OPEN : Tensor.dimension(size);
    }
    return shape;
  }

  private static Refusal refusal(String input, String problem) {
    return Refusal.ofFile("input '" + input + "' " + problem);
  }
}
