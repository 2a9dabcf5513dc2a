package io.lanewise.cli;

import com.google.gson.JsonObject;
import io.lanewise.Backend;
import io.lanewise.cli.TrainingOptions.Family;
import io.lanewise.data.RowStream;
import io.lanewise.data.Rows;
import io.lanewise.data.Table;
import io.lanewise.data.TableReader;
import io.lanewise.data.Task;
import io.lanewise.model.Encoding;
import io.lanewise.model.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class TrainCommand implements Action {
  private static final int FEW_CLASSES = 20;
  private static final int ROWS_A_CLASS = 5;

  private final Options options;
  private final TargetOptions target;
  private final TrainingOptions training;
  private final BackendOption backend;
  private final ReadOptions reading;

  @SuppressWarnings("NullAway.Init") // It is required.
  private Path dataPath;

  private @Nullable Path test;
  private @Nullable Path testLabels;
  private @Nullable Path out;
  private @Nullable Path resume;
  private @Nullable Path report;
  private boolean json;
  private int threads = 1;
  private List<String> numeric = List.of();
  private List<String> categorical = List.of();

  TrainCommand(Options options) {
    this.options = options;
    options.describe(
        "Trains a model on a table, and scores it on rows that it did not learn from.",
        "Whatever is not given is chosen to suit the table's size.");
    options.examples(
        "%nExamples:",
        "  lanewise train houses.csv --target price --out houses.lw --report houses.html",
        "  lanewise train train.csv --test test.csv --hidden 256,128 --epochs 20 --json",
        "  lanewise train images.gz --labels labels.gz --out digits.lw",
        "  lanewise train and.csv --type perceptron",
        "  lanewise train houses.csv --resume houses.lw --out houses.lw");
    options.listInOrder();
    options.path("DATA", given -> dataPath = given, ReadOptions.DATA_HELP);
    target = new TargetOptions(options);
    options.value(
        "--test",
        "DATA",
        Path.class,
        given -> test = given,
        "Rows to score the model on. They never steer training.");
    options.value(
        "--test-labels",
        "IDX",
        Path.class,
        given -> testLabels = given,
        "The labels of an IDX --test.");
    options.value(
        "--out",
        "MODEL",
        Path.class,
        given -> out = given,
        "Where to save the model. It is a checkpoint too, kept up while the run lasts.");
    options.value(
        "--resume",
        "MODEL",
        Path.class,
        given -> resume = given,
        "Finish an interrupted run, or train a model for --epochs more.");
    options.value(
        "--report",
        "FILE.html",
        Path.class,
        given -> report = given,
        "Write a page with the learning curves and the scores.");
    options.flag("--json", given -> json = given, "Print the summary as one JSON object.");
    training = new TrainingOptions(options);
    options.value(
        "--threads",
        "N",
        Integer.class,
        given -> threads = given,
        "Threads to share large batches among; the model is the same. Default: 1.");
    backend = new BackendOption(options);
    options.columns("--numeric", given -> numeric = given, "Columns to read as numbers.");
    options.columns(
        "--categorical", given -> categorical = given, "Columns to read as categories.");
    reading = new ReadOptions(options);
  }

  @Override
  public void run(Console console) throws IOException {
    check();
    Model resumed =
        resume == null ? null : target.withTarget(ModelFiles.load(resume, List.of()), console);
    boolean sameRun =
        resumed != null
            && RunRecord.plannedEpochs(resumed) > 0
            && training.keepsEpochsOf(resumed.properties());
    TrainingOptions given =
        resumed == null ? training : training.over(resumed.properties(), sameRun);
    Encoding encoding = resumed == null ? null : resumed.encoding();
    Table table = ReadOptions.read(reader(encoding), dataPath, console);
    if (training.type != Family.MLP && target.task == null) {
      requireClasses(table);
    }
    Plan plan = new Plan(given, table.rows());
    // An interrupted run keeps its split, whether or not --test is given again.
    double holdout =
        plan.holdout(
            (resumed != null && sameRun) ? TrainingData.usedEveryRow(resumed) : (test != null));
    TrainingData data = TrainingData.of(table, encoding, holdout, given.seed);
    console.note(data.notes());
    train(plan, data, new Run(plan, data, resumed, sameRun), console);
  }

  /** Finds what it can before the slow work starts. */
  private void check() throws IOException {
    training.check();
    if (threads < 1) {
      throw options.wrong("--threads is " + threads + "; give 1 or more");
    }
    if (testLabels != null && test == null) {
      throw options.wrong("--test-labels needs --test, the file that they label");
    }
    if (test != null && ReadOptions.isStandardInput(test) && test.equals(dataPath)) {
      throw options.wrong("only one of DATA and --test can be standard input");
    }
    if (training.type != Family.MLP && target.task == Task.REGRESS) {
      throw options.wrong(
          "--type "
              + Text.name(training.type)
              + " tells classes apart; for a linear regression, use"
              + " --hidden 0");
    }
    if (out != null && ModelFiles.isOnnxName(out)) {
      throw options.wrong(
          "--out saves a Lanewise model; name it such as model.lw, and then use convert");
    }
    backend.check();
    if (out != null) {
      ModelFiles.checkOutput(out, dataPath, target.labels, test, testLabels);
    }
    if (report != null) {
      ModelFiles.checkOutput(report, dataPath, target.labels, test, testLabels, resume, out);
    }
  }

  /** Single neurons have their target read as classes, which measurements would all become. */
  private void requireClasses(Table table) {
    int classes = table.labels().size();
    if (classes > FEW_CLASSES && table.rows() < ROWS_A_CLASS * classes) {
      throw new IllegalArgumentException(
          "the target has "
              + classes
              + " different values in "
              + table.rows()
              + " rows, but --type "
              + Text.name(training.type)
              + " tells classes apart; use --hidden 0 for a linear regression, or give --task classify");
    }
  }

  private TableReader reader(@Nullable Encoding resumed) {
    TableReader reader = resumed == null ? target.reader(reading) : target.reader(reading, resumed);
    if (training.type != Family.MLP) {
      reader.task(Task.CLASSIFY);
    }
    return reader.numeric(numeric).categorical(categorical);
  }

  /** Read before training, so that a fault in the file does not cost the run. */
  private Rows testRows(Path path, Encoding encoding, Console console) throws IOException {
    try (RowStream stream =
        ReadOptions.stream(
            target.readerWithLabels(reading, testLabels), path, console, encoding, true)) {
      Rows rows = stream.readAll();
      if (rows.count() == 0) {
        throw new IllegalArgumentException(
            ReadOptions.name(path) + " has no row with a value in the target column");
      }
      for (String note : stream.notes()) {
        console.note("test rows: " + note);
      }
      return rows;
    }
  }

  private void train(Plan plan, TrainingData data, Run run, Console console) throws IOException {
    Rows scored = data.heldOut() == null ? data.training() : data.heldOut();
    Summary.Scored kind = data.heldOut() == null ? Summary.Scored.TRAINING : Summary.Scored.HOLDOUT;
    if (test != null) {
      scored = testRows(test, data.encoding(), console);
      kind = Summary.Scored.TEST;
    }
    Backend used = backend.forJob(run.flops());
    Run.Result result = run.train(used, threads, out, console);
    Model model = result.model();
    Evaluation evaluation =
        Evaluation.of(model, new Inference(model.network(), backend, run.flops()));
    evaluation.add(scored);
    Summary summary =
        new Summary(plan, data, model, result.history(), evaluation, kind, backend.describe(used));
    if (report != null) {
      // The page may be passed on, so it names no folder.
      Report.write(
          report, ReadOptions.name(dataPath.getName(dataPath.getNameCount() - 1)), summary);
      console.note("wrote " + report);
    }
    if (json) {
      JsonObject object = new JsonObject();
      backend.addTo(object, used);
      summary.addTo(object);
      console.print(List.of(object.toString()));
    } else {
      console.print(summary.lines(out));
    }
  }
}
