package io.lanewise.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * Declares a command's arguments to picocli, each with what receives its value. Annotations would
 * do the same, but the JVM generates classes to read them, which takes a third of a short command.
 */
final class Options {
  final CommandSpec spec = CommandSpec.create();

  /** Hands over the value of each argument that was given. */
  static void deliver(ParseResult parsed) {
    for (ArgSpec given : parsed.matchedArgs()) {
      @SuppressWarnings("unchecked") // It was declared together with the value's type.
      Consumer<Object> receiver = (Consumer<Object>) given.userObject();
      receiver.accept(given.getValue());
    }
  }

  void describe(String... lines) {
    spec.usageMessage().description(lines);
  }

  void examples(String... lines) {
    spec.usageMessage().footer(lines);
  }

  /** For a command with many options: its help lists them as declared, and not in the synopsis. */
  void listInOrder() {
    spec.usageMessage().sortOptions(false).abbreviateSynopsis(true);
  }

  /** The next argument that has no name. */
  void path(String label, Consumer<Path> receiver, String help) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .index(Integer.toString(spec.positionalParameters().size()))
            .required(true)
            .paramLabel(label)
            .type(Path.class)
            .userObject(receiver)
            .description(help)
            .build());
  }

  <T> void value(String name, String label, Class<T> type, Consumer<T> receiver, String help) {
    OptionSpec.Builder option = option(name, type, receiver, help).paramLabel(label);
    spec.addOption((type.isArray() ? option.splitRegex(",") : option).build());
  }

  void flag(String name, Consumer<Boolean> receiver, String help) {
    spec.addOption(option(name, boolean.class, receiver, help).initialValue(false).build());
  }

  /** A flag that has a form with "no-" too. */
  void yesOrNo(String name, Consumer<Boolean> receiver, String help) {
    spec.addOption(option(name, Boolean.class, receiver, help).negatable(true).build());
  }

  void words(String name, String label, Consumer<List<String>> receiver, String help) {
    spec.addOption(list(name, label, receiver, help).build());
  }

  void columns(String name, Consumer<List<String>> receiver, String help) {
    spec.addOption(
        list(name, "COLUMN", receiver, help).converters(new Converters.Column()).build());
  }

  /** The exception for wrong usage of this command. */
  ParameterException wrong(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  private static OptionSpec.Builder list(String name, String label, Object receiver, String help) {
    return option(name, List.class, receiver, help)
        .auxiliaryTypes(String.class)
        .splitRegex(",")
        .paramLabel(label);
  }

  private static OptionSpec.Builder option(
      String name, Class<?> type, Object receiver, String help) {
    return OptionSpec.builder(name).type(type).userObject(receiver).description(help);
  }
}
