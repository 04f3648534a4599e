package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Autosave;
import dev.worldstore.DirtySet;
import dev.worldstore.RecordCodec;
import dev.worldstore.RecordType;
import dev.worldstore.SaveSchedule;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStatus;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Sneaky;
import dev.worldstore.testing.Worlds;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the game's code throws, and however long it blocks, what is committed gets saved. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CallbacksTest {
  private static final String FAILURES = "dev.worldstore.testing.Sneaky#failures";
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final RecordType<byte[]> BLOBS = RecordType.bytes("blob", 1);
  private static final WorldOptions OPTIONS =
      WorldOptions.defaults().withBlocks(List.of("air", "stone")).withBackups(false);

  @TempDir Path folder;

  private final Heard heard = new Heard();
  private final CompletableFuture<Integer> released = new CompletableFuture<>();
  private final AtomicInteger blocked = new AtomicInteger();

  @AfterEach
  void release() {
    released.complete(0);
  }

  private int block() {
    blocked.incrementAndGet();
    return released.join();
  }

  private static long edit(World world) {
    return world.change("a").setBlock((int) world.revision(), 0, 0, 1).commit();
  }

  private static Clock clock(InstantSource source) {
    return source.withZone(ZoneOffset.UTC);
  }

  private static CompletableFuture<Void> inBackground(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  private void assertFreeWithEdits(long edits) {
    try (World world = Worlds.open(folder, OPTIONS)) {
      assertThat(Worlds.rows(world, "SELECT count(*) FROM block_edits"))
          .containsExactly("" + edits);
      Worlds.assertConsistent(world);
    }
  }

  @ParameterizedTest
  @MethodSource(FAILURES)
  void whatIsThrownInTheBackgroundBecomesAWarning(Throwable failure) {
    AtomicBoolean broken = new AtomicBoolean();
    WorldListener listener =
        new WorldListener() {
          @Override
          public void onStatus(WorldStatus status) {
            Sneaky.raise(failure);
          }
        };
    WorldOptions options =
        OPTIONS
            .withBackups(true)
            .withTerrain((dimension, x, y, z) -> Sneaky.<Integer, RuntimeException>raise(failure))
            .withClock(clock(() -> broken.get() ? Sneaky.raise(failure) : Instant.now()))
            .withListener(Runnable::run, listener)
            .withListener(task -> Sneaky.raise(failure), listener);
    try (World world = Worlds.open(folder, heard.options(options))) {
      Runnable resume = Worlds.stall(world);
      var continuation = world.whenDurable(edit(world)).thenRun(() -> Sneaky.raise(failure));
      CompletableFuture<Void> next = world.whenDurable(edit(world));
      broken.set(true);
      resume.run();
      assertThat(next).succeedsWithin(LONG);
      assertThat(continuation).failsWithin(LONG);
      assertThat(world.readAsync(same -> Sneaky.raise(failure))).failsWithin(LONG);
      assertThat(heard.await(Warning.Kind.TERRAIN_FAILED)).contains("on purpose");
      assertThat(heard.await(Warning.Kind.SAVE_FAILED)).contains("clock", "on purpose");
    }
    assertFreeWithEdits(2);
  }

  @ParameterizedTest
  @MethodSource(FAILURES)
  void whatIsThrownInACallReachesTheCallerAndTheWorldIsFreed(Throwable failure) {
    Worlds.open(folder, OPTIONS).close();
    WorldOptions cleanup =
        OPTIONS.withCleanup(
            opening -> {
              edit(opening);
              Sneaky.raise(failure);
            });
    assertThatThrownBy(() -> Worlds.open(folder, cleanup)).isSameAs(failure);
    assertThatThrownBy(
            () -> Worlds.open(folder, OPTIONS.withTerrainFrom(opening -> Sneaky.raise(failure))))
        .isSameAs(failure);
    assertThatThrownBy(
            () ->
                Worlds.open(
                    folder,
                    OPTIONS
                        .withClock(clock(() -> Sneaky.raise(failure)))
                        .withCleanup(CallbacksTest::edit)))
        .isSameAs(failure);

    World world = Worlds.open(folder, OPTIONS);
    assertThatThrownBy(() -> world.query("SELECT 1", LONG, row -> Sneaky.raise(failure)))
        .isSameAs(failure);
    assertThatThrownBy(() -> world.change("a").put(failing(failure), "x", "value"))
        .hasStackTraceContaining("on purpose");
    world.autosave(SaveSchedule.defaults(), save -> Sneaky.raise(failure));
    world.autosave(SaveSchedule.defaults(), save -> save.setBlock(-1, 0, 0, 1));
    edit(world);
    assertThatThrownBy(world::close).hasStackTraceContaining("on purpose");
    assertFreeWithEdits(3);
  }

  @ParameterizedTest
  @MethodSource(FAILURES)
  void aMarkedRecordThatThrowsHoldsUpNoOther(Throwable failure) {
    World world = Worlds.open(folder, OPTIONS);
    DirtySet<String> unencodable = world.dirtySet(failing(failure));
    DirtySet<byte[]> blobs = world.dirtySet(BLOBS);
    unencodable.markChanged("bad", () -> "value");
    blobs.markChanged("bad", () -> Sneaky.raise(failure));
    blobs.markChanged("good", () -> new byte[] {7});
    world.autosave(
        SaveSchedule.defaults(),
        save -> {
          unencodable.drainInto(save);
          blobs.drainInto(save);
        });
    assertThatThrownBy(world::close).hasStackTraceContaining("on purpose");
    try (World again = Worlds.open(folder, OPTIONS)) {
      assertThat(again.get(BLOBS, "good")).isPresent();
    }
  }

  private static RecordType<String> failing(Throwable failure) {
    return RecordType.binary(
        "failing",
        1,
        new RecordCodec<>() {
          @Override
          public byte[] encode(String value) {
            return Sneaky.raise(failure);
          }

          @Override
          public String decode(byte[] bytes) {
            return Sneaky.raise(failure);
          }
        });
  }

  @Test
  void aTerrainThatNeedsTheClosingThreadsLockLosesNothing() {
    Object server = new Object();
    World world =
        Worlds.open(
            folder,
            heard
                .options(OPTIONS)
                .withSaveTimeout(Duration.ofDays(1))
                .withTerrain(
                    (dimension, x, y, z) -> {
                      synchronized (server) {
                        return 0;
                      }
                    }));
    synchronized (server) {
      edit(world);
      edit(world);
      world.close(Duration.ofSeconds(3));
    }
    assertThat(heard.await(Warning.Kind.TERRAIN_FAILED)).contains("blocked");
    assertFreeWithEdits(2);
  }

  @Test
  void aBlockedTerrainIsLeftOutUntilItAnswers() {
    WorldOptions options =
        heard
            .options(OPTIONS)
            .withSaveTimeout(Duration.ofMillis(400))
            .withTerrain((dimension, x, y, z) -> x == 100 ? block() : 0);
    try (World world = Worlds.open(folder, options)) {
      // The first chunk is in the transaction by the time that the second blocks.
      long first = world.change("a").setBlock(0, 0, 0, 1).setBlock(100, 0, 0, 1).commit();
      assertThat(world.whenDurable(first)).succeedsWithin(LONG);
      long second = world.change("a").setBlock(100, 1, 0, 1).commit();
      assertThat(world.whenDurable(second)).succeedsWithin(LONG);
      assertThat(blocked).hasValue(1);
      assertThat(world.stats().failedBatches()).isZero();

      release();
      Worlds.eventually(
          () -> {
            world.whenDurable(world.change("a").setBlock(0, 0, 0, 0).commit()).join();
            return world.editedChunks(null, 10).size() == 1;
          });
    }
    assertFreeWithEdits(2);
  }

  @Test
  void aBlockedClockStopsNoSaving() {
    Thread game = Thread.currentThread();
    Instant now = Instant.parse("2020-01-01T00:00:00Z");
    Clock clock = clock(() -> Thread.currentThread() == game ? now : now.plusMillis(block()));
    try (World world = Worlds.open(folder, heard.options(OPTIONS).withClock(clock))) {
      assertThat(world.whenDurable(edit(world))).succeedsWithin(LONG);
      assertThat(heard.await(Warning.Kind.SAVE_FAILED)).contains("clock is blocked");
      assertThat(world.info().lastSaved()).isBetween(now, now.plus(Duration.ofMinutes(5)));
    }
    assertFreeWithEdits(1);
  }

  @Test
  void blockedListenersContinuationsAndReadsHoldUpNoOthers() {
    WorldListener listener = new WorldListener() {};
    try (World world =
        Worlds.open(folder, heard.options(OPTIONS.withListener(task -> block(), listener)))) {
      Runnable resume = Worlds.stall(world);
      var nested =
          world.whenDurable(edit(world)).thenRun(() -> world.whenDurable(edit(world)).join());
      var stuck = world.whenDurable(world.revision()).thenRun(this::block);
      resume.run();
      assertThat(nested).succeedsWithin(LONG);
      for (int i = 0; i < 8; i++) {
        var unused = world.readAsync(same -> block());
      }
      assertThat(world.whenDurable(edit(world))).succeedsWithin(LONG);
      assertThat(world.readAsync(same -> same.getBlock(0, 0, 0))).succeedsWithin(LONG).isEqualTo(1);
      heard.catchUp(world);
      assertThat(stuck).isNotDone();
    }
    assertFreeWithEdits(3);
  }

  @Test
  void closeKeepsItsDeadlineBesideABlockedAutosave() {
    World world = Worlds.open(folder, OPTIONS.withSaveTimeout(Duration.ofDays(1)));
    Autosave autosave = world.autosave(SaveSchedule.every(Duration.ZERO), save -> block());
    var unused = inBackground(autosave::tick);
    Worlds.eventually(() -> blocked.get() == 1);
    edit(world);
    world.flush();
    assertThatThrownBy(() -> world.close(Duration.ofMillis(100)))
        .hasMessageContaining("blocked on another thread");
    Worlds.eventually(() -> ThreadFaultsTest.reopensAt(folder, 1));
  }

  @Test
  void closeKeepsItsDeadlineBesideAnotherThreadsClose() {
    World world = Worlds.open(folder, OPTIONS.withSaveTimeout(Duration.ofDays(1)));
    Runnable resume = Worlds.stall(world);
    world.autosave(
        SaveSchedule.defaults(), save -> save.setBlock(blocked.incrementAndGet(), 0, 0, 1));
    CompletableFuture<Void> first = inBackground(world::close);
    Worlds.eventually(() -> world.revision() == 1);
    assertThatThrownBy(() -> world.close(Duration.ofMillis(50)))
        .isInstanceOf(WorldStoreException.Unsaved.class);
    resume.run();
    assertThat(first).succeedsWithin(LONG);
    assertFreeWithEdits(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("contract")
  void slowExportsAndQueriesStarveNoRead(boolean queries) {
    OutputStream slow =
        new OutputStream() {
          @Override
          public void write(int b) {
            block();
          }
        };
    try (World world = Worlds.open(folder, OPTIONS)) {
      world.change("a").put(BLOBS, "large", new byte[100_000]).commit();
      List<CompletableFuture<?>> readers = new ArrayList<>();
      Runnable query = () -> world.query("SELECT 1", LONG, row -> block() == 0);
      Runnable export = () -> assertThatNoException().isThrownBy(() -> world.exportJson(slow));
      for (int i = 0; i < 8; i++) {
        readers.add(inBackground(queries ? query : export));
      }
      Worlds.eventually(() -> blocked.get() == readers.size());
      assertThat(world.getBlock(500, 0, 0)).isEqualTo(World.NO_BLOCK);
      release();
      readers.forEach(CompletableFuture::join);
    }
  }
}
