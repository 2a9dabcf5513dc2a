package io.lanewise.cli;

import io.lanewise.data.TableReader;
import io.lanewise.data.Task;
import io.lanewise.model.Encoding;
import io.lanewise.model.Feature;
import io.lanewise.model.Model;
import io.lanewise.model.Target;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where the true values are, and whether they are classes or numbers. */
final class TargetOptions {
  @Nullable String column;
  @Nullable Task task;
  @Nullable Path labels;

  TargetOptions(Options options) {
    options.value(
        "--target",
        "COLUMN",
        String.class,
        given -> column = given,
        "The column to predict: a name, or a number from 1. Default: the one that the model"
            + " names, or else the last.");
    options.value(
        "--task",
        "classify|regress",
        Task.class,
        given -> task = given,
        "Whether the target is a class or a number. Default: found out, and stated.");
    options.value(
        "--labels", "IDX", Path.class, given -> labels = given, "The labels of an IDX file.");
  }

  TableReader reader(ReadOptions reading) {
    return readerWithLabels(reading, labels);
  }

  /** A reader that finds the target of a model which is to be trained further. */
  TableReader reader(ReadOptions reading, Encoding model) {
    TableReader reader = reader(reading).task(taskOf(model.target()));
    if (column != null || model.isIdentity()) {
      return reader;
    }
    return reader.target(
        model.target() instanceof Target.Classes classes
            ? classes.name()
            : ((Target.Values) model.target()).columns().get(0).name());
  }

  private static Task taskOf(Target target) {
    return target instanceof Target.Classes ? Task.CLASSIFY : Task.REGRESS;
  }

  TableReader readerWithLabels(ReadOptions reading, @Nullable Path labelFile) {
    TableReader reader = reading.reader(labelFile);
    if (column != null) {
      reader.target(column);
    }
    if (task != null) {
      reader.task(task);
    }
    return reader;
  }

  /** Gives a meaning to the outputs of an imported model that states none. */
  Model withTarget(Model model, Console console) {
    Target target = model.encoding().target();
    int outputs = model.network().outputs();
    boolean bare = target instanceof Target.Values values && values.columns().isEmpty();
    Task own = taskOf(target);
    if (!bare) {
      if (task != null && task != own) {
        throw new IllegalArgumentException(
            "--task is " + Text.name(task) + ", but the model was made to " + Text.name(own));
      }
      return model;
    }
    boolean classes =
        task == null ? outputs > 1 || model.scores().probabilities() : task == Task.CLASSIFY;
    if (classes) {
      List<String> names =
          IntStream.range(0, Math.max(2, outputs)).mapToObj(Integer::toString).toList();
      console.note(
          "the model names no target, so its outputs are taken for the classes 0 to "
              + (names.size() - 1));
      target = new Target.Classes("target", names);
    } else if (outputs == 1) {
      console.note(
          "the model names no target, so its output is taken for a number; --task classify takes"
              + " it for the logit of class 1");
      target = new Target.Values(List.of(Feature.Numeric.unscaled("target")));
    } else {
      throw new IllegalArgumentException(
          "the model has "
              + outputs
              + " outputs, but one target column can check only one number;"
              + " choose an output with --outputs, or compare what predict writes");
    }
    return Model.of(model.network(), model.encoding().withTarget(target), model.scores())
        .withRanges(model.inputRanges(), model.outputRanges());
  }
}
