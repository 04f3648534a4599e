package dev.worldstore.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.zaxxer.hikari.HikariDataSource;
import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.cli.Main;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("postgres")
class DatabaseTest {
  @TempDir Path folder;

  private static void fill(World world) {
    world
        .change("alice")
        .fill(Box.of(-20, 0, 0, 20, 1, 1), world.blockId("Камень"))
        .putChunks(
            ChunkPos.of(9, 9, 9).box(), new int[ChunkPos.VOLUME], StoredChunk.Origin.GENERATED)
        .attach(RecordType.bytes("nbt", 1), BlockPos.of(1, 1, 1), new byte[] {0, -1})
        .put(
            Player.TYPE,
            "alice",
            Player.NEW
                .withPosition(Position.of(0.1, 64, -1e-7))
                .withField("a", "\0")
                .withItem(3, Player.Item.of("gem", 2)))
        .commit();
  }

  @Test
  void copy_goesBothWaysWithTheSameHashViewsAndHistory() {
    String address = Postgres.shared().newDatabase() + "#there";
    try (World world = Saves.in(folder).create("here", Worlds.SPEC)) {
      fill(world);
    }
    Cli.run("copy", folder.resolve("here"), address).successfulOutput();
    Cli.run("copy", address, folder.resolve("back")).successfulOutput();
    assertThat(Cli.run("copy", folder.resolve("here"), address).refusal(1))
        .contains("already exists");
    for (Object copy : List.of(address, folder.resolve("back"))) {
      for (String command : List.of("hash", "history")) {
        assertThat(Cli.run(command, copy).successfulOutput())
            .isEqualTo(Cli.run(command, folder.resolve("here")).successfulOutput());
      }
      for (String view :
          List.of(
              "block_edits ORDER BY x, y, z",
              "stored_chunks",
              "records ORDER BY type",
              "(SELECT id, x, y, z, health, hotbar_slot FROM players) p",
              "player_items",
              // A copy counts as played a millisecond before its source.
              "world_info WHERE key NOT IN ('world_id', 'last_played') ORDER BY key",
              "block_history ORDER BY x, y, z")) {
        assertThat(
                Cli.run("sql", copy, "SELECT * FROM " + view, "--format", "csv").successfulOutput())
            .as(view)
            .isEqualTo(
                Cli.run("sql", folder.resolve("here"), "SELECT * FROM " + view, "--format", "csv")
                    .successfulOutput());
      }
      Cli.run("verify", copy).successfulOutput();
      Cli.run("diff", copy, folder.resolve("here")).successfulOutput();
    }
  }

  @Test
  void theOtherCommands_takeAWorldInADatabaseOrSayWhyNot() {
    String url = Postgres.shared().newDatabase();
    String world = url + "#w";
    assertThat(Cli.run("info", world).refusal(1)).contains("no world 'w'");
    assertThat(Postgres.query(url, "SELECT 1 FROM pg_namespace WHERE nspname LIKE 'worldstore%'"))
        .isEmpty();
    Cli.run("create", world, "--seed", "7").successfulOutput();
    Cli.runWithInput("x,y,z,block,actor\n1,2,3,stone,eve\n4,5,6,dirt,bob\n", "apply", world, "-")
        .successfulOutput();
    Cli.run("rollback", world, "--actor", "eve").successfulOutput();
    assertThat(Cli.run("get", world, 4, 5, 6).successfulLines()).containsExactly("dirt");
    assertThat(Postgres.query(url, "SELECT world_slot || block FROM worldstore.block_edits"))
        .containsExactly("wdirt");
    Cli.run("export", world, folder.resolve("w.json")).successfulOutput();
    Cli.run("import", url + "#again", folder.resolve("w.json")).successfulOutput();
    assertThat(Cli.run("list", url, "--format", "csv").successfulOutput())
        .contains("again,ok", "w,ok,w,7");
    assertThat(Cli.run("demo", "--saves", url).refusal(2)).contains("PostgreSQL");
    assertThat(Cli.run("lab", url).refusal(2)).contains("PostgreSQL");
    assertThat(Cli.run("list", world).refusal(1)).contains("without #slot");
    assertThat(Cli.run("sql", world, "SELECT nope").refusal(1))
        .endsWith("column \"nope\" does not exist\n");
    for (String command : List.of("backup", "repair", "restore")) {
      assertThat(Cli.run(command, world).refusal(1)).as(command).contains("PostgreSQL");
    }
    for (String sql :
        List.of(
            "WITH d AS (DELETE FROM meta RETURNING 1) SELECT * FROM d",
            "SELECT $$'$$; COMMIT; DELETE FROM meta --'")) {
      assertThat(Cli.run("sql", world, sql).refusal(1)).as(sql).isNotEmpty();
    }
    assertThat(Cli.json("info", world).toString()).contains("\"7\"");
    Cli.run("delete", world).successfulOutput();
    Cli.run("delete", url + "#again").successfulOutput();
    assertThat(
            Postgres.query(
                url,
                "SELECT world FROM worldstore.edit_rows UNION SELECT world FROM worldstore.worlds"))
        .isEmpty();
  }

  @Test
  void manyWorlds_shareTheGamesOwnSmallPoolAndStayApart() {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(Postgres.shared().newDatabase());
      pool.setMaximumPoolSize(3);
      pool.setAutoCommit(false);
      Saves saves = Saves.inDatabase(pool);
      List<World> worlds =
          IntStream.range(0, 12)
              .parallel()
              .mapToObj(i -> saves.create("w" + i, Worlds.SPEC))
              .toList();
      for (int step = 0; step < 30; step++) {
        worlds.forEach(world -> Counter.step(world, world.slot()));
      }
      for (World world : worlds) {
        try (world) {
          Counter.assertWhole(world);
          assertThat(Worlds.rows(world, "SELECT block, count(*) FROM block_edits GROUP BY block"))
              .containsExactly(world.slot() + "|30");
        }
      }
    }
  }

  record OwnPlayer(String health, double hotbarSlot, Object items) {}

  @Test
  void aGamesOwnKindOfPlayer_breaksNoView() {
    RecordType<OwnPlayer> own = RecordType.json("player", 1, OwnPlayer.class);
    try (World world = Saves.inDatabase(Postgres.shared().newDatabase()).create("w", Worlds.SPEC)) {
      world
          .change("a")
          .put(own, "a", new OwnPlayer("full", 0.5, Map.of("gem", 1)))
          .put(
              own, "b", new OwnPlayer("", 0, List.of(3, Map.of("slot", "hand", "count", 1L << 40))))
          .commit();
      world.flush();
      assertThat(Worlds.rows(world, "SELECT * FROM players")).hasSize(2);
      assertThat(Worlds.rows(world, "SELECT player, count FROM player_items WHERE slot IS NULL"))
          .containsExactly("b|" + (1L << 40));
    }
  }

  record Raw(@JsonRawValue Object health) {}

  @Test
  void jsonThatAGameWritesWrongly_neitherStopsSavingNorBreaksAView() throws SQLException {
    RecordType<Raw> raw = RecordType.json("player", 1, Raw.class);
    WorldOptions options = WorldOptions.defaults().withSaveTimeout(Duration.ofSeconds(5));
    String url = Postgres.shared().newDatabase();
    try (World world = Saves.inDatabase(url).create("w", Worlds.SPEC, options);
        Connection db = DriverManager.getConnection(url);
        Statement sql = db.createStatement()) {
      world
          .change("a")
          .put(raw, "good", new Raw("7"))
          .put(raw, "huge", new Raw("1e999"))
          .put(raw, "malformed", new Raw("0"))
          .commit();
      assertThatThrownBy(() -> world.change("a").put(raw, "nul", new Raw("\"\0\"")).commit())
          .isInstanceOf(WorldStoreException.Invalid.class)
          .hasMessageContaining("NUL");
      assertThatThrownBy(() -> world.change("a").put(raw, "open", new Raw("{")))
          .isInstanceOf(WorldStoreException.Invalid.class);
      world.flush();
      // Release 1.0.0 saved such text.
      sql.execute(
          "UPDATE worldstore.record_rows SET data = '{\"health\":{}' WHERE id = 'malformed'");
      assertThat(Worlds.rows(world, "SELECT id, health FROM players ORDER BY id"))
          .containsExactly("good|7.0", "huge|null", "malformed|null");
      assertThat(Worlds.rows(world, "SELECT id FROM records WHERE data IS NULL"))
          .containsExactly("malformed");
      assertThat(Worlds.rows(world, "SELECT * FROM player_items")).isEmpty();
    }
  }

  @Test
  void aQuery_mayUseItsTimeLimitThoughTheConnectionIsLessPatient() {
    String url = Postgres.shared().newDatabase();
    Saves.inDatabase(url).create("w", Worlds.SPEC).close();
    try (World world = Saves.inDatabase(url + "&socketTimeout=1").openReadOnly("w")) {
      assertThat(Worlds.rows(world, "SELECT 7 FROM pg_sleep(1.2)")).containsExactly("7");
    }
  }

  @Test
  void aLargeWorld_isMeasuredAndThenDeletedToItsLastRow() {
    String url = Postgres.shared().newDatabase();
    Saves saves = Saves.inDatabase(url);
    try (World world = saves.create("w", Worlds.SPEC)) {
      Change change = world.change("a");
      for (int i = 0; i < 10_500; i++) {
        change.setBlock(i % 100 * 16, 0, i / 100 * 16, world.blockId("stone"));
      }
      byte[] noise = new byte[3 << 20];
      new Random(1).nextBytes(noise);
      change.put(RecordType.bytes("noise", 1), "n", noise).commit();
      world.flush();
      // The record is there twice: in the state and in the journal.
      assertThat(world.info().bytes()).isBetween(6L << 20, 8L << 20);
    }
    saves.delete("w");
    assertThat(Postgres.query(url, "SELECT count(*) FROM worldstore.edit_rows"))
        .containsExactly("0");
  }

  @Test
  void aUserWhoMayNotMakeTheSchemas_isToldSoInOneLine() {
    String url = Postgres.shared().newDatabase();
    Postgres.query(url, "CREATE USER guest");
    assertThatThrownBy(
            () -> Saves.inDatabase(url + "&options=-c%20role=guest").create("w", Worlds.SPEC))
        .hasMessageContaining("permission denied for database")
        .hasMessageNotContaining("\n");
  }

  @Test
  void aNewerFormat_isRefused() {
    String url = Postgres.shared().newDatabase();
    Saves.inDatabase(url).create("w", Worlds.SPEC).close();
    Postgres.query(url, "UPDATE worldstore.format SET version = 99");
    assertThatThrownBy(() -> Saves.inDatabase(url).open("w"))
        .isInstanceOf(WorldStoreException.UnsupportedFormat.class);
  }

  @Test
  void aPassword_comesFromTheEnvironmentOrPgpassAndNeverShows() throws IOException {
    Postgres server = Postgres.shared();
    Postgres.query(server.url("postgres"), "CREATE USER game PASSWORD 's3cret'");
    Postgres.query(server.url("postgres"), "CREATE DATABASE game OWNER game");
    String world = server.url("game").replace("user=postgres", "user=game") + "#w";
    Path pgpass = Files.writeString(folder.resolve("pgpass"), "*:*:game:game:s3cret\n");

    cli(Map.of("PGPASSWORD", "s3cret"), "create", world).successfulOutput();
    cli(Map.of("PGPASSFILE", pgpass.toString()), "hash", world).successfulOutput();
    // As in psql, the variable comes before the file.
    Map<String, String> both = Map.of("PGPASSWORD", "s3cret-old", "PGPASSFILE", pgpass.toString());
    assertThat(cli(both, "hash", world).refusal(1))
        .contains("authentication failed")
        .doesNotContain("s3cret");
    for (String secret :
        List.of(world.replace("#", "&password=s3cret#"), world.replace("//", "//game:s3cret@"))) {
      assertThat(Cli.run("hash", secret).refusal(1))
          .contains("PGPASSWORD")
          .doesNotContain("s3cret");
      assertThat(Cli.run("hash", "w", secret).refusal(2)).doesNotContain("s3cret");
    }
  }

  private static Outcome cli(Map<String, String> environment, Object... args) {
    ProcessBuilder command = ChildJvm.command(List.of(), Main.class, args);
    command.environment().putAll(environment);
    try (Child child = Child.start(command)) {
      return child.finish();
    }
  }
}
