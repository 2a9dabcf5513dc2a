package io.lanewise.train;

import static io.lanewise.train.Fixtures.assertSameBits;
import static io.lanewise.train.Fixtures.fit;
import static io.lanewise.train.Fixtures.network;
import static io.lanewise.train.Fixtures.noise;
import static io.lanewise.train.Fixtures.parameters;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanewise.Activation;
import io.lanewise.Network;
import io.lanewise.Predictor;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Learning while serving, and objects that threads share. */
class ServingTest {
  private static final int READERS = 16;
  private static final int ROWS = 24;

  private final Network network = network(Activation.RELU, Activation.SOFTMAX, 12, 40, 18, 5);
  private final Dataset data = noise(network, ROWS, 1);

  @Test
  void snapshotsArePublishedOnlyWhenDueAndNeverChange() {
    Trainer trainer = Trainer.builder(network).publishEvery(2).build();
    trainer.step(data.inputs, data.targets, ROWS);
    assertSame(network, trainer.published());
    trainer.step(data.inputs, data.targets, ROWS);
    Network second = trainer.published();
    float[] weights = parameters(trainer.network());
    trainer.step(data.inputs, data.targets, ROWS);
    assertSame(second, trainer.published());
    assertArrayEquals(weights, parameters(second));
    trainer.publish();
    assertSameBits(trainer.network(), trainer.published());
  }

  @Test
  void aReaderDoesNotWaitForAFit() {
    List<Network> read = new ArrayList<>();
    EpochListener askAnotherThread =
        (epoch, trainer) ->
            read.add(
                CompletableFuture.supplyAsync(trainer::published)
                    .orTimeout(60, TimeUnit.SECONDS)
                    .join());
    fit(Trainer.builder(network).listener(askAnotherThread), data, 1);
    assertEquals(List.of(network), read);
  }

  @Test
  void threadsThatShareATrainerLoseNoUpdate() throws Exception {
    Trainer shared = Trainer.builder(network).dropout(0.1f).build();
    inThreads(
        4,
        thread -> {
          for (int i = 0; i < 100; i++) {
            shared.step(data.inputs, data.targets, ROWS);
          }
        });
    TrainerBuilder alone = Trainer.builder(network).dropout(0.1f).shuffle(false);
    assertSameBits(fit(alone, data, 400), shared.network());
  }

  @Test
  void aPredictorSharedByMistakeGivesTheRightBitsOrAnError() throws Exception {
    Predictor shared = network.predictor();
    float[] expected = network.predict(data.inputs);
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(500);
    inThreads(
        4,
        thread -> {
          int rows = 1 + thread / 2 * 5;
          float[] wanted = Arrays.copyOfRange(expected, thread * 5, (thread + rows) * 5);
          float[] outputs = new float[rows * 5];
          do {
            try {
              shared.predict(data.inputs, thread * 12, outputs, 0, rows);
              assertArrayEquals(wanted, outputs);
            } catch (IllegalStateException | ConcurrentModificationException e) {
              assertTrue(e.getMessage().contains("thread"), e.getMessage());
            }
          } while (System.nanoTime() < end);
        });
  }

  /** Give -Dlanewise.soak.seconds=600 for the full soak. */
  @Test
  void readersGetTheBitsOfSerialRunsWhileATrainerPublishes() throws Exception {
    long length = TimeUnit.SECONDS.toNanos(Long.getLong("lanewise.soak.seconds", 3));
    Trainer trainer = Trainer.builder(network).dropout(0.2f).l2(1e-3f).build();
    Map<Network, float[]> serial = Collections.synchronizedMap(new WeakHashMap<>());
    serial.put(network, network.predict(data.inputs));
    // The heap is measured while no thread runs, or it would hold their latest garbage too.
    long checked = serve(trainer, serial, length / 4);
    long early = liveHeap(serial);
    checked += serve(trainer, serial, length - length / 4);
    long late = liveHeap(serial);
    String report =
        "%d snapshots, %d checks, heap %d then %d bytes"
            .formatted(trainer.steps(), checked, early, late);
    assertTrue(late - early < 4 << 20, report);
    assertEquals(Set.of(network, trainer.published()), reachable(serial));
    if (Long.getLong("lanewise.soak.seconds") != null) {
      System.out.println(report);
    }
  }

  /** One thread trains and publishes while the readers score. Returns the number of checks. */
  private long serve(Trainer trainer, Map<Network, float[]> serial, long nanos) throws Exception {
    long start = System.nanoTime();
    AtomicLong checked = new AtomicLong();
    inThreads(
        READERS + 1,
        thread -> {
          Random random = new Random(thread);
          do {
            if (thread < READERS) {
              Network snapshot = random.nextInt(4) == 0 ? network : trainer.published();
              checkSomeRows(snapshot, serial.get(snapshot), random);
              checked.incrementAndGet();
            } else {
              trainer.step(data.inputs, data.targets, ROWS);
              serial.put(trainer.network(), trainer.network().predict(data.inputs));
              trainer.publish();
            }
          } while (System.nanoTime() - start < nanos);
        });
    return checked.get();
  }

  private void checkSomeRows(Network snapshot, float[] expected, Random random) {
    int from = random.nextInt(ROWS);
    int to = from + 1 + random.nextInt(ROWS - from);
    float[] outputs = new float[(to - from) * 5];
    if (random.nextBoolean()) {
      outputs = snapshot.predict(Arrays.copyOfRange(data.inputs, from * 12, to * 12));
    } else {
      snapshot.predictor().predict(data.inputs, from * 12, outputs, 0, to - from);
    }
    assertArrayEquals(Arrays.copyOfRange(expected, from * 5, to * 5), outputs);
  }

  /** A weak map drops an entry only once another thread has reported that its key is gone. */
  private static long liveHeap(Map<Network, float[]> serial) {
    System.gc();
    while (serial.size() > reachable(serial).size()) {
      LockSupport.parkNanos(1_000_000);
    }
    // The serial collector leaves some dead objects in place, except in every fourth collection.
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 4; i++) {
      System.gc();
      least = Math.min(least, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
    return least;
  }

  /** Unlike the map's size, its keys leave out at once what a collection has freed. */
  private static Set<Network> reachable(Map<Network, float[]> serial) {
    return Set.of(serial.keySet().toArray(Network[]::new));
  }

  private static void inThreads(int threads, IntConsumer work) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Callable<Object>> tasks =
          IntStream.range(0, threads)
              .mapToObj(thread -> Executors.callable(() -> work.accept(thread)))
              .toList();
      for (Future<Object> result : pool.invokeAll(tasks)) {
        result.get();
      }
    } finally {
      pool.shutdownNow();
    }
  }
}
