package dev.worldstore.core;

import static dev.worldstore.testing.Worlds.SPEC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a save menu needs of slots: typed names, "save as" and thumbnails. */
@Tag("contract")
class MenuTest {
  @TempDir Path folder;
  private Saves saves;

  @BeforeEach
  void setUp() {
    saves = Worlds.saves(folder);
  }

  @Test
  void freeSlot_keepsWhatItCanOfATypedName() {
    Map.of(
            "My Save 1",
            "My Save 1",
            "  Day 2: caves?\n",
            "Day 2 caves",
            "../../etc/passwd",
            "etc passwd",
            "To be continued...",
            "To be continued",
            "CON",
            "_CON",
            "nul .txt",
            "_nul .txt",
            " .*",
            "World",
            "x".repeat(100_000),
            "x".repeat(60))
        .forEach((typed, slot) -> assertThat(saves.freeSlot(typed)).isEqualTo(slot));

    saves.create("My Save", SPEC).close();
    assertThat(saves.freeSlot("my save")).isEqualTo("my save (2)");
  }

  @Test
  void freeSlot_ofAnyText_isAFreeSlot() {
    List<String> parts =
        List.of(".", " ", "/", "\\", "con", "\0", "\u202e", "\ud83d", "\ude00", "\u00a0", "é", "a");
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      StringBuilder typed = new StringBuilder();
      random.ints(i % 2 == 0 ? 3 : i, 0, parts.size()).forEach(n -> typed.append(parts.get(n)));
      assertThat(saves.exists(saves.freeSlot(typed.toString()))).isFalse();
    }
    assertThat(saves.exists(saves.freeSlot("\ud83d\ude00".repeat(99)) + " (1000000)")).isFalse();
  }

  @Test
  void namesThatDifferInCaseOrNormalisation_areOneSlot() {
    assumeTrue(saves.freeSlot("â").equals("â"), "this locale cannot name that folder");
    saves.create("cha\u0302teau", SPEC).close();

    assertThatThrownBy(() -> saves.create("Château", SPEC))
        .isInstanceOf(WorldStoreException.AlreadyExists.class);
    saves.openOrCreate("CHÂTEAU", SPEC).close();
    saves.rename("château", "Château");
    assertThat(saves.list()).extracting(Slot::id).containsExactly("Château");
    saves.delete("château");
    assertThat(saves.list()).isEmpty();
  }

  @Test
  void saveAs_holdsTheLastCommitAndTheThumbnail_andReplacesOnlyIfAsked() {
    byte[] picture = new byte[1 << 20];
    new Random(1).nextBytes(picture);
    try (World world = saves.create("Game", SPEC)) {
      place(world, "stone");
      saves.saveAs(world, "Slot 1");
      assertThat(blockIn("Slot 1")).isEqualTo("stone");

      world.setThumbnail(picture);
      place(world, "gold");
      assertThatThrownBy(() -> saves.saveAs(world, "slot 1"))
          .isInstanceOf(WorldStoreException.AlreadyExists.class);
      assertThatThrownBy(() -> saves.saveOver(world, "Game"))
          .isInstanceOf(WorldStoreException.InUse.class);
      try (World busy = saves.open("Slot 1")) {
        assertThatThrownBy(() -> saves.saveOver(world, busy.slot()))
            .isInstanceOf(WorldStoreException.InUse.class);
      }
      assertThat(blockIn("Slot 1")).isEqualTo("stone");

      saves.saveOver(world, "slot 1");
      assertThat(blockIn("Slot 1")).isEqualTo("gold");
      assertThatThrownBy(() -> world.setThumbnail(new byte[picture.length + 1]))
          .isInstanceOf(WorldStoreException.Invalid.class);
      world.setThumbnail(new byte[0]);
      world.flush();

      List<Slot> slots = saves.list();
      assertThat(slots).extracting(Slot::id).containsExactly("Game", "Slot 1");
      assertThat(slots.get(0).thumbnail()).isEmpty();
      assertThat(slots.get(1).thumbnail().orElseThrow()).isEqualTo(picture);
    }
    assertThat(saves.care("Slot 1").verify().isSound()).isTrue();
    assertThat(folder.toFile().list()).isSubsetOf("Game", "Slot 1");
    assertThat(folder.resolve("Slot 1/.replaced")).doesNotExist();
  }

  /** The list is read while the game is open, so it shows what a kill would leave. */
  @Test
  void aCopyIsNeverTheWorldPlayedLast() {
    try (World world = saves.create("Game", SPEC)) {
      place(world, "stone");
      saves.saveAs(world, "Saved");
      saves.copy("Game", "Copied");

      assertThat(saves.list())
          .hasSize(3)
          .filteredOn(slot -> !slot.info().orElseThrow().lastPlayed().isBefore(lastPlayed("Game")))
          .extracting(Slot::id)
          .containsExactly("Game");
    }
  }

  private Instant lastPlayed(String slot) {
    try (World world = saves.openReadOnly(slot)) {
      return world.info().lastPlayed();
    }
  }

  @Test
  void aCrashWhileReplacing_leavesTheOldWorldOrTheNew() throws IOException {
    Worlds.assumeFiles();
    create("w", "old");
    create("next", "new");
    Path scratch = folder.resolve(".worldstore-scratch-1");

    // Before the first rename.
    copyFolder(folder.resolve("next"), scratch);
    Files.createDirectory(scratch.resolve(".replaced"));
    assertThat(saves.list()).extracting(Slot::id).containsExactly("next", "w");
    assertThat(blockIn("w")).isEqualTo("old");

    // Between the two, and so long ago that leftovers are swept away.
    Files.move(folder.resolve("w"), scratch.resolve(".replaced/w"));
    Files.setLastModifiedTime(scratch, FileTime.fromMillis(0));
    saves.delete("next");
    assertThat(blockIn("w")).isEqualTo("new");
    assertThat(folder.toFile().list()).containsExactly("w");

    // After the second.
    Files.createDirectories(folder.resolve("w/.replaced/w"));
    saves.open("w").close();
    assertThat(folder.resolve("w/.replaced")).doesNotExist();
  }

  @Test
  void aFolderCopiedByHand_opensAndKeepsItsOwnBackups() throws IOException {
    Worlds.assumeFiles();
    create("village", "stone");
    copyFolder(folder.resolve("village"), folder.resolve("village - Copy"));
    assertThat(saves.list()).extracting(Slot::state).containsExactly(Slot.State.OK, Slot.State.OK);

    Map<String, String> blocks = Map.of("village", "wood", "village - Copy", "gold");
    try (World original = saves.open("village");
        World copy = saves.open("village - Copy")) {
      for (World world : List.of(original, copy)) {
        place(world, blocks.get(world.slot()));
        world.care().backup();
      }
    }
    for (String slot : blocks.keySet()) {
      assertThat(saves.care(slot).backups())
          .extracting(Care.Backup::reason)
          .containsOnlyOnce("manual");
      Files.delete(folder.resolve(slot).resolve("world.db"));
      saves.care(slot).repair();
      assertThat(blockIn(slot)).isEqualTo(blocks.get(slot));
    }
  }

  @Test
  void aFolderWhoseNameIsNoSlot_isListedWithTheRule() throws IOException {
    Worlds.assumeFiles();
    assumeFalse(Folders.WINDOWS, "Windows has no such folders");
    create("w", "stone");
    Files.move(folder.resolve("w"), folder.resolve("what?"));

    Slot listed = saves.list().get(0);
    assertThat(listed.id()).isEqualTo("what?");
    assertThat(listed.state()).isEqualTo(Slot.State.UNSUPPORTED);
    assertThat(listed.problem()).contains("holds none of");
  }

  private void create(String slot, String block) {
    try (World world = saves.create(slot, SPEC)) {
      place(world, block);
    }
  }

  private static void place(World world, String block) {
    world.change("a").setBlock(0, 0, 0, world.blockId(block)).commit();
  }

  private String blockIn(String slot) {
    try (World world = saves.openReadOnly(slot)) {
      return world.blockName(world.getBlock(0, 0, 0));
    }
  }

  private static void copyFolder(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }
}
