package io.lanewise.cli;

import io.lanewise.data.RowStream;
import io.lanewise.data.Table;
import io.lanewise.data.TableReader;
import io.lanewise.model.Encoding;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of every command that reads a table. Each overrides what the reader finds out. */
final class ReadOptions {
  static final String DATA_HELP =
      "A CSV, TSV, LIBSVM or IDX file, gzipped or not; - for standard input.";

  private static final String STANDARD_INPUT = "standard input";

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--ignore",
      split = ",",
      converter = Converters.Column.class,
      paramLabel = "COLUMN",
      description = "Columns to leave out.")
  List<String> ignore = new ArrayList<>();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The text's encoding, such as windows-1252. Default: UTF-8.")
  @Nullable Charset charset;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What separates the cells: one character, or 'tab'.")
  @Nullable String delimiter;

  @Option(names = "--decimal", paramLabel = "CHAR", description = "The decimal mark: . or ,")
  @Nullable Character decimal;

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether the first row names the columns.")
  @Nullable Boolean header;

  @Option(names = "--skip-lines", paramLabel = "N", description = "Lines to skip at the start.")
  @Nullable Integer skipLines;

  @Option(
      names = "--missing",
      split = ",",
      paramLabel = "TEXT",
      description = "More ways to write a missing value, beside an empty cell, NA, NaN and ?.")
  List<String> missing = new ArrayList<>();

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
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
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
