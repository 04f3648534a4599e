package dev.worldstore.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Property;
import dev.worldstore.Saves;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStatus;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("postgres")
class LeaseTest {
  private static final int MANY = 1_000_000;

  private String url;
  private Saves saves;

  @BeforeEach
  void createWorld() {
    url = Postgres.shared().newDatabase();
    saves = Saves.inDatabase(url);
    saves.create("w", Worlds.SPEC).close();
  }

  private static long lastRevision(String output, long otherwise) {
    return output
        .lines()
        .filter(line -> line.matches("\\d+"))
        .mapToLong(Long::parseLong)
        .max()
        .orElse(otherwise);
  }

  private static void signal(String signal, Child child) {
    try (Child kill =
        Child.start(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + child.pid()))) {
      kill.finish().successfulOutput();
    }
  }

  @Test
  void twoServers_takeTurnsAndAHandOverLosesNothing() {
    try (Child a = ChildJvm.start(Counter.class, url, "a", 200);
        Child b = ChildJvm.start(Counter.class, url, "b", 200)) {
      List<String> all = new ArrayList<>(a.finish().successfulLines());
      all.addAll(b.finish().successfulLines());
      assertThat(all)
          .containsExactlyInAnyOrderElementsOf(
              IntStream.rangeClosed(1, 400).mapToObj(Integer::toString).toList());
    }
    try (World world = saves.open("w")) {
      Counter.assertWhole(world);
    }
  }

  @Test
  void aReadThatClosingOvertakes_blamesNoOtherWriter() {
    World world = saves.open("w");
    Storage storage = Inside.of(world).storage();
    world.close();
    assertThatThrownBy(() -> storage.read().close())
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("World 'w' is closed");
  }

  @Test
  void whenAServerDies_anotherTakesOverAtItsLastDurableRevision() {
    long durable;
    try (Child server = ChildJvm.start(Counter.class, url, "a", MANY);
        World follower = saves.openReadOnly("w")) {
      server.readLine();
      assertThatThrownBy(() -> saves.open("w"))
          .isInstanceOf(WorldStoreException.InUse.class)
          .hasMessageContaining("process " + server.pid());
      Worlds.eventually(() -> follower.revision() > 20);
      assertThat(follower.blockName(follower.getBlock(20, 0, 0))).isEqualTo("a");
      durable = lastRevision(server.kill().out(), 1);
    }
    try (World world = Counter.takeOver(saves, WorldOptions.defaults())) {
      assertThat(world.revision()).isBetween(durable, durable + 1);
      Counter.assertWhole(world);
    }
  }

  @ParameterizedTest(name = "in mid-transaction: {0}")
  @ValueSource(booleans = {false, true})
  void aServerPausedPastItsLease_writesNothingAndIsTold(boolean midTransaction) {
    try (Child old = ChildJvm.start(Counter.class, url, "old", MANY)) {
      old.readLine();
      Worlds.eventually(
          () -> {
            signal("CONT", old);
            signal("STOP", old);
            return midTransaction
                != Postgres.query(
                        url,
                        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
                            + " AND state = 'idle in transaction' AND backend_xid IS NOT NULL")
                    .isEmpty();
          });
      try (World world = Counter.takeOver(saves, WorldOptions.defaults())) {
        long takenAt = world.revision();
        Counter.step(world, "new");
        world.flush();
        signal("CONT", old);
        String output = old.finish().out();
        assertThat(output).contains("taken over by another writer");
        assertThat(lastRevision(output, 1)).isLessThanOrEqualTo(takenAt);
        Counter.step(world, "new");
        Counter.assertWhole(world);
        assertThat(
                Worlds.rows(world, "SELECT DISTINCT block FROM block_edits WHERE x > " + takenAt))
            .containsExactly("new");
      }
    }
  }

  /** Else a crash could take the slot from a world that was reported as made, and so delete it. */
  @Test
  void slotsLeasesAndBatches_areCommittedSynchronouslyWhateverTheServersSetting() {
    Postgres.query(
        url,
        """
        CREATE FUNCTION public.watch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          ASSERT current_setting('synchronous_commit') = 'on', 'an asynchronous commit';
          RETURN NULL;
        END $$;
        CREATE CONSTRAINT TRIGGER watch AFTER UPDATE ON worldstore.worlds INITIALLY DEFERRED
          FOR EACH ROW WHEN (NEW.lease_until > '-infinity') EXECUTE FUNCTION public.watch()
        """);
    Saves hasty = Saves.inDatabase(url + "&options=-c%20synchronous_commit=off");
    hasty.copy("w", "copy");
    hasty.rename("copy", "renamed");
    try (World world = hasty.open("renamed")) {
      Counter.step(world, "a");
    }
    hasty.delete("renamed");
    assertThat(hasty.list()).hasSize(1);
  }

  @Test
  void aWorldThatIsRenamedAsItsDeletionBegins_stays() throws SQLException {
    try (Connection other = DriverManager.getConnection(url);
        Statement rename = other.createStatement()) {
      rename.execute("BEGIN; UPDATE worldstore.worlds SET slot = 'kept'");
      CompletableFuture<Void> deletion = CompletableFuture.runAsync(() -> saves.delete("w"));
      Worlds.eventually(
          () ->
              !Postgres.query(
                      url,
                      "SELECT 1 FROM pg_stat_activity"
                          + " WHERE datname = current_database() AND wait_event_type = 'Lock'")
                  .isEmpty());
      rename.execute("COMMIT");
      assertThatThrownBy(deletion::join).hasCauseInstanceOf(WorldStoreException.NotFound.class);
    }
    assertThat(saves.exists("kept")).isTrue();
  }

  @Test
  void anIdleWriter_keepsItsLeaseAndHearsIfItLosesIt() {
    List<Warning> warnings = new CopyOnWriteArrayList<>();
    try (World old =
        saves.open("w", Worlds.warningsTo(warnings).withLease(Duration.ofSeconds(2)))) {
      Set<String> ends = new HashSet<>();
      Worlds.eventually(
          () ->
              ends.addAll(Postgres.query(url, "SELECT lease_until FROM worldstore.worlds"))
                  && ends.size() > 3);
      Postgres.query(url, "UPDATE worldstore.worlds SET fence = fence + 1");
      Worlds.eventually(
          () -> warnings.stream().anyMatch(warning -> warning.message().contains("taken over")));
      assertThat(old.status()).isEqualTo(WorldStatus.FAILED);
      assertThatThrownBy(() -> old.change("a").set(Property.GAME_MODE, "x").commit())
          .hasMessageContaining("taken over");
      assertThatThrownBy(() -> old.getBlock(0, 0, 0)).isInstanceOf(WorldStoreException.InUse.class);
    }
  }
}
