package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.faults.Heard;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.util.SlotLock;
import dev.worldstore.testing.Worlds;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A repair claims no more than it did, and keeps what the journal does not know of. */
class RepairReportsTest {
  private static final String DAMAGE = "UPDATE edit_rows SET checksum = 1";

  @TempDir Path saves;
  private Path database;
  private SlotCare care;

  /** A closed world whose backup has one row of the game's bank, and a table that goes later. */
  @BeforeEach
  void makeWorld() throws Exception {
    database = Worlds.database(saves);
    care = Saves.in(saves).care("w");
    try (World world = Worlds.open(saves)) {
      Worlds.byHand(
          database,
          """
          CREATE TABLE bank (id INTEGER PRIMARY KEY AUTOINCREMENT, coins, twice AS (2 * coins));
          INSERT INTO bank (coins) VALUES (100);
          CREATE TABLE obsolete (x);
          """);
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
    }
  }

  private List<String> rows(String sql) {
    try (World world = Saves.in(saves).openReadOnly("w")) {
      return Worlds.rows(world, sql);
    }
  }

  @Test
  void theGamesOwnTablesKeepTheirLatestRows() throws Exception {
    Worlds.byHand(
        database,
        """
        DROP TABLE obsolete;
        CREATE TABLE "the ""log""\" (what);
        CREATE TRIGGER logged AFTER INSERT ON bank BEGIN INSERT INTO "the ""log""\" VALUES (new.coins); END;
        INSERT INTO bank (coins) VALUES (x'00ff'), (1.5), (NULL), ('gone');
        DELETE FROM bank WHERE coins = 'gone';
        DELETE FROM "the ""log""\" WHERE rowid = 1;
        CREATE TABLE homes (player TEXT PRIMARY KEY, x) WITHOUT ROWID;
        INSERT INTO homes VALUES ('alice', 9007199254740993);
        CREATE INDEX by_coins ON bank (coins);
        CREATE VIEW rich AS SELECT * FROM bank WHERE coins > 10;
        CREATE VIRTUAL TABLE signs USING fts5(text);
        INSERT INTO signs VALUES ('welcome home');
        """);
    List<String> queries =
        List.of(
            "SELECT name, sql FROM sqlite_schema ORDER BY name",
            "SELECT *, typeof(coins) FROM bank, sqlite_sequence",
            "SELECT rowid, * FROM \"the \"\"log\"\"\"",
            "SELECT * FROM homes, signs WHERE signs MATCH 'home'");
    List<List<String>> before = queries.stream().map(this::rows).toList();
    Worlds.byHand(database, DAMAGE);

    assertThat(care.repair().isLossless()).isTrue();
    assertThat(queries.stream().map(this::rows)).isEqualTo(before).noneMatch(List::isEmpty);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bank", "sqlite_schema"})
  void aTableOfTheGameThatCannotBeReadComesFromTheBackupAndIsReported(String zeroed)
      throws Exception {
    Worlds.byHand(database, "INSERT INTO bank (coins) VALUES (200)");
    Harm.zeroLeafOf(database, zeroed);

    SlotCare.Result result = care.repair();
    assertThat(result.isLossless()).isFalse();
    assertThat(result.summary()).contains("as in the backup, or incomplete: bank");
    assertThat(rows("SELECT coins FROM bank")).containsExactly("100");
  }

  @Test
  void aSalvageAndARestoreSayWhatBecameOfTheGamesTables() {
    SlotCare.Result salvaged = care.salvage("saved");
    assertThat(salvaged.isLossless()).isFalse();
    assertThat(salvaged.summary()).contains("left behind: bank, obsolete");
    assertThat(care.restore(1).summary()).contains("has them: bank, obsolete");
  }

  @ParameterizedTest
  @ValueSource(strings = {"head", "head and mark", "older copy"})
  void noIdIsHandedOutTwice(String lost) throws Exception {
    WorldOptions noBackups = WorldOptions.defaults().withBackups(false);
    Path older = Files.copy(database, saves.resolve("older.db"));
    long id;
    try (World world = Worlds.open(saves, noBackups)) {
      id = world.newId();
    }
    try (World world = Worlds.open(saves, noBackups)) {
      world.change("a").setBlock(1, 0, 0, world.blockId("stone")).commit();
    }
    if (lost.equals("older copy")) {
      Files.copy(older, database, StandardCopyOption.REPLACE_EXISTING);
    } else {
      Worlds.byHand(database, "DELETE FROM head");
    }
    if (lost.endsWith("mark")) {
      Files.delete(database.resolveSibling("world.mark"));
    }
    try (World world = Worlds.open(saves, noBackups)) {
      assertThat(world.newId()).isBetween(id + 1, lost.endsWith("mark") ? 1L << 53 : id + 1);
    }
  }

  @Test
  void aRepairThatMeetsAnotherProgramsLockSaysSoAndIsTriedAgain() throws Exception {
    Heard heard = new Heard();
    try (World world = Worlds.open(saves, heard.options());
        Connection other = Worlds.connect(database);
        Statement statement = other.createStatement()) {
      statement.execute(DAMAGE);
      // A repair waits for a backup, which gives the other program time to take its lock.
      try (SlotLock unused = SlotLock.take(saves.resolve("w"), "backup.lock")) {
        world.change("a").setBlock(1, 0, 0, world.blockId("stone")).commit();
        heard.await(Warning.Kind.DAMAGE_FOUND);
        statement.execute("BEGIN IMMEDIATE");
      }
      Worlds.eventually(() -> heard.kinds().size() > 2);
      assertThat(heard.kinds()).doesNotContain(Warning.Kind.REPAIRED);
      statement.execute("INSERT INTO bank (coins) VALUES (200)");
      statement.execute("COMMIT");

      world.flush();
      assertThat(heard.await(Warning.Kind.REPAIRED)).contains("No change was lost");
      assertThat(world.care().verify().problems()).isEmpty();
      assertThat(Worlds.rows(world, "SELECT coins FROM bank")).containsExactly("100", "200");
    }
    assertThat(Folders.children(saves.resolve("w/set-aside"))).hasSize(1);
  }
}
