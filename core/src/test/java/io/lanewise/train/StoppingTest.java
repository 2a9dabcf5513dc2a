package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertSameBits;
import static io.lanewise.train.Fixtures.classifier;
import static io.lanewise.train.Fixtures.fit;
import static io.lanewise.train.Fixtures.noise;
import static io.lanewise.train.Fixtures.plain;
import static io.lanewise.train.Fixtures.regressor;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Network;
import io.lanewise.train.History.Stop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How a fit ends, and what it reports. */
class StoppingTest {
  private final Network network = classifier(6, 20, 3);
  private final Dataset data = noise(network, 40, 1);
  private final Dataset others = noise(network, 30, 3);
  private final TrainerBuilder builder =
      Trainer.builder(network).optimizer(Optimizer.adam(0.01f)).mode(Mode.miniBatch(8));

  @Test
  void byDefaultAFitRunsAllItsEpochs() {
    Trainer trainer = builder.schedule(Schedule.step(2, 0.5f)).build();
    trainer.fit(data, 1);
    History history = trainer.fit(data, 4);
    assertEquals(Stop.EPOCH_LIMIT, history.stop());
    assertFalse(history.converged());
    assertEquals(List.of(2, 3, 4, 5), history.epochs().stream().map(Epoch::number).toList());
    assertEquals(
        List.of(0.01f, 0.005f, 0.005f, 0.0025f),
        history.epochs().stream().map(Epoch::rate).toList());
    assertEquals(Double.NaN, history.epochs().get(0).validationLoss());
    assertEquals(25, trainer.steps());
    assertTrue(history.rowsPerSecond() > 0);
  }

  @Test
  void earlyStoppingRestoresTheBestWeights() {
    List<Network> seen = new ArrayList<>();
    builder.validation(others).earlyStopping(3).listener((epoch, t) -> seen.add(t.network()));
    Trainer trainer = builder.build();
    History history = trainer.fit(data, 500);
    List<Double> losses = history.epochs().stream().map(Epoch::validationLoss).toList();
    int best = losses.indexOf(Collections.min(losses));
    assertEquals(Stop.NO_IMPROVEMENT, history.stop());
    assertEquals(best + 1, history.keptEpoch());
    assertEquals(best + 4, losses.size());
    assertSameBits(seen.get(best), trainer.network());
    assertSameBits(seen.get(best), trainer.published());
    assertEquals(losses.get(best), trainer.loss(others));
  }

  @Test
  void smallImprovementsAreKeptButDoNotRenewThePatience() {
    History history = builder.earlyStopping(3, 100).build().fit(data, 500);
    assertEquals(4, history.epochs().size());
    assertEquals(4, history.keptEpoch());
  }

  @Test
  void aStepAfterEarlyStoppingStartsFromTheRestoredWeights() {
    Trainer trainer = plain(network, 0.3f).validation(others).earlyStopping(3).build();
    trainer.fit(data, 500);
    Trainer fresh = plain(trainer.network(), 0.3f).build();
    trainer.step(data.inputs, data.targets, 5);
    fresh.step(data.inputs, data.targets, 5);
    assertSameBits(fresh.network(), trainer.network());
  }

  @Test
  void aFitOnOtherRowsIsNotJudgedByTheOldBestLoss() {
    Trainer trainer = builder.earlyStopping(2, 0.05).build();
    assertEquals(Stop.NO_IMPROVEMENT, trainer.fit(data, 500).stop());
    double before = trainer.loss(others);
    trainer.fit(others, 3);
    assertTrue(trainer.loss(others) < before);
  }

  @Test
  void newTrainingRowsGetNewPatience() {
    Trainer trainer = builder.validation(others).earlyStopping(2).build();
    trainer.fit(data, 500);
    assertEquals(0, trainer.fit(data, 2).epochs().size());
    assertEquals(2, trainer.fit(noise(network, 40, 7), 2).epochs().size());
  }

  @Test
  void aLargeLossThatFallsIsNoDivergenceButAnInfiniteValidationLossIs() {
    TrainerBuilder line = plain(regressor(1, 1), 0.1f);
    Dataset prices = Dataset.of(new float[] {0, 1}, new float[] {1e7f, 2e7f}, 2);
    assertEquals(Stop.EPOCH_LIMIT, line.build().fit(prices, 5).stop());
    line.validation(Dataset.of(new float[1], new float[] {1e30f}, 1));
    assertThrows(DivergenceException.class, () -> line.build().fit(prices, 5));
  }

  @Test
  void aValidationFractionHoldsOutTheRowsOfTheSplit() {
    Dataset.Split split = data.split(0.25, 5);
    Trainer trainer = builder.seed(5).validation(0.25).build();
    Epoch last = trainer.fit(data, 2).epochs().get(1);
    assertEquals(30, last.rows());
    assertEquals(trainer.loss(split.heldOut()), last.validationLoss());
    assertSameBits(fit(builder.validation(0), split.training(), 2), trainer.network());
  }

  @Test
  void aTableTooSmallToSplitTrainsOnEveryRow() {
    Epoch epoch = builder.validation(0.25).build().fit(noise(network, 4, 1), 1).epochs().get(0);
    assertEquals(4, epoch.rows());
    assertEquals(Double.NaN, epoch.validationLoss());
  }

  @Test
  void aFitEndsAtTheFirstEpochThatReachesTheTargetError() {
    List<Double> losses = new ArrayList<>();
    Trainer trainer = builder.targetError(0.7).listener((e, t) -> losses.add(t.loss(data))).build();
    History history = trainer.fit(data, 500);
    assertEquals(Stop.TARGET_ERROR, history.stop());
    assertTrue(history.converged());
    assertTrue(losses.getLast() <= 0.7 && losses.get(losses.size() - 2) > 0.7);
    assertEquals(List.of(), trainer.fit(data, 500).epochs());
  }

  @Test
  void theListenerOrAnInterruptCancels() {
    History cancelled = builder.listener((epoch, t) -> epoch.number() < 3).build().fit(data, 9);
    assertEquals(Stop.CANCELLED, cancelled.stop());
    assertEquals(3, cancelled.epochs().size());

    Trainer trainer = builder.build();
    Thread.currentThread().interrupt();
    History interrupted = trainer.fit(data, 9);
    assertTrue(Thread.interrupted());
    assertEquals(Stop.CANCELLED, interrupted.stop());
    assertEquals(1, interrupted.epochs().size());
  }

  @Test
  void aCosineScheduleNeverStopsLearning() {
    Schedule cosine = Schedule.cosine(4);
    assertEquals(1, cosine.scale(0));
    assertEquals(0.5, cosine.scale(2), 1e-7);
    assertEquals((1 - Math.sqrt(0.5)) / 2, cosine.scale(100), 1e-7);
  }
}
