package io.lanewise.kernel;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The part of a layer's {@link Weights} whose gradient one thread finds in one go: some inputs of a
 * few panels. A panel's biases go with its first inputs.
 */
public record Band(int firstInput, int inputs, int column, int width, List<Slice> slices) {

  /** Cuts up a layer. Bands of the same inputs follow each other. */
  public static List<Band> of(Weights w, Kernels kernels) {
    List<Band> bands = new ArrayList<>();
    int units = (w.inputs - 1) / Slice.ROWS + 1;
    for (int column = 0, width; column < w.outputs; column += width) {
      int left = w.outputs - column;
      width = kernels.lanes() == 1 ? w.widthAt(column) : Strips.width(kernels.lanes(), left);
      int most = Math.max(SparseProduct.MOST_ROWS, Slice.mostInputs(width)) / Slice.ROWS;
      int count = (units - 1) / most + 1;
      for (long i = 0; i < count; i++) {
        int from = (int) (units * i / count) * Slice.ROWS;
        int to = Math.min(w.inputs, (int) (units * (i + 1) / count) * Slice.ROWS);
        bands.add(new Band(from, to - from, column, width, slices(w, from, to, column, width)));
      }
    }
    bands.sort(Comparator.comparingInt(Band::firstInput));
    return bands;
  }

  private static List<Slice> slices(Weights w, int from, int to, int firstColumn, int columns) {
    List<Slice> slices = new ArrayList<>();
    for (int column = firstColumn; column < firstColumn + columns; column += w.panelWidth) {
      int width = w.widthAt(column);
      if (from == 0) {
        slices.add(new Slice(-1, 1, column, width, column));
      }
      int step = Slice.mostInputs(width);
      for (int k = from; k < to; k += step) {
        slices.add(new Slice(k, Math.min(step, to - k), column, width, w.at(k, column)));
      }
    }
    return slices;
  }
}
