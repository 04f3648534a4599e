package dev.worldstore.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.worldstore.Box;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.Saves;
import dev.worldstore.StoredChunk;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ChunkFacts;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PyriteTest {
  private static final String CHUNKS =
      "CREATE TABLE chunks (x, y, z, data, lightmap, PRIMARY KEY (x, y, z))";

  @TempDir Path temp;
  private Path file;

  @BeforeEach
  void makeFolder() throws IOException {
    file = Files.createDirectory(temp.resolve("my save #1%20")).resolve("a.db");
  }

  @Test
  void theCodesSchema() throws Exception {
    write(
        CHUNKS,
        "INSERT INTO chunks VALUES (-1, 2, 3, " + blob(7) + ", " + blob(0xf3) + ")",
        "INSERT INTO chunks VALUES (0, 0, 0, " + blob(200) + ", NULL)",
        "CREATE TABLE player_data (id INTEGER PRIMARY KEY, data TEXT)",
        """
        INSERT INTO player_data VALUES (1, '{"inventory": [7, 0, 34], "counts": [3, 0, 1],
          "hotbar_index": 2, "position": [1.5, 11.6, -3], "yaw": 52.25, "pitch": -0.5, "health": -1,
          "hunger": 7.5, "oxygen": 20, "time_played": 68.25}')""",
        "CREATE TABLE world_meta (id, world_name, seed, game_mode, creation_date, last_played)",
        "INSERT INTO world_meta VALUES (1, 'step 2', 631136622, 1, '2026-04-25T00:00:38', NULL)",
        "CREATE TABLE dropped_items (id INTEGER PRIMARY KEY, voxel_id, px, py, pz, vx, vy, vz)",
        "INSERT INTO dropped_items VALUES (4, 33, 1.5, 2, -3, 0.25, -1, 0)",
        "CREATE TABLE mobs (id)");
    try (Imported imported = new Imported(file.getParent(), temp)) {
      assertThat(imported.block(-48 + 1, 96 + 2, 144 + 47)).isEqualTo("pyrite:wood");
      assertThat(imported.block(-48, 96, 144)).isEqualTo("pyrite:air");
      assertThat(imported.block(-49, 96, 144)).isEmpty();
      assertThat(imported.block(1, 2, 47)).isEqualTo("pyrite:unknown_200");
      assertThat(imported.layer("light", -48 + 1, 96 + 2, 144 + 47)).isEqualTo(0xf3);
      assertThat(imported.layer("light", 1, 2, 47)).isEqualTo(-1);
      assertThat(imported.world.get(Player.TYPE, "1"))
          .contains(
              Player.NEW
                  .withPosition(Position.of(1.5, 10, -3))
                  .withLook(52.25, -0.5)
                  .withHealth(0)
                  .withHunger(7.5)
                  .withItem(0, Player.Item.of("pyrite:wood", 3))
                  .withItem(2, Player.Item.of("pyrite:wooden_pickaxe", 1))
                  .withHotbarSlot(2)
                  .withField("time_played", 68.25));
      assertThat(
              imported.world.repository(PyriteRecords.DROPPED_ITEMS).in(Box.of(1, 2, -3, 1, 2, -3)))
          .containsExactly(
              entry("4", new PyriteRecords.DroppedItem("pyrite:stick", 1.5, 2, -3, 0.25, -1, 0)));
      assertThat(imported.world.spec().seed().value()).isEqualTo(631136622);
      assertThat(imported.world.get(Property.DISPLAY_NAME)).contains("step 2");
      assertThat(imported.world.get(Property.GAME_MODE)).contains("survival");
      assertThat(imported.text("pyrite.created")).isEqualTo("2026-04-25T00:00:38");
      assertThat(imported.report.imported())
          .isEqualTo(
              Map.of("chunks", 2L, "chunks_with_light", 1L, "players", 1L, "dropped_items", 1L));
      assertThat(imported.report.notRead()).containsExactly("table mobs");
      assertThat(imported.report.notes())
          .hasSize(2)
          .anyMatch(note -> note.contains("health of -1"));
    }
  }

  @Test
  void theManualsSchema() throws Exception {
    write(
        "CREATE TABLE chunks (x, y, z, voxel_data, lightmap_data, generated BOOLEAN, timestamp)",
        "INSERT INTO chunks VALUES (0, 0, 0, " + blob(4) + ", " + blob(9) + ", 1, 1700000000)",
        "INSERT INTO chunks VALUES (1, 0, 0, " + blob(5) + ", NULL, 0, 1700000009)",
        "CREATE TABLE player_data (id, x, y, z, yaw, pitch, health, hunger, oxygen, inventory,"
            + " inventory_counts, hotbar_index, timestamp)",
        "INSERT INTO player_data VALUES (1, 128.5, 64, 2, 1.5, 0, 20, 15, 20, '[1, 5]', '[64, 32]', 1, NULL)",
        "CREATE TABLE world_meta (key TEXT PRIMARY KEY, value TEXT)",
        """
        INSERT INTO world_meta VALUES ('seed', -9007199254740993), ('difficulty', '"HARD"'),
          ('game_mode', 'CREATIVE'), ('created_time', 1700000000), ('player_name', '"Zo\\u00eb"'),
          ('spawn_x', 1), ('spawn_y', 64.5), ('spawn_z', -2), ('weather', 'rain')""");
    try (Imported imported = new Imported(file, temp)) {
      assertThat(imported.block(1, 2, 47)).isEqualTo("pyrite:stone");
      assertThat(imported.layer("light", 1, 2, 47)).isEqualTo(9);
      assertThat(imported.stored(0, 0, 0))
          .isEqualTo(
              new ChunkFacts(StoredChunk.Origin.GENERATED, Instant.ofEpochSecond(1700000000)));
      assertThat(imported.stored(48, 0, 0).origin()).isEqualTo(StoredChunk.Origin.CHANGED);
      assertThat(imported.world.get(Player.TYPE, "1"))
          .contains(
              Player.NEW
                  .withPosition(Position.of(128.5, 64, 2))
                  .withLook(1.5, 0)
                  .withHunger(15)
                  .withHotbarSlot(1)
                  .withItem(0, Player.Item.of("pyrite:sand", 64))
                  .withItem(1, Player.Item.of("pyrite:snow", 32)));
      assertThat(imported.world.spec().seed().value()).isEqualTo(-9007199254740993L);
      assertThat(imported.world.get(Property.DIFFICULTY)).contains("hard");
      assertThat(imported.world.get(Property.GAME_MODE)).contains("creative");
      assertThat(imported.world.get(Property.PLAYER_NAME)).contains("Zoë");
      assertThat(imported.world.get(Property.SPAWN)).contains(Position.of(1, 64.5, -2));
      assertThat(imported.text("pyrite.created")).isEqualTo("2023-11-14T22:13:20Z");
      assertThat(imported.report.notRead()).containsExactly("world_meta.weather");
    }
  }

  @Test
  void damagedRowsAreNamedAndTheRestIsKept() throws Exception {
    write(
        CHUNKS,
        "INSERT INTO chunks VALUES (0, 0, 0, " + blob(4) + ", x'0102')",
        "INSERT INTO chunks VALUES (1, 0, 0, substr("
            + blob(4)
            + ", 1, 40), NULL), (2, 0, 0, NULL, NULL)",
        "INSERT INTO chunks VALUES (3, 0, 0, x'789c030000000001', NULL)",
        "INSERT INTO chunks VALUES (44739243, 0, 0, " + blob(4) + ", NULL)",
        "CREATE TABLE player_data (id, data)",
        "INSERT INTO player_data VALUES (1, '{'), (2, '{\"position\": [1, 2, 3], \"hotbar_index\": 99}')",
        "CREATE TABLE dropped_items (voxel_id, px, py, pz)",
        "INSERT INTO dropped_items VALUES (1, 'here', 2, 3), (1, 1, 2, 3)");
    try (Imported imported = new Imported(file, temp)) {
      assertThat(imported.block(1, 2, 47)).isEqualTo("pyrite:stone");
      assertThat(imported.report.leftOut())
          .isEqualTo(
              Map.of(
                  "damaged_light",
                  1L,
                  "damaged_chunks",
                  4L,
                  "damaged_players",
                  2L,
                  "damaged_dropped_items",
                  1L));
      assertThat(imported.report.problems())
          .contains(
              file + ", chunk 3,0,0: it does not have 48x48x48 cells of blocks",
              file + ", dropped_items 1: its px is no number");
    }
  }

  @Test
  void whatIsOnlyInTheLogIsImportedAndTheSourceIsUntouched() throws Exception {
    Path crashed = Files.createDirectory(temp.resolve("crashed"));
    try (Connection game = connect();
        Statement statement = game.createStatement()) {
      statement.execute(CHUNKS);
      statement.execute("INSERT INTO chunks VALUES (0, 0, 0, " + blob(4) + ", NULL)");
      Files.copy(file, crashed.resolve("a.db"));
      Files.copy(file.resolveSibling("a.db-wal"), crashed.resolve("a.db-wal"));
    }
    for (Path folder : List.of(crashed, file.getParent())) {
      Map<Path, String> before = Imported.fingerprint(folder);
      try (Imported imported = new Imported(folder.resolve("a.db"), temp)) {
        assertThat(imported.block(1, 2, 47)).isEqualTo("pyrite:stone");
      }
      assertThat(Imported.fingerprint(folder)).isEqualTo(before);
    }
  }

  @Test
  void aSaveThatChangesMeanwhileIsRefused() throws Exception {
    write(CHUNKS, "INSERT INTO chunks VALUES (0, 0, 0, " + blob(4) + ", NULL)");
    Saves saves = Saves.in(temp.resolve("saves"));
    Importer.Listener game =
        new Importer.Listener() {
          @Override
          public void onProgress(long done, long total) {
            assertThat(file.toFile().setLastModified(1000)).isTrue();
          }
        };
    assertThatThrownBy(() -> Importer.run(file, saves, "w", WorldOptions.defaults(), game))
        .isInstanceOf(WorldStoreException.InUse.class);
    assertThat(saves.list()).isEmpty();
  }

  @Test
  void anotherDatabaseOrABrokenOneIsRefused() throws Exception {
    write("CREATE VIEW chunks AS SELECT 0 x, 0 y, 0 z, x'' data");
    assertThatThrownBy(() -> new Imported(file, temp))
        .isInstanceOf(WorldStoreException.UnsupportedFormat.class)
        .hasMessageContaining("no Pyrite save");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 50));
    assertThatThrownBy(() -> new Imported(file, temp))
        .isInstanceOf(WorldStoreException.Damaged.class)
        .hasMessageContaining(file.toString());
  }

  @Test
  void aWorldOfTheStoreIsToBeCopiedInstead() {
    Saves.in(temp).create("own", Worlds.SPEC).close();
    assertThatThrownBy(() -> new Imported(temp.resolve("own"), temp))
        .hasMessageContaining("copy it");
  }

  /** A chunk of zeros but for 1,2,47. */
  private static String blob(int value) throws IOException {
    byte[] cells = new byte[48 * 48 * 48];
    cells[1 + 48 * 47 + 2304 * 2] = (byte) value;
    return "x'" + HexFormat.of().formatHex(Region.compress(cells, Region.ZLIB)) + "'";
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:sqlite:" + file.toUri().toASCIIString() + "?journal_mode=wal");
  }

  private void write(String... statements) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }
}
