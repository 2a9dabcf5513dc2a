package io.lanewise.cli;

import io.lanewise.data.RowStream;
import io.lanewise.data.Table;
import io.lanewise.data.TableReader;
import io.lanewise.model.Encoding;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of every command that reads a table. Each overrides what the reader finds out. */
final class ReadOptions {
  static final String DATA_HELP =
      "A CSV, TSV, LIBSVM or IDX file, gzipped or not; - for standard input.";

  private static final String STANDARD_INPUT = "standard input";

  private final Options options;
  private List<String> ignore = List.of();
  private @Nullable Charset charset;
  private @Nullable String delimiter;
  private @Nullable Character decimal;
  private @Nullable Boolean header;
  private @Nullable Integer skipLines;
  private List<String> missing = List.of();

  ReadOptions(Options options) {
    this.options = options;
    options.columns("--ignore", given -> ignore = given, "Columns to leave out.");
    options.value(
        "--encoding",
        "NAME",
        Charset.class,
        given -> charset = given,
        "The text's encoding, such as windows-1252. Default: UTF-8.");
    options.value(
        "--delimiter",
        "CHAR",
        String.class,
        given -> delimiter = given,
        "What separates the cells: one character, or 'tab'.");
    options.value(
        "--decimal", "CHAR", Character.class, given -> decimal = given, "The decimal mark: . or ,");
    options.yesOrNo(
        "--header", given -> header = given, "Whether the first row names the columns.");
    options.value(
        "--skip-lines",
        "N",
        Integer.class,
        given -> skipLines = given,
        "Lines to skip at the start.");
    options.words(
        "--missing",
        "TEXT",
        given -> missing = given,
        "More ways to write a missing value, beside an empty cell, NA, NaN and ?.");
  }

  /** A new reader with these options, and with the labels of an IDX file if there are any. */
  TableReader reader(@Nullable Path labels) {
    TableReader reader = new TableReader().ignore(ignore).missing(missing);
    try {
      if (charset != null) {
        reader.charset(charset);
      }
      if (delimiter != null) {
        reader.delimiter(character(delimiter));
      }
      if (decimal != null) {
        reader.decimal(decimal);
      }
      if (header != null) {
        reader.header(header);
      }
      if (skipLines != null) {
        reader.skipLines(skipLines);
      }
    } catch (IllegalArgumentException e) {
      throw options.wrong(String.valueOf(e.getMessage()));
    }
    if (labels != null) {
      reader.labels(labels);
    }
    return reader;
  }

  private static char character(String text) {
    if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
      return '\t';
    }
    if (text.length() != 1) {
      throw new IllegalArgumentException(
          "--delimiter is '" + text + "'; give one character or tab");
    }
    return text.charAt(0);
  }

  static boolean isStandardInput(Path data) {
    return data.toString().equals("-");
  }

  static String name(Path data) {
    return isStandardInput(data) ? STANDARD_INPUT : data.toString();
  }

  static Table read(TableReader reader, Path data, Console console) throws IOException {
    return isStandardInput(data) ? reader.read(console.in(), STANDARD_INPUT) : reader.read(data);
  }

  static RowStream stream(
      TableReader reader, Path data, Console console, Encoding encoding, boolean withTarget)
      throws IOException {
    return isStandardInput(data)
        ? reader.stream(console.in(), STANDARD_INPUT, encoding, withTarget)
        : reader.stream(data, encoding, withTarget);
  }
}
