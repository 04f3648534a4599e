package dev.worldstore.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which a real server differs from the one on a developer's machine. */
@Tag("postgres")
class ServerSetupsTest {
  @Test
  void aServerThatRoundsFloats_altersNoPosition() {
    String url = Postgres.shared().newDatabase() + "&options=-c%20extra_float_digits=0";
    Player player = Player.NEW.withPosition(Position.of(0.1 + 0.2, 64, -1e-7 / 3));
    try (World world = Saves.inDatabase(url).create("w", Worlds.SPEC)) {
      world.change("a").put(Player.TYPE, "alice", player).commit();
      world.flush();
      assertThat(world.get(Player.TYPE, "alice")).contains(player);
      assertThat(Worlds.rows(world, "SELECT x FROM players")).containsExactly("" + (0.1 + 0.2));
      assertThat(world.care().verify().problems()).isEmpty();
    }
  }

  record Tagged(String tag) {}

  @Test
  void theLongestKeys_fitTheServersIndexes() {
    Property<Long> property = Property.ofLong(incompressible(1019));
    String name = "n".repeat(Limits.IDENTIFIER_CHARS);
    RecordType<Tagged> type = RecordType.json(name, 1, Tagged.class).withIndex(name, Tagged::tag);
    Tagged value = new Tagged(incompressible(Limits.INDEX_KEY_CHARS));
    Saves saves = Saves.inDatabase(Postgres.shared().newDatabase());
    for (long round = 1; round <= 2; round++) {
      try (World world = saves.openOrCreate("w", Worlds.SPEC)) {
        world
            .change("a")
            .set(property, round)
            .put(type, incompressible(Limits.ID_CHARS), value)
            .commit();
      }
    }
    try (World world = saves.open("w")) {
      assertThat(world.get(property)).contains(2L);
      assertThat(world.repository(type).find(name, value.tag())).hasSize(1);
    }
  }

  /** Returns characters of three bytes each. */
  private static String incompressible(int chars) {
    return new String(new Random(chars).ints(chars, 0x4e00, 0xa000).toArray(), 0, chars);
  }

  @Test
  void behindPgBouncerInTransactionMode_worldsAreMadeAndSaved(@TempDir Path folder)
      throws IOException {
    String direct = Postgres.shared().newDatabase();
    int port = Postgres.freePort();
    Path users = Files.writeString(folder.resolve("users"), "\"postgres\" \"\"\n");
    Path settings =
        Files.writeString(
            folder.resolve("pgbouncer.ini"),
            """
        [databases]
        * = host=127.0.0.1 port=%s
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %s
        unix_socket_dir =
        auth_type = trust
        auth_file = %s
        pool_mode = transaction
        server_round_robin = 1
        """
                .formatted(Postgres.shared().port(), port, users));
    // The user that it runs as must be able to read these.
    assertThat(folder.toFile().setExecutable(true, false)).isTrue();
    String url = direct.replace(":" + Postgres.shared().port(), ":" + port);
    try (Child unused = Child.start(Postgres.pgBouncer(settings));
        HikariDataSource gamesOwn = new HikariDataSource()) {
      Worlds.eventually(() -> accepts(url));
      gamesOwn.setJdbcUrl(url);
      try (World first = Saves.inDatabase(url).create("first", Worlds.SPEC);
          World second = Saves.inDatabase(gamesOwn).create("second", Worlds.SPEC)) {
        for (World world : List.of(first, second)) {
          for (int step = 0; step < 20; step++) {
            Counter.step(world, "a");
            Counter.assertWhole(world);
          }
          assertThat(Worlds.rows(world, "SELECT count(*) FROM block_history"))
              .containsExactly("20");
          assertThat(world.stats().failedBatches()).isZero();
        }
      }
    }
  }

  private static boolean accepts(String url) {
    try (Connection connection = DriverManager.getConnection(url)) {
      return connection.isValid(10);
    } catch (SQLException notYet) {
      return false;
    }
  }

  @Test
  void aTableThatLostItsKey_isReported() {
    String url = Postgres.shared().newDatabase();
    Saves saves = Saves.inDatabase(url);
    saves.create("w", Worlds.SPEC).close();
    Postgres.query(url, "ALTER TABLE worldstore.edit_rows DROP CONSTRAINT edit_rows_pkey");
    assertThat(saves.care("w").verify().problems().toString())
        .contains("edit_rows has no valid primary key");
  }
}
