package dev.worldstore.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.SlotCare;
import dev.worldstore.UpgradeProgress;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.LaterRelease;
import dev.worldstore.testing.NextRelease;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The golden world of format 1 meets releases that have more migrations. */
class FormatUpgradeTest {
  private static final Path GOLDEN = Path.of("schema/v1/world.db");
  private static final WorldOptions OPTIONS = WorldOptions.defaults();
  private static final String ADD_TABLE = "CREATE TABLE notes (text TEXT) STRICT;";
  private static final String REBUILD_TABLE =
      """
      CREATE TEMP TABLE keys AS SELECT * FROM record_keys;
      DROP TABLE record_keys;
      CREATE TABLE record_keys (type TEXT NOT NULL, key TEXT NOT NULL, id TEXT NOT NULL,
        PRIMARY KEY (type, key, id), CHECK (id <> '')) STRICT, WITHOUT ROWID;
      INSERT INTO record_keys SELECT * FROM keys;
      """;

  private static Saves old(Path folder, String... slots) throws IOException {
    for (String slot : slots) {
      Files.copy(GOLDEN, Files.createDirectories(folder.resolve(slot)).resolve("world.db"));
    }
    return Saves.in(folder);
  }

  private static void assertUntouched(Path slot) {
    assertThat(slot.resolve("world.db")).hasSameBinaryContentAs(GOLDEN);
    assertThat(slot.toFile().list()).isSubsetOf("world.db", "world.lock");
  }

  private static void assertGolden(World world) throws IOException {
    assertThat(Files.readString(GOLDEN.resolveSibling("queries.txt")))
        .contains(Worlds.rows(world, "SELECT revision, chain_hash, content_hash FROM head"));
    assertThat(world.blockName(world.getBlock(1, 1, 0))).isEqualTo("oak_log");
  }

  @Test
  @NextRelease({ADD_TABLE, REBUILD_TABLE})
  void openingMigratesVerifiesAndBacksUp(@TempDir Path folder) throws IOException {
    Saves saves = old(folder, "w");
    List<String> heard = new ArrayList<>();
    WorldOptions options =
        OPTIONS.withUpgradeProgress(
            (stage, done, total) -> heard.add(stage + " " + (total - done)));
    String schema = "SELECT sql FROM sqlite_schema ORDER BY name";
    try (World world = saves.open("w", options);
        World fresh = saves.create("fresh", Worlds.SPEC)) {
      assertGolden(world);
      assertThat(world.info().formatVersion()).isEqualTo(Format.VERSION);
      assertThat(Worlds.rows(world, schema))
          .contains(ADD_TABLE.replace(";", ""))
          .isEqualTo(Worlds.rows(fresh, schema));
      assertThat(Worlds.rows(world, "SELECT * FROM pragma_journal_mode, pragma_auto_vacuum"))
          .containsExactly("wal|2");
      world.change("alice").setBlock(0, 0, 0, world.blockId("gold")).commit();
    }
    saves.open("w", options).close();
    assertThat(heard)
        .endsWith(
            "MIGRATE 2", "MIGRATE 1", "MIGRATE 0", "VERIFY 1", "VERIFY 0", "BACK_UP 1", "BACK_UP 0")
        .doesNotHaveDuplicates();
    assertThat(saves.care("w").verify().isSound()).isTrue();

    // The backup is the way back to the release before.
    Care.Backup backup =
        saves.care("w").backups().stream()
            .filter(each -> each.reason().equals("upgrade"))
            .findAny()
            .orElseThrow();
    saves.care("w").restore(backup.name());
    try (World world = saves.openReadOnly("w")) {
      assertThat(world.info().formatVersion()).isOne();
      assertGolden(world);
    }
  }

  @Test
  @NextRelease({ADD_TABLE, REBUILD_TABLE})
  void anUpgradeThatAnotherProgramsLockStopsIsNotReportedAsDone(@TempDir Path folder)
      throws IOException, SQLException {
    SlotCare care = old(folder, "w").care("w");
    try (Connection other = Worlds.connect(folder.resolve("w/world.db"));
        Statement statement = other.createStatement()) {
      statement.execute("PRAGMA journal_mode = WAL");
      statement.execute("BEGIN IMMEDIATE");
      assertThatThrownBy(() -> care.upgrade((stage, done, total) -> {}))
          .hasMessageContainingAll("was left as it is", "Another program holds a lock");
    }
    assertThat(care.upgrade((stage, done, total) -> {}).fromFormat()).isOne();
  }

  @Test
  @NextRelease({ADD_TABLE, REBUILD_TABLE})
  void aGameCanAskFirstAndARefusedOrCancelledOpeningUpgradesNothing(@TempDir Path folder)
      throws IOException {
    Saves saves = old(folder, "w");
    Slot slot = saves.list().get(0);
    assertThat(slot.state()).isEqualTo(Slot.State.NEEDS_UPGRADE);
    assertThat(slot.info().orElseThrow().formatVersion()).isOne();
    assertThat(slot.info().orElseThrow().displayName()).isEqualTo("The golden world");

    assertThatThrownBy(() -> saves.open("w", OPTIONS.withFormatUpgrade(false)))
        .isInstanceOf(WorldStoreException.NeedsUpgrade.class)
        .hasMessageContaining("format 1");
    assertThatThrownBy(() -> saves.open("w", Worlds.SPEC, OPTIONS))
        .isInstanceOf(WorldStoreException.SpecMismatch.class);
    UpgradeProgress cancel =
        (stage, done, total) -> {
          if (stage == UpgradeProgress.Stage.VERIFY) {
            throw new IllegalStateException("cancelled");
          }
        };
    assertThatThrownBy(() -> saves.open("w", OPTIONS.withUpgradeProgress(cancel)))
        .hasMessage("cancelled");
    assertUntouched(folder.resolve("w"));
  }

  @Test
  @NextRelease({ADD_TABLE, REBUILD_TABLE})
  void commandsThatReadWorkAndChangeNothing(@TempDir Path folder) throws IOException {
    old(folder, "w");
    Path world = folder.resolve("w");
    assertThat(Cli.run("get", world, 1, 1, 0).successfulLines()).containsExactly("oak_log");
    assertThat(
            Cli.run("sql", world, "SELECT count(*) FROM notes", "--format", "csv")
                .successfulLines())
        .endsWith("0");
    assertThat(Cli.run("history", world).successfulOutput()).contains("mallory");
    assertThat(Cli.run("list", folder).successfulOutput()).contains("needs_upgrade");
    Cli.run("verify", world).successfulOutput();
    assertThat(Cli.json("migrate", world, "--dry-run").get(0).get("result").asText())
        .isEqualTo("would_upgrade");
    assertUntouched(world);
  }

  @Test
  @NextRelease({ADD_TABLE, REBUILD_TABLE})
  void migrateTakesAWholeFolderAndGoesOnPastABadWorld(@TempDir Path folder)
      throws IOException, SQLException {
    Saves saves = old(folder, "bad", "good");
    Worlds.byHand(
        folder.resolve("bad/world.db"), "UPDATE edit_rows SET checksum = 1 WHERE dimension = -1");

    Outcome outcome = Cli.run("migrate", folder, "--format", "csv");
    assertThat(outcome.refusal(1)).contains("was left as it is", "dimension -1");
    assertThat(outcome.out())
        .contains("bad,failed", "good,upgraded,1," + Format.VERSION, ".db.zst");
    assertThat(saves.list())
        .map(Slot::state)
        .containsExactly(Slot.State.NEEDS_UPGRADE, Slot.State.OK);
    assertThat(Cli.run("verify", folder.resolve("bad")).exitCode()).isOne();

    assertThat(saves.care("bad").repair().isLossless()).isTrue();
    assertThat(Cli.json("migrate", folder).findValues("result"))
        .map(JsonNode::asText)
        .containsExactly("current", "current");
    assertThat(Cli.run("diff", folder.resolve("bad"), folder.resolve("good")).exitCode()).isZero();
  }

  @Test
  @NextRelease({ADD_TABLE, REBUILD_TABLE})
  void aBackupInAnOlderFormatStillRepairsAWorld(@TempDir Path folder) throws IOException {
    Saves saves = old(folder, "w");
    saves.care("w").upgrade((stage, done, total) -> {});
    Files.write(Worlds.database(folder), new byte[0]);
    try (World world = saves.open("w")) {
      assertGolden(world);
    }
  }

  @Test
  @NextRelease({ADD_TABLE, REBUILD_TABLE})
  void whatFlywayNotedInAWorldCannotStopItsUpgrade(@TempDir Path folder)
      throws IOException, SQLException {
    Saves saves = old(folder, "altered", "gone");
    Worlds.byHand(
        folder.resolve("altered/world.db"), "UPDATE worldstore_migrations SET checksum = 1");
    Worlds.byHand(folder.resolve("gone/world.db"), "DROP TABLE worldstore_migrations");
    for (String slot : List.of("altered", "gone")) {
      try (World world = saves.open(slot)) {
        assertGolden(world);
        assertThat(Worlds.rows(world, "SELECT max(version) FROM worldstore_migrations"))
            .containsExactly("" + Format.VERSION);
      }
    }
  }

  private static void assertFailsCleanly(Path folder, String... cause) throws IOException {
    Saves saves = old(folder, "w");
    assertThatThrownBy(() -> saves.open("w"))
        .isInstanceOf(WorldStoreException.class)
        .hasMessageContainingAll("from format 1", "left as it is")
        .hasMessageContainingAll(cause);
    assertThatThrownBy(() -> saves.care("w").rehearseUpgrade((stage, done, total) -> {}))
        .hasMessageContainingAll(cause);
    assertUntouched(folder.resolve("w"));
  }

  @Test
  @NextRelease({ADD_TABLE, "INSERT INTO numbers SELECT revision FROM head;"})
  void aMigrationThatFailsAfterAGoodOneLeavesTheWorld(@TempDir Path folder) throws IOException {
    assertFailsCleanly(folder, "__next.sql failed", "UNIQUE constraint");
  }

  @Test
  @NextRelease("DELETE FROM edit_rows WHERE dimension = -1;")
  void aMigrationThatLosesBlocksLeavesTheWorld(@TempDir Path folder) throws IOException {
    assertFailsCleanly(folder, "The migrated copy is damaged");
  }

  @Test
  @NextRelease("DELETE FROM meta WHERE key = 'spawn';")
  void aMigrationThatLosesMetadataLeavesTheWorld(@TempDir Path folder) throws IOException {
    assertFailsCleanly(folder, "altered");
  }

  @Test
  @NextRelease({ADD_TABLE, REBUILD_TABLE})
  void aKillLeavesTheOldWorldAndTheNextOpeningUpgradesIt(@TempDir Path folder) throws IOException {
    Path release =
        LaterRelease.with(List.of(ADD_TABLE, REBUILD_TABLE))
            .writeResources(folder.resolve("release"));
    Saves saves = old(folder, "w");
    ProcessBuilder command =
        ChildJvm.command(List.of("-Xbootclasspath/a:" + release), Game.class, folder);
    // A class archive fits only the boot class path that it was made with.
    command.command().removeIf(option -> option.startsWith("-XX:SharedArchiveFile"));
    try (Child game = Child.start(command)) {
      assertThat(game.readLine()).isEqualTo("between two migrations");
      assertThatThrownBy(() -> saves.open("w")).isInstanceOf(WorldStoreException.InUse.class);
      game.kill();
    }
    assertThat(Worlds.database(folder)).hasSameBinaryContentAs(GOLDEN);
    try (World world = saves.open("w")) {
      assertGolden(world);
    }
    assertThat(folder.resolve("w").toFile().list()).noneMatch(name -> name.contains("scratch"));
  }

  /** Stops in the middle of an upgrade, and waits to be killed. */
  public static final class Game {
    public static void main(String[] args) {
      UpgradeProgress pause =
          (stage, done, total) -> {
            if (done == 1) {
              System.out.println("between two migrations");
              try {
                System.in.readAllBytes();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            }
          };
      Saves.in(Path.of(args[0])).open("w", OPTIONS.withUpgradeProgress(pause)).close();
    }
  }

  @Test
  void migrateNamesWhatIsNoWorld(@TempDir Path folder) throws IOException, SQLException {
    assertThat(Cli.run("migrate", folder).refusal(1)).contains("holds no worlds");
    assertThat(Cli.run("migrate", folder.resolve("none")).refusal(1)).contains("no such world");
    old(folder, "w");
    Worlds.byHand(Worlds.database(folder), "PRAGMA user_version = 99");
    assertThat(Cli.run("migrate", folder).refusal(1)).contains("format 99");
  }
}
