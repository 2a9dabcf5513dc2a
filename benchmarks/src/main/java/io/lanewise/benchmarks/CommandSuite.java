package io.lanewise.benchmarks;

import static io.lanewise.benchmarks.Table.Unit.NANOSECONDS;
import static io.lanewise.benchmarks.Table.Unit.RATIO;

import io.lanewise.Activation;
import io.lanewise.benchmarks.TableFile.Kind;
import io.lanewise.model.Model;
import io.lanewise.onnx.Onnx;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Each command of the launcher as a whole process, against {@link BareCommand}. */
final class CommandSuite {
  private static final List<TableFile> TABLES =
      List.of(
          new TableFile(Kind.NUMBERS, 8, 1_000_000),
          new TableFile(Kind.NUMBERS, 1000, 10_000),
          new TableFile(Kind.WORDS, 8, 500_000),
          new TableFile(Kind.LIBSVM, 20_000, 200_000));

  /** Training holds LIBSVM rows dense, so it gets fewer of them. */
  private static final int MOST_TRAINING_VALUES = 100_000_000;

  private static final int FEW_ROWS = 1000;

  private static final List<Object> TRAINING =
      List.of(
          "--hidden=64,64",
          "--optimizer=adam",
          "--dropout=0",
          "--holdout=0",
          "--batch=" + BareCommand.BATCH,
          "--epochs=" + BareCommand.EPOCHS);

  private final Harness harness;
  private final Path folder;
  private final Table table;

  private CommandSuite(Harness harness, Path folder) {
    this.harness = harness;
    this.folder = folder;
    table =
        harness.table(
            "commands",
            "whole processes, against a program that does only the work",
            NANOSECONDS.of("command"),
            NANOSECONDS.of("bare"),
            RATIO.of("cost"));
  }

  static void run(Harness harness) throws IOException {
    Path folder = Files.createTempDirectory("lanewise-bench");
    try {
      new CommandSuite(harness, folder).run();
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
  }

  private void run() throws IOException {
    TableFile first = TABLES.get(0).withRows(FEW_ROWS);
    // Untimed, this builds the launcher's jar and its class data archive.
    model(first, ".lw");

    for (TableFile most : TABLES) {
      int trained = Math.min(most.rows(), MOST_TRAINING_VALUES / most.columns());
      train(most.withRows(FEW_ROWS));
      train(most.withRows(trained));
      score("predict", ".lw", most.withRows(1));
      score("predict", ".lw", most.withRows(FEW_ROWS));
      score("predict", ".lw", most);
      score("eval", ".lw", most);
    }
    score("predict", ".onnx", first.withRows(1));
    score("predict", ".onnx", TABLES.get(0));
    score("eval", ".onnx", first);
    files("tiny");
    files("wide");
    table.summarise();
  }

  private void train(TableFile rows) throws IOException {
    String label = "train " + rows;
    if (harness.isChosen(label)) {
      Path file = rows.in(folder);
      compare(
          label,
          join(List.of("train", file), TRAINING),
          List.of("train", model(rows, ".lw"), file, rows.rows()));
    }
  }

  private void score(String command, String suffix, TableFile rows) throws IOException {
    String label = command + " " + suffix + " " + rows;
    if (!harness.isChosen(label)) {
      return;
    }
    List<Object> words = List.of(command, model(rows, suffix), rows.in(folder));
    compare(label, words, join(words, List.of(rows.rows())));
    if (command.equals("predict")) {
      String ours = Files.readString(folder.resolve("command.out"));
      String bare = Files.readString(folder.resolve("bare.out"));
      if (!ours.substring(ours.indexOf('\n') + 1).equals(bare)) {
        throw new IllegalStateException(label + ": the two programs predict differently");
      }
    }
  }

  private void files(String workload) throws IOException {
    Model model = Model.of(Workload.parse(workload).network(Activation.IDENTITY));
    model.save(folder.resolve("in.lw"));
    Onnx.write(model, folder.resolve("in.onnx"));
    for (String suffix : List.of(".lw", ".onnx")) {
      Path in = folder.resolve("in" + suffix);
      Path out = folder.resolve(suffix.equals(".lw") ? "out.onnx" : "out.lw");
      for (List<?> words : List.of(List.of("inspect", in), List.of("convert", in, out))) {
        String label = words.get(0) + " " + suffix + " " + workload;
        if (harness.isChosen(label)) {
          compare(label, words, words);
        }
      }
    }
  }

  /** A model of the table's first rows, made by the launcher on first use. */
  private Path model(TableFile rows, String suffix) throws IOException {
    Path data = rows.withRows(FEW_ROWS).in(folder);
    Path model = Path.of(data + suffix);
    if (!Files.exists(model)) {
      harness.alternate(
          command(
              suffix.equals(".lw")
                  ? join(List.of("train", data, "--out", model), TRAINING)
                  : List.of("convert", model(rows, ".lw"), model)));
    }
    return model;
  }

  private void compare(String label, List<?> command, List<?> bare) {
    // The bare program gets an archive too: one for each command and kind of model.
    String kind = bare.get(1).toString().endsWith(".onnx") ? "onnx" : "lw";
    Path archive = folder.resolve(bare.get(0) + "-" + kind + ".jsa");
    if (!Files.exists(archive)) {
      harness.alternate(bare("-XX:ArchiveClassesAtExit=" + archive, bare));
    }
    double[][] times =
        harness.alternate(command(command), bare("-XX:SharedArchiveFile=" + archive, bare));
    table.row(label, times[0][0], times[1][0], times[0][0] / times[1][0]);
  }

  private Harness.Trial command(List<?> arguments) {
    Path launcher = Path.of(System.getProperty("lanewise.home", "."), "lanewise");
    return process("command", join(List.of(launcher), arguments));
  }

  /** It gets the flags that the launcher gives. */
  private Harness.Trial bare(String archiveFlag, List<?> arguments) {
    List<Object> java =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "--add-modules=jdk.incubator.vector",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xlog:disable",
            archiveFlag,
            "-cp",
            System.getProperty("java.class.path"),
            BareCommand.class.getName());
    return process("bare", join(java, arguments));
  }

  private Harness.Trial process(String name, List<Object> command) {
    Path errors = folder.resolve(name + ".err");
    ProcessBuilder builder =
        new ProcessBuilder(command.stream().map(String::valueOf).toList())
            .redirectOutput(Redirect.to(folder.resolve(name + ".out").toFile()))
            .redirectError(errors.toFile());
    return () -> {
      long start = System.nanoTime();
      if (builder.start().waitFor() != 0) {
        throw new IllegalStateException(command + " failed:\n" + Files.readString(errors));
      }
      return new double[] {(double) (System.nanoTime() - start)};
    };
  }

  private static List<Object> join(List<?> first, List<?> second) {
    List<Object> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}
