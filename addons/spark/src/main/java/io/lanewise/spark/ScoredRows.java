package io.lanewise.spark;

import io.lanewise.Predictor;
import io.lanewise.model.Encoding;
import io.lanewise.model.Model;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/** A partition's rows with their scores appended, worked out a block at a time. */
final class ScoredRows implements Iterator<Row> {
  /** Enough to fill the kernels' tiles, and few enough that the rows stay in cache. */
  private static final int BLOCK_ROWS = 48;

  private static final int BLOCK_FLOATS = 1 << 20;

  private final Iterator<Row> source;
  private final Model model;
  private final Encoding encoding;
  private final Function<Row, Vector> features;
  private final int columns;
  private final Output[] added;
  private final Predictor predictor;
  private final int outputWidth;
  private final float[] inputs;
  private final float[] outputs;
  private final Row[] rows;

  /** Where each row's outputs start: dense rows fill the array from the front, sparse the back. */
  private final int[] outputAt;

  private final SparseRow sparse;
  private int count;
  private int next;

  /**
   * @param column null to find each feature by name
   * @param names those of the source's columns
   */
  ScoredRows(
      Iterator<Row> source,
      Model model,
      @Nullable VectorColumn column,
      String[] names,
      Output[] added) {
    this.source = source;
    this.model = model;
    columns = names.length;
    this.added = added;
    encoding = model.encoding();
    if (column != null) {
      features = row -> column.read(row, encoding.rawWidth());
    } else {
      NamedColumns named = new NamedColumns(encoding, names);
      features = row -> new DenseVector(named.read(row));
    }
    sparse = new SparseRow(encoding);
    predictor = model.network().predictor();
    outputWidth = model.network().outputs();
    int widest = Math.max(encoding.width(), outputWidth);
    int capacity = Math.clamp(BLOCK_FLOATS / widest, 1, BLOCK_ROWS);
    inputs = new float[capacity * encoding.width()];
    outputs = new float[capacity * outputWidth];
    rows = new Row[capacity];
    outputAt = new int[capacity];
  }

  @Override
  public boolean hasNext() {
    return next < count || source.hasNext();
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    if (next == count) {
      scoreBlock();
    }
    @Nullable Object[] cells = new Object[columns + added.length];
    for (int i = 0; i < columns; i++) {
      cells[i] = rows[next].get(i);
    }
    for (int i = 0; i < added.length; i++) {
      cells[columns + i] = added[i].cell(model, outputs, outputAt[next]);
    }
    next++;
    return RowFactory.create(cells);
  }

  private void scoreBlock() {
    int dense = 0;
    int back = rows.length;
    for (count = 0, next = 0; count < rows.length && source.hasNext(); count++) {
      Row row = source.next();
      rows[count] = row;
      Vector vector = features.apply(row);
      if (vector instanceof SparseVector listed && sparse.encode(listed)) {
        outputAt[count] = --back * outputWidth;
        sparse.predict(predictor, outputs, outputAt[count]);
      } else {
        encoding.encode(vector.toArray(), 0, inputs, dense * encoding.width(), 1);
        outputAt[count] = dense++ * outputWidth;
      }
    }
    predictor.predict(inputs, 0, outputs, 0, dense);
  }
}
