package dev.worldstore.internal.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.Property;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.SaveSchedule;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The save on closing ends, and leaves out nothing that can be saved. */
class LastSaveTest {
  record Item(String name, String inside) {}

  private static final WorldOptions SMALL = WorldOptions.defaults().withQueueBytes(64 << 10);
  private static final RecordType<String> NOTES = RecordType.json("note", 1, String.class);
  private static final RecordType<Item> ITEMS =
      RecordType.json("item", 1, Item.class)
          .withUniqueIndex("name", Item::name)
          .withParent(item -> item.inside == null ? null : new RecordKey("item", item.inside));

  @TempDir Path saves;

  @Test
  void closing_keepsItsDeadlineWhenTheQueueIsFullAndNothingIsSaved() {
    World world = Worlds.open(saves, SMALL);
    world.autosave(SaveSchedule.defaults(), save -> save.put(NOTES, "last", "x".repeat(2000)));
    Runnable resume = Worlds.stall(world);
    long revision = 0;
    while (world.change("a").set(Property.ofLong("n"), revision).tryCommit().isPresent()) {
      revision++;
    }
    try {
      assertThat(CompletableFuture.runAsync(() -> world.close(Duration.ZERO)))
          .failsWithin(30, TimeUnit.SECONDS)
          .withThrowableThat()
          .withCauseInstanceOf(WorldStoreException.Unsaved.class)
          .withMessageContaining((revision + 1) + " unsaved changes");
    } finally {
      resume.run();
    }
  }

  @Test
  void aSecondDirtySet_isSavedWhenTheFirstJustFillsTheChange() {
    try (World world = Worlds.open(saves, SMALL)) {
      DirtySet<String> first = world.dirtySet(NOTES);
      DirtySet<String> second = world.dirtySet(NOTES);
      world.autosave(
          SaveSchedule.defaults(),
          save -> {
            first.drainInto(save);
            second.drainInto(save);
          });
      first.markChanged("long", () -> "x".repeat(15_000));
      second.markChanged("short", () -> "y");
    }
    try (World world = Worlds.open(saves)) {
      assertThat(world.repository(NOTES).scan(null, 9)).containsOnlyKeys("long", "short");
    }
  }

  @Test
  void children_mayBeMarkedMoreThanOneChangeBeforeTheirParent() {
    try (World world = Worlds.open(saves, SMALL)) {
      DirtySet<Item> dirty = autosaved(world);
      IntStream.range(0, 100).forEach(i -> dirty.markChanged("i" + i, () -> new Item(null, "bag")));
      dirty.markChanged("bag", () -> new Item(null, null));
    }
    try (World world = Worlds.open(saves)) {
      assertThat(world.children(ITEMS.key("bag"))).hasSize(100);
      assertThat(world.get(ITEMS, "bag")).isPresent();
    }
  }

  @Test
  void aMark_mayTakeAKeyOrAPlaceThatALaterOneFrees() {
    try (World world = Worlds.open(saves)) {
      world
          .change("a")
          .put(ITEMS, "outer", new Item("best", null))
          .put(ITEMS, "inner", new Item(null, "outer"))
          .commit();
      DirtySet<Item> dirty = autosaved(world);
      dirty.markChanged("new", () -> new Item("best", null));
      dirty.markChanged("outer", () -> new Item(null, "inner"));
      dirty.markChanged("inner", () -> new Item(null, null));
    }
    try (World world = Worlds.open(saves)) {
      assertThat(world.repository(ITEMS).find("name", "best")).containsOnlyKeys("new");
      assertThat(world.children(ITEMS.key("inner"))).containsExactly(ITEMS.key("outer"));
    }
  }

  @Test
  void marks_mayPassUniqueKeysRoundWhileATakenKeyCostsOnlyItsOwnRecord() {
    World world = Worlds.open(saves);
    for (String id : List.of("a", "b", "c", "idle")) {
      world.change("a").put(ITEMS, id, new Item(id, null)).commit();
    }
    DirtySet<Item> dirty = autosaved(world);
    dirty.markChanged("a", () -> new Item("b", null));
    dirty.markChanged("thief", () -> new Item("idle", null));
    dirty.markChanged("b", () -> new Item("c", null));
    dirty.markChanged("c", () -> new Item("a", null));
    assertThatThrownBy(world::close).hasMessageContainingAll("item 'thief'", "name=idle");
    try (World again = Worlds.open(saves)) {
      assertThat(again.repository(ITEMS).scan(null, 9).values())
          .extracting(Item::name)
          .containsExactly("b", "c", "a", "idle");
      Worlds.assertConsistent(again);
    }
  }

  @Test
  void aSwapThatIsRefusedHalfWay_leavesTheKeysUnique() {
    try (World world = Worlds.open(saves)) {
      world
          .change("a")
          .put(ITEMS, "a", new Item("a", null))
          .put(ITEMS, "b", new Item("b", null))
          .commit();
      DirtySet<Item> dirty = world.dirtySet(ITEMS);
      dirty.markChanged("a", () -> new Item("b", null));
      dirty.markChanged("b", () -> new Item("a", "b"));
      Change change = world.change("a");
      assertThatThrownBy(() -> dirty.drainInto(change)).hasMessageContaining("cycle");
      change.commit();
      assertThat(world.repository(ITEMS).scan(null, 9).values())
          .extracting(Item::name)
          .containsExactly("a", "b");
      // The other half of the swap is still marked, and closing says that it cannot be saved.
      assertThatThrownBy(world::close).hasMessageContaining("name=b");
    }
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aCallbackThatMarksAllItsRecordsEachTime_ends() {
    World world = Worlds.open(saves, SMALL);
    DirtySet<String> dirty = world.dirtySet(NOTES);
    world.autosave(
        SaveSchedule.defaults(),
        save -> {
          IntStream.range(0, 500)
              .forEach(i -> dirty.markChanged("n" + i, () -> i == 7 ? null : "x"));
          dirty.drainInto(save);
        });
    assertThatThrownBy(world::close).hasMessageContaining("note 'n7'");
    try (World again = Worlds.open(saves)) {
      assertThat(again.repository(NOTES).count()).isEqualTo(499);
    }
  }

  @Test
  void aRecordWithNoRoomBesideTheCallbacksOwn_getsAChangeOfItsOwn() {
    try (World world = Worlds.open(saves, SMALL)) {
      DirtySet<String> dirty = world.dirtySet(NOTES);
      dirty.markChanged("marked", () -> "x".repeat(10_000));
      world.autosave(
          SaveSchedule.defaults(),
          save -> dirty.drainInto(save.put(NOTES, "own", "x".repeat(10_000))));
    }
    try (World world = Worlds.open(saves)) {
      assertThat(world.repository(NOTES).scan(null, 9)).containsOnlyKeys("own", "marked");
    }
  }

  @Test
  void aSupplierThatThrows_costsOnlyItsOwnRecord() {
    World world = Worlds.open(saves);
    DirtySet<Item> dirty = autosaved(world);
    dirty.markChanged(
        "gone",
        () -> {
          throw new IllegalStateException("despawned");
        });
    dirty.markChanged("kept", () -> new Item(null, null));
    assertThatThrownBy(world::close).hasMessageContainingAll("item 'gone'", "despawned");
    try (World again = Worlds.open(saves)) {
      assertThat(again.repository(ITEMS).scan(null, 9)).containsOnlyKeys("kept");
    }
  }

  private static DirtySet<Item> autosaved(World world) {
    DirtySet<Item> dirty = world.dirtySet(ITEMS);
    world.autosave(SaveSchedule.defaults(), dirty::drainInto);
    return dirty;
  }
}
