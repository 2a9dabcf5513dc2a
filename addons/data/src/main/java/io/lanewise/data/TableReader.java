package io.lanewise.data;

import io.lanewise.model.Encoding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads CSV, TSV, LIBSVM and IDX data, gzipped or not. The format and the layout are found from the
 * content, and each option overrides one such decision. An option names a column by its name, in
 * any letter case, or by its number from 1.
 *
 * <p>Setting an option changes this reader; reading does not. Data that cannot be read throws
 * {@link TableException}.
 */
public final class TableReader {
  @Nullable String target;
  List<String> ignore = List.of();
  List<String> numeric = List.of();
  List<String> categorical = List.of();
  List<String> missing = List.of();
  @Nullable Task task;
  Charset charset = StandardCharsets.UTF_8;
  char delimiter;
  char decimal;
  @Nullable Boolean header;
  int skipLines;
  @Nullable Path labels;

  /** Makes a reader with no option set. */
  public TableReader() {}

  /** Sets the column to predict; by default the last, or when streaming the model's own. */
  public TableReader target(String column) {
    target = column;
    return this;
  }

  /** Sets columns to leave out. */
  public TableReader ignore(List<String> columns) {
    ignore = List.copyOf(columns);
    return this;
  }

  /** Sets columns that must hold numbers, and are used even if they look like identifiers. */
  public TableReader numeric(List<String> columns) {
    numeric = List.copyOf(columns);
    return this;
  }

  /** Sets columns in which each distinct spelling is a category, even {@code NA}. */
  public TableReader categorical(List<String> columns) {
    categorical = List.copyOf(columns);
    return this;
  }

  /** Sets more cell contents, such as {@code -999}, that stand for a missing value. */
  public TableReader missing(List<String> words) {
    missing = List.copyOf(words);
    return this;
  }

  /** Sets the task; by default it is chosen from the target's values. */
  public TableReader task(Task task) {
    this.task = task;
    return this;
  }

  /** Sets the text's encoding ({@code --encoding}); UTF-8 by default. */
  public TableReader charset(Charset charset) {
    this.charset = charset;
    return this;
  }

  /**
   * Sets the character between cells; by default a comma, a semicolon or a tab.
   *
   * @throws IllegalArgumentException for a quote, a line end or NUL
   */
  public TableReader delimiter(char delimiter) {
    if ("\"\r\n\0".indexOf(delimiter) >= 0) {
      throw new IllegalArgumentException("the delimiter cannot be a quote, a line end or NUL");
    }
    this.delimiter = delimiter;
    return this;
  }

  /**
   * Sets the decimal mark; the other of the two may then group thousands.
   *
   * @throws IllegalArgumentException unless it is a point or a comma
   */
  public TableReader decimal(char mark) {
    if (mark != '.' && mark != ',') {
      throw new IllegalArgumentException("the decimal mark is '" + mark + "'; give '.' or ','");
    }
    decimal = mark;
    return this;
  }

  /** Sets whether the first row names the columns; either way, no row is then taken for a title. */
  public TableReader header(boolean present) {
    header = present;
    return this;
  }

  /**
   * Sets a number of lines to pass over before the table.
   *
   * @throws IllegalArgumentException if it is negative
   */
  public TableReader skipLines(int lines) {
    if (lines < 0) {
      throw new IllegalArgumentException("cannot skip " + lines + " lines; give 0 or more");
    }
    skipLines = lines;
    return this;
  }

  /** Sets the IDX file that holds the targets of IDX data. */
  public TableReader labels(Path file) {
    labels = file;
    return this;
  }

  /** Reads a whole file for training. */
  public Table read(Path file) throws IOException {
    return read(Input.open(file));
  }

  /** Reads a whole stream for training, and closes it. Messages call it {@code name}. */
  public Table read(InputStream in, String name) throws IOException {
    return read(Input.open(in, name));
  }

  /**
   * Opens a file to be read block by block in a model's encoding, in constant memory.
   *
   * @param withTarget whether the target column is needed too, as for an evaluation
   */
  public RowStream stream(Path file, Encoding encoding, boolean withTarget) throws IOException {
    return stream(Input.open(file), encoding, withTarget);
  }

  /** As {@link #stream(Path, Encoding, boolean)}; closing the result closes {@code in}. */
  public RowStream stream(InputStream in, String name, Encoding encoding, boolean withTarget)
      throws IOException {
    return stream(Input.open(in, name), encoding, withTarget);
  }

  private Table read(Input input) throws IOException {
    try (input;
        Source source = source(input, null)) {
      return new Loader(source, this).load();
    } catch (OutOfMemoryError e) {
      // All that the loader held is garbage by now.
      throw Limits.tooLarge(input.name);
    }
  }

  private RowStream stream(Input input, Encoding encoding, boolean withTarget) throws IOException {
    Source source = null;
    try {
      source = source(input, encoding);
      return new RowStream(source, encoding, Match.of(source, encoding, this, withTarget));
    } catch (IOException | RuntimeException e) {
      (source == null ? input : source).close();
      throw e;
    } catch (OutOfMemoryError e) {
      (source == null ? input : source).close();
      throw Limits.tooLarge("a row of " + input.name);
    }
  }

  private Source source(Input input, @Nullable Encoding model) throws IOException {
    if (IdxSource.recognises(input)) {
      if (labels == null && model == null) {
        throw new TableException(
            input.name + " is an IDX file, which holds no targets; name their file with --labels");
      }
      return IdxSource.open(input, labels);
    }
    if (labels != null) {
      throw new TableException(
          input.name + " is not an IDX file, so --labels does not apply; use --target");
    }
    Text text = new Text(input, charset, skipLines);
    if (delimiter == 0 && LibsvmSource.recognises(text.start())) {
      return new LibsvmSource(input, text, this, model);
    }
    return DelimitedSource.open(input, text, this, model);
  }
}
