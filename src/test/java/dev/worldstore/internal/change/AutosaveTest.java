package dev.worldstore.internal.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Autosave;
import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.SaveSchedule;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.ManualClock;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class AutosaveTest {
  private static final Property<Long> TICKS = Property.ofLong("ticks");
  private static final RecordType<Integer> MOBS =
      RecordType.json("mob", 1, Integer.class)
          .withCheck(
              health -> {
                if (health < 0) {
                  throw new IllegalArgumentException("negative health");
                }
              });

  @TempDir Path saves;
  private final ManualClock clock = new ManualClock();
  private final AtomicLong calls = new AtomicLong();

  private Autosave counting(World world, SaveSchedule schedule) {
    return world.autosave(schedule, change -> change.set(TICKS, calls.incrementAndGet()));
  }

  @Test
  void aSchedule_isDueAfterItsIntervalOrItsUnloads() {
    SaveSchedule schedule = SaveSchedule.defaults().orAfterUnloads(2).withClock(clock);
    clock.advance(Duration.ofSeconds(299));
    schedule.chunkUnloaded();
    assertThat(schedule.isDue()).isFalse();
    clock.advance(Duration.ofSeconds(1));
    assertThat(schedule.isDue()).isTrue();
    schedule.markSaved();
    schedule.chunkUnloaded();
    assertThat(schedule.isDue()).isFalse();
    schedule.chunkUnloaded();
    assertThat(schedule.isDue()).isTrue();
  }

  @Test
  void aSaveInFlight_isNotStackedAndCloseSavesOnceMore() {
    try (World world = Worlds.open(saves)) {
      Autosave autosave = counting(world, SaveSchedule.defaults().withClock(clock));
      assertThat(autosave.tick()).isFalse();
      Runnable resume = Worlds.stall(world);
      List<Boolean> saved = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        clock.advance(Duration.ofMinutes(5));
        saved.add(autosave.tick());
      }
      resume.run();
      world.flush();
      saved.add(autosave.tick());
      saved.add(autosave.tick());
      assertThat(saved).containsExactly(true, false, false, true, false);
    }
    try (World world = Worlds.open(saves)) {
      assertThat(world.get(TICKS)).contains(3L);
    }
  }

  @Test
  void yieldingAuthority_savesOnceThenRefusesWrites() {
    try (World world = Worlds.open(saves)) {
      Autosave autosave = counting(world, SaveSchedule.every(Duration.ZERO));
      Change begunBefore = world.change("a").set(TICKS, 99L);
      world.yieldAuthority();
      assertThat(world.stats().durableRevision()).isEqualTo(1);
      assertThat(world.hasAuthority()).isFalse();
      assertThat(autosave.tick()).isFalse();
      assertThatThrownBy(begunBefore::commit)
          .isInstanceOf(WorldStoreException.ReadOnly.class)
          .hasMessageContaining("yielded authority");
      world.takeAuthority();
      assertThat(autosave.tick()).isTrue();
      world.yieldAuthority();
    }
    assertThat(calls).hasValue(3);
  }

  @Test
  void aDirtySet_costsOnlyItsMarksAndKeepsThemUntilTheCommit() {
    try (World world = Worlds.open(saves)) {
      DirtySet<Integer> dirty = world.dirtySet(MOBS);
      world.change("a").put(MOBS, "dead", 1).put(MOBS, "idle", 1).commit();
      dirty.markDeleted("dead");
      for (int i = 0; i < 100; i++) {
        dirty.markChanged("hurt", () -> (int) calls.incrementAndGet());
      }
      assertThat(dirty.drainInto(world.change("abandoned"), List.of("dead", "idle"))).isEqualTo(1);
      Change change = world.change("a");
      assertThat(dirty.drainInto(change)).isEqualTo(2);
      dirty.markChanged("hurt", () -> 50);
      change.commit();
      assertThat(world.repository(MOBS).scan(null, 9)).isEqualTo(Map.of("hurt", 1, "idle", 1));
      assertThat(dirty.size()).isEqualTo(1);
    }
  }

  @Test
  void anOlderDrainThatCommitsLast_leavesTheNewerValueMarked() {
    try (World world = Worlds.open(saves)) {
      DirtySet<Integer> dirty = world.dirtySet(MOBS);
      List<Change> changes = List.of(world.change("a"), world.change("b"), world.change("c"));
      dirty.markChanged("wolf", () -> 1);
      dirty.drainInto(changes.get(0));
      dirty.markChanged("wolf", () -> 2);
      dirty.drainInto(changes.get(1));
      changes.get(1).commit();
      changes.get(0).commit();
      dirty.drainInto(changes.get(2));
      changes.get(2).commit();
      assertThat(world.get(MOBS, "wolf")).contains(2);
      assertThat(dirty.size()).isZero();
    }
  }

  @Test
  void aDeadRecord_staysDeadThoughAnOlderDrainOfAClearedMarkCommitsLast() {
    try (World world = Worlds.open(saves)) {
      DirtySet<Integer> dirty = world.dirtySet(MOBS);
      dirty.markChanged("wolf", () -> 1);
      Change late = world.change("late");
      dirty.drainInto(late);
      tick(world, dirty);
      dirty.markDeleted("wolf");
      tick(world, dirty);
      late.commit();
      tick(world, dirty);
      assertThat(world.get(MOBS, "wolf")).isEmpty();
      assertThat(dirty.size()).isZero();
    }
  }

  @Test
  void marks_goByTheOrderOfRevisionsWhicheverThreadReportsFirst() {
    DirtyMarks<Integer> marks = new DirtyMarks<>(clock, filled -> {});
    marks.change("wolf", () -> 1);
    List<DirtyMark<Integer>> alive = marks.takeAll();
    marks.change("wolf", null);
    List<DirtyMark<Integer>> dead = marks.takeAll();
    marks.saved(alive, 2);
    marks.saved(dead, 1);
    assertThat(marks.takeAll()).isEqualTo(dead);
  }

  private static void tick(World world, DirtySet<?> dirty) {
    Change change = world.change("tick");
    dirty.drainInto(change);
    change.commit();
  }

  @Test
  void theLastSave_takesMoreThanOneChangeHoldsAndGetsPastABadRecord() {
    World world = Worlds.open(saves, WorldOptions.defaults().withQueueBytes(64 << 10));
    DirtySet<Integer> dirty = world.dirtySet(MOBS);
    world.autosave(SaveSchedule.defaults(), dirty::drainInto);
    IntStream.range(0, 500).forEach(i -> dirty.markChanged("m" + i, () -> i == 77 ? -1 : i));
    assertThatThrownBy(world::close).hasMessageContaining("mob 'm77'");
    try (World again = Worlds.open(saves)) {
      assertThat(again.repository(MOBS).count()).isEqualTo(499);
    }
  }

  @Test
  void theShutdownHook_makesTheLastSave() {
    Worlds.assumeFiles();
    Worlds.open(saves).close();
    ChildJvm.run(Quitter.class, saves).successfulOutput();
    try (World world = Worlds.open(saves)) {
      assertThat(world.get(TICKS)).contains(7L);
    }
  }

  static final class Quitter {
    public static void main(String[] args) {
      Worlds.open(Path.of(args[0]))
          .autosave(SaveSchedule.defaults(), change -> change.set(TICKS, 7L))
          .closeOnShutdown();
    }
  }
}
