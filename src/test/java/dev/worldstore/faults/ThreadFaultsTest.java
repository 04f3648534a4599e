package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Interrupter;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Interrupted threads, and a writer that dies. */
class ThreadFaultsTest {
  private static final RecordType<byte[]> BLOBS = RecordType.bytes("blob", 1);

  @TempDir Path folder;

  @AfterEach
  void clearInterrupt() {
    Thread.interrupted();
  }

  @Test
  void everythingWorksOnAnInterruptedThreadAndLeavesTheFlagSet() {
    Saves saves = Saves.in(folder.resolve("new"));
    Thread.currentThread().interrupt();
    try (World world = saves.create("w", Worlds.SPEC)) {
      world.change("a").setBlock(1, 2, 3, world.blockId("stone")).commit();
      world.flush();
      assertThat(world.readBlocks(Box.of(0, 0, 0, 99, 9, 9)).getBlock(1, 2, 3)).isNotNegative();
      assertThat(Worlds.rows(world, "SELECT block FROM block_edits")).containsExactly("stone");
      assertThatThrownBy(() -> saves.open("w")).isInstanceOf(WorldStoreException.InUse.class);
      world.change("a").put(BLOBS, "b", new byte[] {7}).commit();
    }
    saves.copy("w", "copy");
    saves.delete("w");
    saves.rename("copy", "w");
    try (World world = saves.openReadOnly("w")) {
      assertThat(world.get(BLOBS, "b").orElseThrow()).containsExactly(7);
    }
    assertThat(saves.list()).hasSize(1);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void interruptsInMidCallFailNothing() throws IOException {
    Saves saves = Saves.in(folder.resolve("new"));
    try (Interrupter unused = new Interrupter()) {
      try (World world = saves.create("w", Worlds.SPEC)) {
        world.change("a").put(BLOBS, "b", new byte[] {1}).commit();
        world.care().backup();
        world.exportJson(folder.resolve("w.json"));
        world.change("a").put(BLOBS, "b", new byte[] {2}).commit();
      }
      saves.care("w").restore(1);
      saves.copy("w", "copy");
      saves.delete("w");
      saves.rename("copy", "w");
      try (World world = saves.open("w")) {
        assertThat(world.get(BLOBS, "b").orElseThrow()).containsExactly(1);
        assertThat(world.care().verify().isSound()).isTrue();
      }
    }
  }

  @Test
  @Tag("slow")
  void manyMoreStalledWorldsThanWritersDelayNoOther() {
    Saves saves = Saves.in(folder);
    WorldOptions options = WorldOptions.defaults().withBackups(false);
    List<World> worlds =
        IntStream.range(0, 20).mapToObj(i -> saves.create("w" + i, Worlds.SPEC, options)).toList();
    List<Runnable> stalls = worlds.stream().skip(1).map(Worlds::stall).toList();
    World free = worlds.get(0);
    long revision = free.change("a").put(BLOBS, "b", new byte[] {1}).commit();
    assertThat(free.whenDurable(revision)).succeedsWithin(Duration.ofMinutes(1));
    stalls.forEach(Runnable::run);
    worlds.forEach(World::close);
  }

  @Test
  void anInterruptedCommitToAFullQueueSaysSoAndCanBeRepeated() {
    try (World world = Worlds.open(folder, WorldOptions.defaults().withQueueBytes(64 << 10))) {
      Runnable resume = Worlds.stall(world);
      Change refused = fillQueue(world);
      long revision = world.revision();
      Thread.currentThread().interrupt();
      assertThatThrownBy(refused::commit).hasMessageContainingAll("Interrupted", "not committed");
      assertThat(Thread.interrupted()).isTrue();
      resume.run();
      assertThat(refused.commit()).isEqualTo(revision + 1);
    }
  }

  @Test
  void theWriterOutlivesAnInterrupt() {
    try (World world = Worlds.open(folder)) {
      Thread writer = Inside.of(world).writer().submit(Thread::currentThread).join();
      writer.interrupt();
      Worlds.eventually(() -> !writer.isInterrupted());
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
      world.flush();
      assertThat(world.stats().durableRevision()).isEqualTo(1);
    }
  }

  @Test
  void anEndlessRowOfTasksDoesNotStarveSaving() {
    try (World world = Worlds.open(folder)) {
      keepBusyUntilSaved(world);
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
      world.flush();
      assertThat(world.stats().durableRevision()).isEqualTo(1);
    }
  }

  private static boolean keepBusyUntilSaved(World world) {
    return world.stats().durableRevision() > 0
        || Inside.of(world).writer().submit(() -> keepBusyUntilSaved(world)).isDone();
  }

  @Test
  void aDeadWriterLeavesNoCallerWaiting() {
    Heard heard = new Heard();
    World world =
        Worlds.open(
            folder, heard.options().withQueueBytes(64 << 10).withSaveTimeout(Duration.ofDays(1)));
    CompletableFuture<Void> stalled = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    var unused =
        Inside.of(world)
            .writer()
            .submit(
                () -> {
                  stalled.complete(null);
                  released.join();
                  Inside.of(world).writer().abort(new IllegalStateException("the world was taken"));
                  return true;
                });
    stalled.join();
    Change refused = fillQueue(world);
    List<CompletableFuture<?>> waiting =
        List.of(
            world.whenDurable(world.revision()),
            Inside.of(world).writer().submit(() -> true),
            waitingThread(refused::commit),
            waitingThread(world::flush));
    released.complete(null);

    for (CompletableFuture<?> caller : waiting) {
      assertThat(caller)
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableThat()
          .withMessageContaining("the world was taken");
    }
    assertThat(heard.await(Warning.Kind.SAVE_FAILED)).contains("stopped for good");
    assertThatThrownBy(refused::commit).hasMessageContaining("has stopped");
    assertThatThrownBy(world::close).isInstanceOf(WorldStoreException.Unsaved.class);
    Worlds.eventually(() -> reopensAt(folder, 0));
  }

  static boolean reopensAt(Path saves, long revision) {
    try (World again = Worlds.open(saves)) {
      return again.revision() == revision;
    } catch (WorldStoreException.InUse stillClosing) {
      return false;
    }
  }

  private static CompletableFuture<Void> waitingThread(Runnable call) {
    Thread[] thread = new Thread[1];
    CompletableFuture<Void> result =
        CompletableFuture.runAsync(call, task -> thread[0] = new Thread(task));
    thread[0].start();
    Worlds.eventually(() -> thread[0].getState().name().endsWith("WAITING"));
    return result;
  }

  /** Returns the change that no longer fits. */
  private static Change fillQueue(World world) {
    for (int id = 0; ; id++) {
      Change change = world.change("a").put(BLOBS, "b" + id, new byte[8 << 10]);
      if (change.tryCommit().isEmpty()) {
        return change;
      }
    }
  }
}
