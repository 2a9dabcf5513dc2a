package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertRefused;
import static io.lanewise.train.Fixtures.assertSameBits;
import static io.lanewise.train.Fixtures.classifier;
import static io.lanewise.train.Fixtures.noise;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.lanewise.Network;
import io.lanewise.train.History.Stop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
  private final Network network = classifier(6, 12, 3);
  private final Dataset data = noise(network, 60, 1);

  /** What a store does: it takes the state apart and puts it together again. */
  private static TrainingState stored(TrainingState state) {
    return TrainingState.of(
        new HashMap<>(state.properties()),
        state.latest(),
        state.best().orElse(null),
        state.moments());
  }

  private TrainerBuilder everything() {
    return Trainer.builder(network)
        .optimizer(Optimizer.adamW(0.01f, 0.01f))
        .mode(Mode.miniBatch(7))
        .schedule(Schedule.cosine(40, 0.1f))
        .l2(1e-3f)
        .dropout(0.1f)
        .clipNorm(1)
        .classWeights(1, 2, 0.5f)
        .validation(0.25)
        .earlyStopping(4, 1e-3)
        .seed(9);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"adam(0.01)", "sgd(0.1)", "momentum(0.1, 0.9)", "rmsprop(0.01)", "irprop(0.01)"})
  void fiftyStepsAndFiftyMoreGiveTheBitsOfAHundred(String optimizer) {
    TrainerBuilder builder =
        Trainer.builder(network).optimizer(Optimizer.parse(optimizer)).dropout(0.1f);
    Trainer whole = builder.build();
    Trainer resumed = builder.build();
    for (int step = 0; step < 100; step++) {
      if (step == 50) {
        resumed = Trainer.builder(stored(resumed.state())).build();
      }
      whole.step(data.inputs, data.targets, 9);
      resumed.step(data.inputs, data.targets, 9);
    }
    assertEquals(100, resumed.steps());
    assertSameBits(whole.network(), resumed.network());
  }

  @Test
  void aFitResumedAfterAnyEpochEndsAsTheWholeOneDoes() {
    List<TrainingState> states = new ArrayList<>();
    Trainer whole = everything().listener((epoch, trainer) -> states.add(trainer.state())).build();
    History history = whole.fit(data, 40);
    assertEquals(Stop.NO_IMPROVEMENT, history.stop());
    for (int done = 1; done <= states.size(); done++) {
      Trainer ended = everything().build();
      ended.fit(data, done);
      TrainingState betweenFits = stored(ended.state());
      assertSameBits(ended.network(), Trainer.builder(betweenFits).build().network());
      for (TrainingState state : List.of(stored(states.get(done - 1)), betweenFits)) {
        Trainer resumed = Trainer.builder(state).build();
        assertEquals(history.keptEpoch(), resumed.fit(data, 40 - done).keptEpoch());
        assertEquals(whole.state().properties(), resumed.state().properties());
        assertSameBits(whole.network(), resumed.network());
        assertSameBits(whole.state().latest(), resumed.state().latest());
      }
    }
  }

  @Test
  void anotherRateKeepsTheMomentsAndAnotherRuleStartsAfresh() {
    Trainer first = Trainer.builder(network).build();
    first.fit(data, 1);
    TrainingState state = first.state();
    Trainer slower = Trainer.builder(state).optimizer(Optimizer.adam(1e-5f)).build();
    assertArrayEquals(state.moments(), slower.state().moments());
    Trainer other = Trainer.builder(state).optimizer(Optimizer.momentum(0.1f, 0.9f)).build();
    assertArrayEquals(new float[(int) network.parameters()], other.state().moments()[0]);
  }

  @Test
  void aStateDoesNotChangeWithItsTrainerOrItsCopies() {
    Trainer trainer = Trainer.builder(network).build();
    trainer.fit(data, 1);
    TrainingState state = trainer.state();
    float[][] moments = trainer.state().moments();
    state.moments()[0][0]++;
    trainer.fit(data, 1);
    assertArrayEquals(moments, state.moments());
    assertEquals(1, state.epochs());
    assertEquals(2, state.steps());
  }

  @Test
  void partsThatDoNotFitAreRefused() {
    Trainer trainer = everything().build();
    trainer.fit(data, 2);
    TrainingState state = trainer.state();
    Map<String, String> text = state.properties();
    for (String key : text.keySet()) {
      Map<String, String> broken = new HashMap<>(text);
      broken.remove(key);
      assertRefused(() -> TrainingState.of(broken, network, network, state.moments()), key);
      broken.put(key, "?");
      assertRefused(() -> TrainingState.of(broken, network, network, state.moments()), "?");
    }
    assertRefused(() -> TrainingState.of(text, network, network, new float[2][5]), "5", "123");
    assertRefused(() -> TrainingState.of(text, network, network, new float[1][123]), "1", "2");
    assertRefused(
        () -> TrainingState.of(text, network, classifier(6, 11, 3), state.moments()), "layers");
  }
}
