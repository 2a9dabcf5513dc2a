package io.lanewise.cli;

import io.lanewise.model.Model;
import io.lanewise.train.TrainingState;
import java.util.HashMap;
import java.util.Map;

/** How far the run of {@code train} that made a model got, kept among the model's properties. */
final class RunRecord {
  /** Only an unfinished run has this property: the epoch at which it was to end. */
  private static final String PLANNED = "train.plannedEpochs";

  private static final String EPOCHS = "train.epochs";
  private static final String CONVERGED = "train.converged";

  private RunRecord() {}

  /** The epoch at which the model's interrupted run was to end; 0 if it was not interrupted. */
  static int plannedEpochs(Model model) {
    return model.trainingState().isEmpty()
        ? 0
        : Integer.parseInt(model.properties().getOrDefault(PLANNED, "0"));
  }

  /** How many epochs {@code train} ran for this model; 0 if it was made in another way. */
  static int epochs(Model model) {
    return Integer.parseInt(model.properties().getOrDefault(EPOCHS, "0"));
  }

  static boolean converged(Model model) {
    return Boolean.parseBoolean(model.properties().get(CONVERGED));
  }

  /** The model at the end of a run. */
  static Model finished(Model start, TrainingState state, boolean converged) {
    return withState(start, state, CONVERGED, Boolean.toString(converged));
  }

  /** The model part of the way through a run that is to end at {@code plannedEpochs}. */
  static Model unfinished(Model start, TrainingState state, int plannedEpochs) {
    return withState(start, state, PLANNED, Integer.toString(plannedEpochs));
  }

  private static Model withState(Model start, TrainingState state, String key, String value) {
    Map<String, String> properties = new HashMap<>(start.properties());
    properties.remove(PLANNED);
    properties.remove(CONVERGED);
    properties.put(EPOCHS, Integer.toString(state.epochs()));
    properties.put(key, value);
    return start.withNetwork(state.network()).withTrainingState(state).withProperties(properties);
  }
}
