package io.lanewise.cli;

import io.lanewise.Backend;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command, and exits with 0 if it was done, 1 if it failed and 2 for wrong usage. */
public final class Main {
  private static final List<String> COMMANDS =
      List.of("train", "predict", "eval", "inspect", "convert", "doctor", "bench");

  private static final List<String> LOADING =
      List.of("train", "predict", "eval", "inspect", "convert");

  private Main() {}

  /** Slow first uses that do not depend on the arguments, made while those are parsed. */
  private static final class Preparation extends Thread {
    private final String command;

    Preparation(String command) {
      super("preparation");
      this.command = command;
      setDaemon(true);
    }

    @Override
    public void run() {
      Backend.active();
      if (!command.equals("predict") && !command.equals("convert")) {
        Text.significant(1); // JDK 25 takes 15 ms to initialise BigDecimal.
      }
    }
  }

  /** Runs the command that the arguments name, on the process's own streams. */
  public static void main(String[] args) {
    System.setProperty("java.util.logging.SimpleFormatter.format", "%5$s%n");
    if (args.length > 0 && LOADING.contains(args[0])) {
      new Preparation(args[0]).start();
    }
    Console console =
        new Console(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Boolean.getBoolean("lanewise.terminal"));
    int status = run(console, args);
    if (status != 0) { // Exit first starts the logging system.
      System.exit(status);
    }
  }

  static int run(Console console, String... args) {
    try {
      Map<String, Action> actions = new HashMap<>();
      ParseResult parsed = parser(console, args, actions).parseArgs(args);
      if (CommandLine.printHelpIfRequested(parsed)) {
        return 0;
      }
      if (!parsed.hasSubcommand()) {
        console.note(parsed.commandSpec().commandLine().getUsageMessage().lines().toList());
        return 2;
      }
      Options.deliver(parsed.subcommand());
      Objects.requireNonNull(actions.get(parsed.subcommand().commandSpec().name())).run(console);
      return 0;
    } catch (ParameterException e) {
      console.note("lanewise: " + e.getMessage());
      if (e instanceof UnmatchedArgumentException unknown && !unknown.getSuggestions().isEmpty()) {
        console.note("Did you mean " + String.join(" or ", unknown.getSuggestions()) + "?");
      }
      console.note("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
      return 2;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (Failures.isClosedPipe(e)) {
        return 0;
      }
      console.note("lanewise: " + Failures.describe(e));
      if (Boolean.getBoolean("lanewise.trace")) {
        e.printStackTrace(new PrintWriter(console.err(), true, StandardCharsets.UTF_8));
      }
      return 1;
    }
  }

  /** Also puts each command that it knows into the map. */
  private static CommandLine parser(Console console, String[] args, Map<String, Action> actions) {
    // Each of these would have picocli load a large part of the JDK for types that no option has.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");
    CommandSpec root = CommandSpec.create().name("lanewise").version("lanewise " + version());
    root.addOption(
        OptionSpec.builder("-h", "--help")
            .usageHelp(true)
            .scopeType(ScopeType.INHERIT)
            .order(Integer.MAX_VALUE)
            .description("Show this help.")
            .build());
    root.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    root.usageMessage()
        .description("Trains and runs dense neural networks.")
        .footer(
            "%nExamples:",
            "  lanewise train houses.csv --target price --out houses.lw --report houses.html",
            "  lanewise predict houses.lw new-houses.csv > prices.csv",
            "  lanewise convert houses.lw houses.onnx",
            "%nEach command has its own --help.",
            "Exit status: 0 done, 1 bad input or a failed run, 2 wrong usage.");
    CommandLine parser = new CommandLine(root);
    // Declaring options is slow, so only those of the command that was asked for are.
    boolean known = args.length > 0 && COMMANDS.contains(args[0]);
    for (String name : known ? List.of(args[0]) : COMMANDS) {
      Options options = new Options();
      actions.put(name, command(name, options));
      parser.addSubcommand(name, options.spec);
    }
    return Converters.configure(parser)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(26)
        .setOut(new PrintWriter(console.out(), true, StandardCharsets.UTF_8));
  }

  private static Action command(String name, Options options) {
    return switch (name) {
      case "train" -> new TrainCommand(options);
      case "predict" -> new PredictCommand(options);
      case "eval" -> new EvalCommand(options);
      case "inspect" -> new InspectCommand(options);
      case "convert" -> new ConvertCommand(options);
      case "doctor" -> new DoctorCommand(options);
      default -> new BenchCommand(options);
    };
  }

  static String version() {
    return Objects.requireNonNullElse(
        Main.class.getPackage().getImplementationVersion(), "(not packaged)");
  }
}
