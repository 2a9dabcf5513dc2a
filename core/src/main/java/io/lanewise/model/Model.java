package io.lanewise.model;

import io.lanewise.Backend;
import io.lanewise.Network;
import io.lanewise.train.TrainingState;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A network with its {@link Encoding}, so that raw values are scored as training saw them.
 * Immutable, and safe to share between threads. Its serialised form is its file.
 */
public final class Model implements Serializable {
  private static final long serialVersionUID = 1;

  private final transient Network network;
  private final transient Encoding encoding;
  private final transient Scores scores;
  private final transient List<ColumnRange> inputRanges;
  private final transient List<ColumnRange> outputRanges;
  private final transient Map<String, String> properties;
  private final transient @Nullable TrainingState state;

  Model(
      Network network,
      Encoding encoding,
      Scores scores,
      List<ColumnRange> inputRanges,
      List<ColumnRange> outputRanges,
      Map<String, String> properties,
      @Nullable TrainingState state) {
    this.network = network;
    this.encoding = encoding;
    this.scores = scores;
    this.inputRanges = List.copyOf(inputRanges);
    this.outputRanges = List.copyOf(outputRanges);
    // Sorted, so that equal models have equal files.
    this.properties = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(properties)));
    this.state = state;
    checkWidth("the encoding", encoding.width(), network.inputs(), "inputs");
    checkRange("the range of scores", scores.from(), scores.width(), network.outputs());
    if (encoding.target() instanceof Target.Classes classes) {
      int count = classes.labels().size();
      if (count != 2 || scores.width() != 1) {
        checkWidth("the list of labels", count, scores.width(), "scores");
      }
    } else if (encoding.target() instanceof Target.Values values && !values.columns().isEmpty()) {
      checkWidth("the target", values.columns().size(), network.outputs(), "outputs");
    }
    for (ColumnRange range : this.inputRanges) {
      checkRange("input " + range.name(), range.from(), range.width(), network.inputs());
    }
    for (ColumnRange range : this.outputRanges) {
      checkRange("output " + range.name(), range.from(), range.width(), network.outputs());
    }
  }

  private static void checkWidth(String thing, int given, int actual, String unit) {
    if (given != actual) {
      throw new IllegalArgumentException(
          "the network has " + actual + " " + unit + ", but " + thing + " is for " + given);
    }
  }

  private static void checkRange(String thing, int from, int width, int columns) {
    if (from < 0 || width < 1 || from > columns - width) {
      throw new IllegalArgumentException(
          thing + " has " + width + " columns from " + from + ", but the row has " + columns);
    }
  }

  /** Returns a model whose inputs and outputs are the network's own. */
  public static Model of(Network network) {
    return of(network, Encoding.identity(network.inputs()));
  }

  /**
   * Returns a model in which all the outputs belong to the encoding's target.
   *
   * @throws IllegalArgumentException if the encoding does not fit the network
   */
  public static Model of(Network network, Encoding encoding) {
    return of(network, encoding, Scores.of(network));
  }

  /**
   * Returns a classifier whose classes are scored by the given outputs.
   *
   * @throws IllegalArgumentException if the encoding or the scores do not fit the network
   */
  public static Model of(Network network, Encoding encoding, Scores scores) {
    return new Model(network, encoding, scores, List.of(), List.of(), Map.of(), null);
  }

  /**
   * Reads a model file or a checkpoint.
   *
   * @throws ModelFormatException if it is not a whole, undamaged model of a known version
   */
  public static Model load(Path path) throws IOException {
    return ModelFile.read(path);
  }

  /**
   * Reads one model, and leaves the stream open just after its last byte.
   *
   * @throws ModelFormatException if it is not a whole, undamaged model of a known version
   */
  public static Model load(InputStream in) throws IOException {
    return ModelFile.read(in);
  }

  /** Whether a file starts as a model file does. */
  public static boolean isModelFile(Path path) throws IOException {
    return ModelFile.hasMagic(path);
  }

  /** Writes the model {@linkplain AtomicFile atomically}: a failure leaves an older file whole. */
  public void save(Path path) throws IOException {
    AtomicFile.write(path, this::save);
  }

  /** Writes the model and flushes the stream, which stays open. */
  public void save(OutputStream out) throws IOException {
    ModelFile.write(this, out);
  }

  /**
   * Returns this model with other weights, such as a trainer's latest, and no training state.
   *
   * @throws IllegalArgumentException if the encoding does not fit the network
   */
  public Model withNetwork(Network network) {
    Scores fitting = scores.equals(Scores.of(this.network)) ? Scores.of(network) : scores;
    return new Model(network, encoding, fitting, inputRanges, outputRanges, properties, null);
  }

  /**
   * Returns this model with names for parts of the network's input and output rows.
   *
   * @throws IllegalArgumentException if a range lies outside its row
   */
  public Model withRanges(List<ColumnRange> inputs, List<ColumnRange> outputs) {
    return new Model(network, encoding, scores, inputs, outputs, properties, state);
  }

  /** Returns this model with these properties, which are saved and have no effect on scoring. */
  public Model withProperties(Map<String, String> properties) {
    return new Model(network, encoding, scores, inputRanges, outputRanges, properties, state);
  }

  /** Returns a checkpoint: this model with what a trainer needs to go on; null for none. */
  public Model withTrainingState(@Nullable TrainingState state) {
    return new Model(network, encoding, scores, inputRanges, outputRanges, properties, state);
  }

  /** The network, whose inputs are the encoded values. */
  public Network network() {
    return network;
  }

  /** The features and the target. */
  public Encoding encoding() {
    return encoding;
  }

  /** The outputs that score the classes; all of them if there are no classes. */
  public Scores scores() {
    return scores;
  }

  /** The class labels; empty unless this is a classifier. */
  public List<String> labels() {
    return encoding.target() instanceof Target.Classes classes ? classes.labels() : List.of();
  }

  /** The named parts of the network's input row, if any. */
  public List<ColumnRange> inputRanges() {
    return inputRanges;
  }

  /** The named parts of the network's output row, if any. */
  public List<ColumnRange> outputRanges() {
    return outputRanges;
  }

  /** The properties, sorted by key. */
  public Map<String, String> properties() {
    return properties;
  }

  /** The trainer's state, if this is a checkpoint. */
  public Optional<TrainingState> trainingState() {
    return Optional.ofNullable(state);
  }

  /**
   * Scores one row, given as for {@link Encoding#raw}, from any thread.
   *
   * @throws IllegalArgumentException if a feature is absent, or a numeric one is given a word
   */
  public Prediction predict(Map<String, ? extends @Nullable Object> row) {
    float[] inputs = new float[network.inputs()];
    encoding.encode(encoding.raw(row), 0, inputs, 0, 1);
    return new Prediction(this, network.predict(inputs));
  }

  /** Returns a new garbage-free scorer, for one thread. */
  public Scorer scorer() {
    return scorer(Backend.active());
  }

  /** Returns a new garbage-free scorer on the given back end, for one thread. */
  public Scorer scorer(Backend backend) {
    return new Scorer(this, network.predictor(backend));
  }

  /** Whether this is a classifier whose scores are probabilities. */
  public boolean hasProbabilities() {
    return scores.probabilities() && !labels().isEmpty();
  }

  /**
   * Returns the position in {@link #labels()} of the best class, or -1 if a score is NaN.
   *
   * @param offset where a row of the network's outputs starts
   * @throws IllegalStateException if the model has no classes
   */
  public int classOf(float[] outputs, int offset) {
    if (labels().isEmpty()) {
      throw new IllegalStateException("the model has no classes; read its values instead");
    }
    return scores.best(outputs, offset);
  }

  /**
   * Returns the probability of a class or, without {@link #hasProbabilities()}, its bare score.
   *
   * @param offset where a row of the network's outputs starts
   * @param index the position in {@link #labels()}
   */
  public float probability(float[] outputs, int offset, int index) {
    return scores.score(outputs, offset, Objects.checkIndex(index, labels().size()));
  }

  /**
   * Returns one output with the target's scaling undone.
   *
   * @param offset where a row of the network's outputs starts
   */
  public double value(float[] outputs, int offset, int column) {
    float output = outputs[offset + Objects.checkIndex(column, network.outputs())];
    return encoding.target() instanceof Target.Values values && !values.columns().isEmpty()
        ? values.columns().get(column).decode(output)
        : output;
  }

  /** Writes every {@link #value} of the first rows. */
  void decode(float[] outputs, double[] values, int offset, int rows) {
    int width = network.outputs();
    if (encoding.target() instanceof Target.Values target && !target.columns().isEmpty()) {
      for (int column = 0; column < width; column++) {
        Feature.Numeric scaling = target.columns().get(column);
        for (int i = column; i < rows * width; i += width) {
          values[offset + i] = scaling.decode(outputs[i]);
        }
      }
    } else {
      for (int i = 0; i < rows * width; i++) {
        values[offset + i] = outputs[i];
      }
    }
  }

  private Object writeReplace() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      save(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Serialized(bytes.toByteArray());
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw new InvalidObjectException("a model is serialised only as its file");
  }

  private static final class Serialized implements Serializable {
    private static final long serialVersionUID = 1;

    private final byte[] file;

    Serialized(byte[] file) {
      this.file = file;
    }

    private Object readResolve() throws ObjectStreamException {
      try {
        return load(new ByteArrayInputStream(file));
      } catch (IOException e) {
        throw (InvalidObjectException) new InvalidObjectException(e.getMessage()).initCause(e);
      }
    }
  }
}
