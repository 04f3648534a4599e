package dev.worldstore.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Property;
import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Postgres;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts from a dump of a database that release 1.0.0 made: the golden world, and a small one. */
@Tag("postgres")
class PostgresUpgradeTest {
  private static final Frozen GOLDEN = new Frozen(Frozen.SCHEMA, 1);
  private static final String VERSION = "SELECT version FROM worldstore.format";
  private static final String VIEWS =
      "SELECT viewname FROM pg_views WHERE schemaname = 'worldstore_world'";

  private String url;
  private Saves saves;

  @BeforeEach
  void restoreTheDump() throws IOException {
    url = Postgres.shared().newDatabase();
    try (InputStream dump =
        new GZIPInputStream(Files.newInputStream(Frozen.SCHEMA.resolve("postgresql-v1.sql.gz")))) {
      Postgres.query(
          url + "&preferQueryMode=simple", new String(dump.readAllBytes(), StandardCharsets.UTF_8));
    }
    saves = Saves.inDatabase(url);
  }

  @Test
  void readingAltersNothing_andTheFirstWriterUpgradesEveryWorld(@TempDir Path copies)
      throws IOException {
    assertThat(saves.list()).extracting(Slot::state).containsExactly(Slot.State.OK, Slot.State.OK);
    try (World follower = saves.openReadOnly("golden")) {
      assertThat(Frozen.answers(follower)).isEqualTo(GOLDEN.text("queries.txt"));
      assertThat(follower.savePoints().list()).isEmpty();
      assertThat(follower.care().verify().problems()).isEmpty();
      Saves folder = Saves.in(copies);
      saves.copy("golden", folder, "copy");
      assertThat(folder.care("copy").verify().problems()).isEmpty();
      try (World copy = folder.openReadOnly("copy")) {
        assertThat(Frozen.answers(copy)).isEqualTo(GOLDEN.text("queries.txt"));
      }
      assertThat(Postgres.query(url, VERSION)).containsExactly("1");

      try (World other = saves.open("other")) {
        assertThat(other.blockName(other.getBlock(1, 2, 3))).isEqualTo("stone");
        other
            .change("a")
            .setBlock(1, 2, 3, other.blockId("dirt"))
            .set(Property.GAME_MODE, "creative")
            .commit();
        assertThat(other.care().verify().problems()).isEmpty();
      }
      assertThat(Postgres.query(url, VERSION)).containsExactly("2");
      assertThat(Frozen.answers(follower)).isEqualTo(GOLDEN.text("queries.txt"));
      try (World writer = saves.open("golden")) {
        writer.savePoints().save("start");
      }
      assertThat(follower.savePoints().list()).hasSize(1);
    }
    assertThat(saves.care("golden").verify().problems()).isEmpty();
    assertThat(Postgres.query(url, VIEWS))
        .containsExactlyInAnyOrder(
            "world_info",
            "block_edits",
            "stored_chunks",
            "records",
            "players",
            "player_items",
            "item_stacks");
  }

  @Test
  void aServerOfTheOlderRelease_putsTheUpgradeOffAndIsRefusedAfterIt() {
    Postgres.query(
        url, "UPDATE worldstore.worlds SET lease_until = 'infinity' WHERE slot = 'golden'");
    assertThatThrownBy(() -> saves.open("other"))
        .isInstanceOf(WorldStoreException.InUse.class)
        .hasMessageContaining("'golden'")
        .hasMessageContaining("older release");
    assertThat(Postgres.query(url, VERSION)).containsExactly("1");

    // It has been paused past its lease.
    Postgres.query(url, "UPDATE worldstore.worlds SET lease_until = now()");
    String fence =
        Postgres.query(url, "SELECT fence FROM worldstore.worlds WHERE world = 1").get(0);
    saves.open("other").close();
    assertThatThrownBy(() -> Postgres.query(url, "SELECT worldstore.renew(1, " + fence + ", 1000)"))
        .hasMessageContaining("another writer");
    assertThatThrownBy(() -> Postgres.query(url, "SELECT worldstore.enter(1, NULL)"))
        .hasMessageContaining("newer release");
  }

  @Test
  void anUpgradeThatIsKilledHalfWay_leavesTheOldFormatAndTheNextWriterFinishes()
      throws IOException {
    // The session ends itself once the migration has made one of its later tables.
    Postgres.query(
        url,
        """
        CREATE FUNCTION public.die() RETURNS event_trigger LANGUAGE plpgsql AS $$
        BEGIN
          IF to_regclass('worldstore.journal_versions') IS NOT NULL THEN
            PERFORM pg_terminate_backend(pg_backend_pid());
          END IF;
        END $$
        """);
    Postgres.query(
        url, "CREATE EVENT TRIGGER die ON ddl_command_end EXECUTE FUNCTION public.die()");

    assertThatThrownBy(() -> saves.open("golden"))
        .isInstanceOf(WorldStoreException.class)
        .hasStackTraceContaining("terminating connection");
    assertThat(Postgres.query(url, VERSION)).containsExactly("1");
    assertThat(Postgres.query(url, "SELECT tablename FROM pg_tables"))
        .doesNotContain("journal_items");

    Postgres.query(url, "DROP EVENT TRIGGER die");
    saves.open("other").close();
    assertThat(Postgres.query(url, VERSION)).containsExactly("2");
    try (World golden = saves.openReadOnly("golden")) {
      assertThat(Frozen.answers(golden)).isEqualTo(GOLDEN.text("queries.txt"));
      assertThat(golden.care().verify().problems()).isEmpty();
    }
  }
}
