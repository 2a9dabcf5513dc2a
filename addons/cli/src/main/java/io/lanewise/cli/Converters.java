package io.lanewise.cli;

import io.lanewise.Activation;
import io.lanewise.train.Mode;
import io.lanewise.train.Schedule;
import java.nio.charset.Charset;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** How the text of an option becomes a value. */
final class Converters {
  /** A column in a list, where double quotes keep a name with a comma whole. */
  static final class Column implements CommandLine.ITypeConverter<String> {
    @Override
    public String convert(String text) {
      String name = text.strip();
      boolean quoted = name.length() > 1 && name.startsWith("\"") && name.endsWith("\"");
      return quoted ? name.substring(1, name.length() - 1) : name;
    }
  }

  private Converters() {}

  static CommandLine configure(CommandLine parser) {
    register(parser, Activation.class, Activation::parse);
    register(parser, Mode.class, Mode::parse);
    register(parser, Schedule.class, Schedule::parse);
    register(parser, Charset.class, Converters::charset);
    // A column may well be named "@id".
    return parser.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'" + name + "' is no known encoding; give one such as windows-1252 or UTF-16", e);
    }
  }

  /** Keeps the exception's class name out of the message. */
  private static <T> void register(CommandLine parser, Class<T> type, Function<String, T> parse) {
    // A lambda would keep picocli's own converters out of the class data archive.
    parser.registerConverter(
        type,
        new CommandLine.ITypeConverter<T>() {
          @Override
          public T convert(String text) {
            try {
              return parse.apply(text);
            } catch (IllegalArgumentException e) {
              throw new TypeConversionException(e.getMessage());
            }
          }
        });
  }
}
