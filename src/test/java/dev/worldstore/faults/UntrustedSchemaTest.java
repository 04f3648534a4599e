package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Saves whose schema someone else has altered. */
class UntrustedSchemaTest {
  private static final String FOREVER =
      "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT max(n) FROM up";

  @TempDir static Path original;
  @TempDir Path folder;

  @BeforeAll
  static void makeWorld() {
    try (World world = Worlds.open(original)) {
      world.change("a").setBlock(1, 2, 3, world.blockId("stone")).commit();
    }
  }

  @BeforeEach
  void download() throws IOException {
    Files.createDirectory(folder.resolve("w"));
    Files.copy(Worlds.database(original), Worlds.database(folder));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a view in place of the table meta | DROP TABLE meta; CREATE VIEW META AS SELECT (LOOP) key, 1 value, 1 checksum",
        "a view in place of the table journal_redo | DROP TABLE journal_redo; CREATE VIEW journal_redo AS LOOP",
        "a view in place of the table worldstore_migrations | DROP TABLE worldstore_migrations; CREATE VIEW worldstore_migrations AS LOOP",
        "a virtual table in place of the table block_names | DROP TABLE block_names; CREATE VIRTUAL TABLE block_names USING rtree(id, name, checksum)",
        "a generated column in the table head | ALTER TABLE head ADD COLUMN big BLOB/**/as(zeroblob(9))"
      })
  void whatAReadWouldRunIsRefusedAndLeftAsItIs(String message, String sql) throws Exception {
    Worlds.byHand(Worlds.database(folder), sql.replace("LOOP", FOREVER));
    byte[] before = Files.readAllBytes(Worlds.database(folder));
    Saves saves = Saves.in(folder);
    assertRefused(() -> saves.open("w"), message);
    assertRefused(() -> saves.openReadOnly("w"), message);
    assertRefused(() -> saves.copy("w", "copy"), message);
    assertThat(saves.list()).extracting(Slot::state).containsExactly(Slot.State.UNSUPPORTED);
    assertThat(Worlds.database(folder)).hasBinaryContent(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "the trigger 'spy' on the table head | CREATE TRIGGER spy AFTER UPDATE ON HEAD BEGIN LOOP; END",
        "the trigger 'meta' on the table meta | CREATE TRIGGER meta BEFORE INSERT ON meta BEGIN LOOP; END",
        "the unique index 'one' on the table edit_rows | CREATE UNIQUE INDEX one ON edit_rows (dimension)"
      })
  void whatAWriteWouldRunIsRefusedButTheWorldCanBeRead(String message, String sql)
      throws SQLException {
    Worlds.byHand(Worlds.database(folder), sql.replace("LOOP", FOREVER));
    Saves saves = Saves.in(folder);
    assertRefused(() -> saves.open("w"), message);
    assertRefused(() -> saves.copy("w", "copy"), message);
    try (World world = saves.openReadOnly("w")) {
      assertThat(world.blockName(world.getBlock(1, 2, 3))).isEqualTo("stone");
    }
  }

  @Test
  void anAdminsOwnTablesViewsAndIndexesDoNoHarm() throws SQLException {
    Worlds.byHand(
        Worlds.database(folder),
        "CREATE INDEX by_health ON record_rows (json_extract(data, '$.health'));"
            + "CREATE VIEW stones AS SELECT x FROM block_edits WHERE block = 'stone';"
            + "CREATE TABLE notes (text, size AS (length(text)));"
            + "CREATE TRIGGER tidy AFTER INSERT ON notes BEGIN DELETE FROM notes; END;"
            + "ANALYZE");
    try (World world = Saves.in(folder).open("w")) {
      world.change("a").put(RecordType.bytes("blob", 1), "b", new byte[1]).commit();
      assertThat(Worlds.rows(world, "SELECT * FROM stones")).containsExactly("1");
    }
  }

  @Test
  void theDocumentedViewsAreTheStoresOwnWhateverTheFileSays() throws SQLException {
    Worlds.byHand(
        Worlds.database(folder),
        "DROP VIEW records; DROP VIEW block_edits; CREATE VIEW block_edits (block) AS " + FOREVER);
    try (World world = Saves.in(folder).openReadOnly("w")) {
      assertThat(Worlds.rows(world, "SELECT block FROM block_edits")).containsExactly("stone");
      assertThat(Worlds.rows(world, "SELECT id FROM records")).isEmpty();
    }
  }

  @Test
  void aBadEntryInTheSchemaHidesNoOtherFromTheGuard() throws SQLException {
    Worlds.byHand(
        Worlds.database(folder),
        "ALTER TABLE edit_rows ADD COLUMN big BLOB AS (zeroblob(9)); PRAGMA writable_schema = ON;"
            + "UPDATE sqlite_schema SET sql = 'CREATE nonsense' WHERE name = 'players'");
    assertRefused(() -> Saves.in(folder).care("w").salvage("new"), "a generated column");
  }

  @Test
  void aSchemaOfThousandsOfObjectsIsRefused() throws SQLException {
    Worlds.byHand(
        Worlds.database(folder),
        IntStream.range(0, 1000)
            .mapToObj(i -> "CREATE VIEW v" + i + " AS SELECT 1;")
            .collect(Collectors.joining("", "BEGIN;", "COMMIT")));
    assertRefused(() -> Saves.in(folder).open("w"), "more than 1000");
  }

  private static void assertRefused(Runnable call, String message) {
    assertThatThrownBy(call::run)
        .isInstanceOf(WorldStoreException.UnsupportedFormat.class)
        .hasMessageContaining(message);
  }
}
