package dev.worldstore.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.faults.Heard;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Opens what a fault has left as a game would, and holds it to the script and the promises. */
final class Checker {
  private Checker() {}

  static void check(Path folder, Promises promises, boolean json) {
    Saves saves = Saves.in(folder);
    checkSide(saves, promises);
    checkCopy(saves, promises, json);
    if (promises.old != null || saves.exists(NextFormat.SLOT)) {
      String history = promises.littered ? "littering\nact COMPACT\n" : "";
      NextFormat.open(folder, history + (promises.old != null ? promises.old : "done"));
    }
    if (!saves.exists(Game.SLOT)) {
      assertThat(promises.created).as("a world that was created is there").isFalse();
      return;
    }
    if (!promises.damaged) {
      Care.Report asLeft = saves.care(Game.SLOT).verify();
      assertThat(asLeft.isSound()).as("sound with no repair: %s", asLeft.summary()).isTrue();
    }
    List<Care.Backup> backups = saves.care(Game.SLOT).backups();
    Heard heard = new Heard();
    try (World world = saves.open(Game.SLOT, Game.SPEC, heard.options(Game.OPTIONS))) {
      checkContents(world, promises, json);
      Care.Report report = world.care().verify();
      assertThat(report.isSound()).as(report.summary()).isTrue();
      world.change("checker").setBlock(9, 0, 0, 0, 1).commit();
      heard.catchUp(world);
    }
    if (!promises.damaged) {
      assertThat(heard.kinds()).doesNotContain(Warning.Kind.REPAIRED, Warning.Kind.DAMAGE_FOUND);
    }
    if (promises.act == Act.BACKUP && !backups.isEmpty()) {
      Care.Backup newest = backups.get(0);
      assertThat(saves.care(Game.SLOT).restore(newest.name()).revision())
          .isEqualTo(newest.revision());
    }
  }

  private static void checkSide(Saves saves, Promises promises) {
    if (!promises.side.equals("either")) {
      assertThat(saves.exists(Game.SIDE) ? "present" : "absent").isEqualTo(promises.side);
    }
    if (saves.exists(Game.SIDE)) {
      assertThat(saves.list())
          .filteredOn(slot -> slot.id().equals(Game.SIDE))
          .extracting(Slot::state)
          .containsExactly(Slot.State.OK);
    }
  }

  /** The slot holds the copy that was last promised, or the whole of a later one. */
  private static void checkCopy(Saves saves, Promises promises, boolean json) {
    if (promises.copy == null) {
      return;
    }
    promises.copy.littered = promises.littered;
    promises.copy.compacted = promises.compacted;
    Care.Report report = saves.care(Game.COPY).verify();
    assertThat(report.isSound()).as("the copy: %s", report.summary()).isTrue();
    try (World copy = saves.openReadOnly(Game.COPY, Game.OPTIONS)) {
      checkContents(copy, promises.copy, json);
    }
  }

  static void checkContents(World world, Promises promises, boolean json) {
    Script.Saved saved = Script.savedPlayer(world, json);
    if (world.revision() != promises.restoring) {
      assertThat(world.revision()).as("the revision").isGreaterThanOrEqualTo(promises.revision);
      assertThat(saved.step()).as("the step").isGreaterThanOrEqualTo(promises.step);
    }
    if (!promises.littered) {
      assertThat(world.revision()).as("the last change's revision").isEqualTo(saved.revision());
    }
    Script script = new Script(saved.step());
    checkItems(world, saved, script);

    int[] blocks = new int[script.home.length];
    world.readBlocks(Script.HOME).copyTo(blocks);
    assertThat(Arrays.mismatch(blocks, script.home)).as("the first wrong block").isEqualTo(-1);
    assertThat(world.repository(Script.MAPS).count()).isEqualTo(script.maps.size());
    script.maps.forEach(
        (id, step) ->
            assertThat(Arrays.equals(world.get(Script.MAPS, id).orElseThrow(), Script.map(step)))
                .as("map " + id)
                .isTrue());
    var stored = world.storedChunks(null, 1000);
    assertThat(script.explored.keySet().containsAll(stored)).as("only explored chunks").isTrue();
    if (!promises.compacted) {
      assertThat(stored).hasSameSizeAs(script.explored.keySet());
    }
    for (var chunk : stored) {
      int[] cells = new int[4096];
      world.readBlocks(chunk.box()).copyTo(cells);
      assertThat(Arrays.equals(cells, Script.chunk(script.explored.get(chunk))))
          .as("%s", chunk)
          .isTrue();
    }
    assertThat(Leftovers.areWhole(world)).as("the leftovers are whole changes").isTrue();
  }

  private static void checkItems(World world, Script.Saved saved, Script script) {
    int[] total = saved.items().stream().mapToInt(count -> count).toArray();
    for (int chest = 0; chest < Script.CHEST_COUNT; chest++) {
      byte[] items = world.get(Script.CHESTS, "c" + chest).orElse(new byte[Script.KINDS]);
      Arrays.setAll(total, kind -> total[kind] + items[kind]);
      assertThat(items)
          .as("chest %d at step %d", chest, script.step)
          .isEqualTo(script.chests[chest]);
    }
    assertThat(total).as("the items of each kind").containsOnly(Script.ITEMS_OF_A_KIND);
  }
}
