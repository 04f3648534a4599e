package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Care;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.faults.Heard;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of damage: what verify says of it, and what a repair makes of it. */
class RepairTest {
  private static final Story STORY = new Story(1);
  private static final ChunkPos CHUNK = ChunkPos.of(1, 0, 2);
  private static final String IN_CHUNK = " WHERE chunk_x = 1 AND chunk_z = 2";
  private static final RecordKey LAST = Story.CHESTS.key("last");

  @TempDir static Path made;
  private static long backedUp;

  @TempDir Path saves;
  private final Heard heard = new Heard();

  /** A world with one backup and later changes: as a kill leaves it, and closed. */
  @BeforeAll
  static void makeWorlds() throws IOException {
    Path closed = made.resolve("closed");
    try (World world = Worlds.open(closed, Story.options(WorldOptions.defaults()))) {
      STORY.play(world, 60);
      backedUp = world.revision();
    }
    Files.copy(Worlds.database(closed), made.resolve("older.db"));
    try (World world =
        Worlds.open(closed, Story.options(WorldOptions.defaults().withBackups(false)))) {
      STORY.play(world, 40);
      Harm.copy(closed, made.resolve("killed"));
    }
  }

  private Path start(String world) throws IOException {
    return Worlds.database(Harm.copy(made.resolve(world), saves));
  }

  private SlotCare care() {
    return Saves.in(saves).care("w");
  }

  private World open() {
    return Worlds.open(saves, Story.options(heard.options().withBackups(false)));
  }

  /** Opens the world, checks it against the story, and returns the warning. */
  private String reopen(long revision, Warning.Kind kind) {
    try (World world = open()) {
      assertThat(world.revision()).isEqualTo(revision);
      STORY.check(world);
    }
    assertThat(care().verify().problems()).isEmpty();
    return heard.await(kind);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "edit_rows",
        "sqlite_autoindex_edit_rows_1",
        "record_rows",
        "head",
        "meta",
        "block_names",
        "operation_log",
        "journal_cells",
        "sqlite_schema"
      })
  void oneZeroedPageLosesNoChange(String table) throws Exception {
    Path database = start("closed");
    Harm.zeroLeafOf(database, table);
    byte[] damaged = Files.readAllBytes(database);

    assertThat(reopen(STORY.revision(), Warning.Kind.REPAIRED))
        .contains("No change was lost")
        .doesNotContain("by hand has been undone");
    assertThat(Folders.children(saves.resolve("w/set-aside")).get(0).resolve("world.db"))
        .hasBinaryContent(damaged);
  }

  @ParameterizedTest
  @ValueSource(strings = {"journal_edits", "journal_changes"})
  void aZeroedPageOfTheJournalCostsHistoryAndTheRepairSaysSo(String table) throws Exception {
    Harm.zeroLeafOf(start("closed"), table);
    Path earlier = Files.createDirectories(saves.resolve("w/set-aside/earlier"));
    Files.write(earlier.resolve("world.db"), new byte[3 << 20]);

    SlotCare.Result result = care().repair();
    assertThat(result.isLossless()).isFalse();
    assertThat(result.lostRevisions()).isZero();
    try (World world = open()) {
      assertThat(world.revision()).isEqualTo(STORY.revision());
      STORY.check(world);
      String floor = Worlds.rows(world, "SELECT history_floor FROM head").get(0);
      assertThat(result.summary())
          .contains("Lost: the history up to revision " + floor + ", and nothing else.")
          .contains("set aside takes 4 MiB")
          .doesNotContain("No change was lost");
    }
    assertThat(care().verify().problems()).isEmpty();
  }

  @Test
  void aDamagedListOfFreePagesIsFoundBeforeASaveMeetsIt() throws Exception {
    Path database = start("closed");
    Worlds.byHand(database, "CREATE TABLE t AS SELECT zeroblob(20000); DROP TABLE t");
    Harm.zero(database, ByteBuffer.wrap(Files.readAllBytes(database)).getInt(32));
    assertThat(reopen(STORY.revision(), Warning.Kind.REPAIRED)).contains("Freelist");
  }

  @ParameterizedTest
  @ValueSource(strings = {"closed", "killed"})
  void aZeroedHeaderLosesNoChange(String world) throws Exception {
    Harm.zero(start(world), 1);
    care().repair();
    assertThat(STORY.check(saves)).isEqualTo(STORY.revision());
  }

  @ParameterizedTest
  @ValueSource(strings = {"edit_rows", "sqlite_autoindex_edit_rows_1"})
  void verifyNamesTheChunksThatADamagedPageHides(String table) throws Exception {
    Harm.zeroLeafOf(start("closed"), table);
    Map<String, Integer> before = Harm.files(saves);
    Care.Report report = care().verify();

    assertThat(Harm.files(saves)).isEqualTo(before);
    assertThat(report.problems()).allMatch(p -> p.kind() == Care.Problem.Kind.DAMAGED);
    List<ChunkPos> unreadable = new ArrayList<>();
    try (World world = Saves.in(saves).openReadOnly("w")) {
      for (int i = 0; i < 36; i++) {
        try {
          world.getBlock(i / 6 * 16, 0, i % 6 * 16);
        } catch (WorldStoreException.Damaged e) {
          unreadable.add(ChunkPos.of(i / 6, 0, i % 6));
        }
      }
    }
    assertThat(report.chunks()).isNotEmpty().containsAll(unreadable);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "chunk 1,0,2 | UPDATE edit_rows SET data = x'03000001'" + IN_CHUNK,
        "chunk 1,0,2 | DELETE FROM edit_rows" + IN_CHUNK,
        "chunk 9,0,2 | UPDATE edit_rows SET chunk_x = 9" + IN_CHUNK,
        "chest 'c | UPDATE record_rows SET data = '{}' WHERE type = 'chest'",
        "chest 'c | DELETE FROM record_rows WHERE type = 'chest'",
        "columns that locate | UPDATE record_rows SET chunk_x = 99",
        "record_keys lacks | DELETE FROM record_keys",
        "wrongly lists chest 'x' | INSERT INTO record_keys VALUES ('chest', 'owner=o0', 'x')",
        "journal_cells | UPDATE journal_cells SET chunks = 1",
        "chain is broken | DELETE FROM journal_redo",
        "journal is whole up to revision 0 | DELETE FROM journal_changes",
        "game:day | DELETE FROM meta WHERE key = 'game:day'",
        "view players | DROP VIEW players",
        "rows of numbers | DELETE FROM numbers WHERE n = 7"
      })
  void aChangeByHandIsNamedAndItsUndoingIsReported(String named, String sql) throws Exception {
    Worlds.byHand(start("closed"), sql);
    SlotCare.Result result = care().repair();

    Care.Report report = result.damage().orElseThrow();
    assertThat(report.problems()).allMatch(p -> p.kind() == Care.Problem.Kind.CHANGED);
    assertThat(report.summary()).contains(named);
    assertThat(result.summary()).contains("changed by hand has been undone");
    assertThat(STORY.check(saves)).isEqualTo(STORY.revision());
  }

  @Test
  void damageToTheStateAndTheJournalLosesWhatFollowsAndSaysSo() throws Exception {
    Path database = start("closed");
    Harm.zeroLeafOf(database, "journal_edits");
    Harm.zeroLeafOf(database, "edit_rows");
    assertThat(reopen(backedUp, Warning.Kind.REPAIRED))
        .contains("Lost: 40 changes, revisions " + (backedUp + 1) + " to " + STORY.revision());
  }

  @Test
  void aBadRowDoesNotHideAMissingOne() throws Exception {
    Worlds.byHand(
        start("closed"), "UPDATE record_rows SET checksum = 0; DELETE FROM edit_rows" + IN_CHUNK);
    Care.Report report = care().verify();
    assertThat(report.records()).isNotEmpty();
    assertThat(report.chunks()).containsExactly(CHUNK);
  }

  @Test
  void damageToRedoAloneKeepsTheHistory() throws Exception {
    Harm.zeroLeafOf(start("closed"), "journal_redo");
    assertThat(reopen(STORY.revision(), Warning.Kind.REPAIRED)).doesNotContain("without their");
    try (World world = open()) {
      assertThat(Worlds.rows(world, "SELECT count(DISTINCT revision) FROM block_history"))
          .containsExactly("100");
    }
  }

  @Test
  void aDeletedLogIsReportedOnce() throws Exception {
    start("killed");
    Files.delete(saves.resolve("w/world.db-wal"));
    assertThat(care().verify().problems())
        .extracting(Care.Problem::kind)
        .containsExactly(Care.Problem.Kind.LOST);
    assertThatThrownBy(care()::backup).isInstanceOf(WorldStoreException.Damaged.class);
    assertThat(reopen(backedUp, Warning.Kind.REPAIRED)).contains("Lost: 40 changes");
    Worlds.open(saves, WorldOptions.defaults().withAutoRepair(false)).close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMissingOrEmptyFileIsDamageAndNoNewWorld(boolean missing) throws Exception {
    Path database = start("killed");
    Files.delete(database);
    if (!missing) {
      Files.createFile(database);
    }
    assertThat(reopen(backedUp, Warning.Kind.REPAIRED)).contains("Lost: 40 changes");
  }

  @Test
  void aBadBackupIsPassedOverForTheEmptyWorld() throws Exception {
    Harm.zeroLeafOf(start("closed"), "edit_rows");
    Path backup = Folders.children(saves.resolve("w/backups")).get(0);
    Harm.flip(backup, Files.size(backup) * 4);
    assertThat(reopen(STORY.revision(), Warning.Kind.REPAIRED))
        .contains("from the empty world", "Of no use: backup " + backup.getFileName());
  }

  @Test
  void anOlderCopyPutBackByHandIsUsedWithAWarning() throws Exception {
    Path database = start("closed");
    String later = care().backup().name();
    Files.copy(made.resolve("older.db"), database, StandardCopyOption.REPLACE_EXISTING);
    assertThat(reopen(backedUp, Warning.Kind.DAMAGE_FOUND)).contains("older copy", later);
    assertThat(care().backups()).extracting(Care.Backup::isOnTimeline).containsExactly(false, true);
  }

  @Test
  void theFileAloneIsAWorldAndCanStillBeRepaired() throws Exception {
    Files.createDirectory(saves.resolve("w"));
    Files.copy(Worlds.database(made.resolve("closed")), Worlds.database(saves));
    assertThat(STORY.check(saves)).isEqualTo(STORY.revision());
    Harm.zeroLeafOf(Worlds.database(saves), "edit_rows");
    assertThat(reopen(STORY.revision(), Warning.Kind.REPAIRED)).contains("the empty world");
  }

  @Test
  void aTornMarkOrNotesAreIgnoredAndWrittenAgain() throws Exception {
    start("killed");
    Harm.flip(saves.resolve("w/world.mark"), 70);
    Harm.truncate(saves.resolve("w/world.notes"), 9);
    Worlds.open(saves, WorldOptions.defaults().withAutoRepair(false).withBackups(false)).close();
    Files.delete(Worlds.database(saves));
    assertThat(care().repair().lostRevisions()).isEqualTo(40);
  }

  @Test
  void withRepairOffOpeningRefusesAndChangesNothing() throws Exception {
    Worlds.byHand(start("closed"), "DELETE FROM edit_rows" + IN_CHUNK);
    Map<String, Integer> before = Harm.files(saves);
    assertThatThrownBy(() -> Worlds.open(saves, WorldOptions.defaults().withAutoRepair(false)))
        .isInstanceOf(WorldStoreException.Damaged.class)
        .hasMessageContaining(CHUNK.toString());
    assertThat(Harm.files(saves)).isEqualTo(before);
  }

  @Test
  void withNothingToRecoverFromSalvageSavesTheRest() throws Exception {
    Path database = start("closed");
    Folders.deleteTree(saves.resolve("w/backups"));
    Harm.zeroLeafOf(database, "journal_changes");
    Worlds.byHand(database, "UPDATE edit_rows SET checksum = 0" + IN_CHUNK);
    byte[] damaged = Files.readAllBytes(database);
    assertThatThrownBy(this::open)
        .isInstanceOf(WorldStoreException.Damaged.class)
        .hasMessageContaining("nothing to recover from")
        .hasMessageContaining("repair --salvage");

    SlotCare.Result result = care().salvage("saved");
    assertThat(result.isLossless()).isFalse();
    assertThat(result.summary()).contains("35 of 36 edited chunks", CHUNK.toString());
    assertThat(database).hasBinaryContent(damaged);
    try (World saved = Saves.in(saves).open("saved")) {
      assertThat(saved.editedChunks(null, 99)).hasSize(35).doesNotContain(CHUNK);
      assertThat(saved.care().verify().isSound()).isTrue();
      assertThat(saved.care().backups()).extracting(Care.Backup::reason).containsExactly("base");
    }
  }

  @Test
  void aDamagedRowThatStopsSavingIsRepairedUnderTheRunningGame() throws Exception {
    Path database = start("closed");
    try (World world = open();
        World follower = Saves.in(saves).openReadOnly("w")) {
      assertThat(follower.revision()).isEqualTo(STORY.revision());
      int unused = world.blockId("given an id, and saved only later");
      int saved = world.blockId("saved first");
      world.change("a").setBlock(-1, 0, 0, saved).commit();
      world.flush();
      Worlds.byHand(database, "UPDATE edit_rows SET data = x'00'" + IN_CHUNK);

      Change change = world.change("a").setBlock(16, 15, 32, unused);
      change.put(Story.CHESTS, LAST.id(), new Story.Chest("o0", 1, new Position(0, 0, 0, 0)));
      change.commit();
      world.flush();

      assertThat(heard.await(Warning.Kind.REPAIRED)).contains("No change was lost", "by hand");
      assertThat(world.getBlock(-1, 0, 0)).isEqualTo(saved);
      assertThat(follower.blockName(follower.getBlock(-1, 0, 0))).isEqualTo("saved first");
      assertThat(follower.getBlock(16, 15, 32))
          .isEqualTo(follower.blockId(world.blockName(unused)));
      assertThat(world.care().verify().problems()).isEmpty();
    }
    Path aside = saves.resolve("w/set-aside");
    assertThat(Saves.in(aside).care(Saves.in(aside).list().get(0).id()).verify().chunks())
        .containsExactly(CHUNK);
  }

  @Test
  void changesThatDamageKeepsUnsavedGoIntoASalvagedCopyAtClose() throws Exception {
    Path database = start("closed");
    Folders.deleteTree(saves.resolve("w/backups"));
    World world = open();
    Worlds.byHand(
        database, "DELETE FROM journal_edits; UPDATE edit_rows SET data = x'00'" + IN_CHUNK);
    world.change("a").setBlock(16, 15, 32, world.blockId("kept")).commit();
    Worlds.eventually(() -> heard.kinds().lastIndexOf(Warning.Kind.SAVE_FAILED) > 1);
    world.change("a").setBlock(-9, 0, 0, world.blockId("kept")).commit();
    assertThatThrownBy(() -> world.close(Duration.ofMillis(50)))
        .isInstanceOf(WorldStoreException.Unsaved.class);

    Saves aside = Saves.in(saves.resolve("w/set-aside"));
    try (World rescued = aside.open(aside.list().get(0).id())) {
      assertThat(rescued.revision()).isEqualTo(STORY.revision() + 2);
      assertThat(rescued.getBlock(16, 15, 32)).isEqualTo(rescued.blockId("kept"));
      assertThat(rescued.getBlock(-9, 0, 0)).isEqualTo(rescued.blockId("kept"));
      assertThat(rescued.care().verify().problems()).isEmpty();
    }
  }

  @Test
  void theCommandsReportAndExitAsDocumented() throws Exception {
    Path database = start("closed");
    Path world = database.getParent();
    assertThat(Cli.run("verify", world).successfulOutput()).contains("No damage");
    assertThat(Cli.json("repair", world).get("repaired").asBoolean()).isFalse();
    Worlds.byHand(database, "UPDATE edit_rows SET checksum = 0" + IN_CHUNK);

    assertThat(Cli.run("verify", world).refusal(1)).contains("worldstore repair");
    assertThat(Cli.run("verify", world, "--json").out()).contains("\"changed\"", "\"chunk_z\": 2");
    assertThat(Cli.run("backup", world).refusal(1)).contains("no backup was taken");
    assertThat(Cli.json("repair", world, "--salvage").get("salvaged_into").asText())
        .isEqualTo("w-salvaged");
    assertThat(Cli.json("repair", world).get("lossless").asBoolean()).isTrue();
    assertThat(Cli.json("backup", world).get("revision").asLong()).isEqualTo(STORY.revision());
    assertThat(Cli.json("backup", world, "--list")).hasSize(2);
    Cli.run("restore", world, "--revision", 5, "--time", "1h").refusal(2);
    assertThat(Cli.run("restore", world, "--revision", 999).refusal(1)).contains("do not reach");
    assertThat(Cli.json("restore", world, "--revision", 70).get("revision").asLong()).isEqualTo(70);
    assertThat(Cli.json("restore", world).get("revision").asLong()).isEqualTo(backedUp);
    assertThat(STORY.check(saves)).isEqualTo(backedUp);
  }
}
