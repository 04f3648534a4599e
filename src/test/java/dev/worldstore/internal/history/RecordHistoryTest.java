package dev.worldstore.internal.history;

import static dev.worldstore.internal.history.Crates.CRATE;
import static dev.worldstore.internal.history.Crates.TYPE;
import static dev.worldstore.internal.history.Crates.crate;
import static dev.worldstore.internal.history.Crates.gems;
import static dev.worldstore.internal.history.Crates.player;
import static dev.worldstore.internal.history.Crates.rollBack;
import static dev.worldstore.internal.history.Crates.theft;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Change;
import dev.worldstore.History.Filter;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Journals;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class RecordHistoryTest {
  private static final RecordKey EVE = Player.TYPE.key("eve");
  private static final String MOVES = "SELECT revision, actor, id, item, delta FROM item_history ";

  @TempDir Path saves;

  @Test
  void movesAreFoundByActorAndRecordAlsoInACopy() {
    try (World world = Worlds.open(saves)) {
      theft(world);
      assertThat(
              world
                  .history()
                  .records()
                  .moves(Filter.all().by("eve"))
                  .map(RecordHistory.Move::delta))
          .containsExactly(-30L, 30L, 10L, -10L);
    }
    Worlds.saves(saves).copy("w", "copy");
    try (World copy = Worlds.saves(saves).open("copy", WorldOptions.defaults())) {
      assertThat(Worlds.rows(copy, MOVES + "WHERE type = 'crate' AND id = 'c' AND delta < 0"))
          .containsExactly("2|eve|c|gem|-30");
      assertThat(Worlds.rows(copy, MOVES + "WHERE actor = 'alice' OR actor = 'it''s'")).hasSize(2);
      assertThat(Worlds.rows(copy, MOVES + "h WHERE h.actor = 'Eve'")).isEmpty();
      assertThat(Worlds.rows(copy, MOVES + "WHERE actor NOT IN (SELECT actor FROM block_history)"))
          .hasSize(8);
      assertThat(gems(copy)).containsExactly("bob|10", "c|25", "eve|20");
      assertThat(copy.history().records().holders("gem")).hasSize(3).containsEntry(CRATE, 25L);
      Worlds.assertConsistent(copy);
    }
  }

  @Test
  void aReplayWritesTheSameHistoryAndKnowsWhatWasRolledBack() {
    try (World world = Worlds.open(saves.resolve("a"));
        World replayed = Worlds.open(saves.resolve("b"))) {
      theft(world);
      world.flush();
      rollBack(world, Filter.all().by("eve"));
      Journals.replay(world, replayed);

      assertThat(Worlds.rows(replayed, MOVES)).hasSize(11).isEqualTo(Worlds.rows(world, MOVES));
      assertThat(replayed.history().records().versions(CRATE).toList())
          .isEqualTo(world.history().records().versions(CRATE).toList());
      assertThat(gems(replayed)).containsExactly("c|55");
      assertThat(replayed.history().previewRollback(Filter.all().by("eve")).leftItemMoves())
          .isFalse();
    }
  }

  @Test
  void aRepairRebuildsBothIndexes() throws Exception {
    Worlds.assumeFiles();
    try (World world = Worlds.open(saves)) {
      theft(world);
    }
    Worlds.byHand(Worlds.database(saves), "DELETE FROM journal_keys; DELETE FROM record_items");

    assertThat(Worlds.saves(saves).care("w").repair().damage().orElseThrow().problems().toString())
        .contains("journal_keys", "record_items");
    try (World world = Worlds.open(saves)) {
      assertThat(Worlds.rows(world, MOVES + "WHERE actor = 'eve'")).hasSize(4);
      assertThat(gems(world)).containsExactly("bob|10", "c|25", "eve|20");
    }
  }

  @Test
  void motionKeepsNoVersionAndAnEarlierOneComesBack() {
    List<RecordKey> heard = new CopyOnWriteArrayList<>();
    WorldListener listener =
        new WorldListener() {
          @Override
          public void onRecordsChanged(Set<RecordKey> keys) {
            heard.addAll(keys);
          }
        };
    try (World world =
        Worlds.open(saves, WorldOptions.defaults().withListener(Runnable::run, listener))) {
      theft(world);
      Player walked = player(20).withPosition(Position.of(9, 9, 9));
      long moved = world.change("eve").put(Player.TYPE, "eve", walked).commit();
      world.change("lava").put(Player.TYPE, "eve", player(0)).commit();
      RecordHistory records = world.history().records();

      assertThat(records.versions(EVE).map(RecordHistory.Version::revision))
          .containsExactly(1L, 2L, 3L, 6L);
      assertThat(records.read(EVE, 0)).isEmpty();
      assertThat(records.read(CRATE, 3).orElseThrow().json()).contains("\"amount\":20");
      assertThat(records.restore(EVE, moved, "admin")).isEqualTo(7);
      assertThat(world.change("test").get(Player.TYPE, "eve")).contains(walked);
      Worlds.eventually(() -> heard.equals(List.of(EVE)));
    }
  }

  @Test
  void aLateDeclarationListsOldRecordsAndKnowsWhatTheFirstChangeFound() {
    try (World world = Worlds.open(saves)) {
      world.change("a").put(Crates.PLAIN, "c", crate(1)).commit();
      world.change("a").put(Crates.PLAIN, "c", crate(50)).commit();
      assertThatThrownBy(() -> world.history().records().read(CRATE, 1))
          .hasMessageContaining("keeps no versions");
    }
    try (World world =
        Worlds.open(saves, WorldOptions.defaults().withRecordTypes(TYPE.withVersions()))) {
      assertThat(gems(world)).containsExactly("c|50");
      world.change("eve").put(TYPE.withVersions(), "c", crate(20)).commit();
      world
          .change("eve")
          .put(TYPE.withVersions(), "c", new Crates.Crate("mine", crate(20).stacks()))
          .commit();
      RecordHistory records = world.history().records();

      assertThat(Worlds.rows(world, MOVES)).containsExactly("4|eve|c|gem|-30");
      assertThat(records.versions(CRATE)).hasSize(2);
      assertThat(records.read(CRATE, 2).orElseThrow().json()).contains("50");
      assertThatThrownBy(() -> records.read(CRATE, 1)).hasMessageContaining("from revision 2");
    }
  }

  @Test
  void aRenamedItemShowsItsNewNameAndSavingItMovesNothing() {
    try (World world = Worlds.open(saves)) {
      theft(world);
    }
    try (World world = Worlds.open(saves, WorldOptions.defaults().withItemRename("gem", "ruby"))) {
      Change save = world.change("game");
      save.put(Player.TYPE, "eve", save.get(Player.TYPE, "eve").orElseThrow()).commit();

      assertThat(Worlds.rows(world, "SELECT item, count(*) FROM item_history GROUP BY item"))
          .containsExactly("ruby|8");
      assertThat(Worlds.rows(world, "SELECT id FROM item_stacks WHERE item = 'ruby'")).hasSize(3);
      assertThat(rollBack(world, Filter.all().by("eve")).shortfalls()).isEmpty();
      assertThat(world.history().records().holders("ruby")).isEqualTo(Map.of(CRATE, 55L));
    }
  }

  @Test
  void aLargeBatchTakesSeveralRowsAndAllOfThemAreTrimmed() {
    int crates = 7000;
    try (World world = Worlds.open(saves)) {
      Runnable release = Worlds.stall(world);
      for (int i = 0; i < crates; i++) {
        world
            .change("a")
            .put(TYPE, "crate number " + i + " of a good many in this large batch", crate(1))
            .commit();
      }
      world.change("a").put(TYPE, "c", crate(50)).commit();
      release.run();
      assertThat(world.history().records().moves(Filter.all().by("a")).count())
          .isEqualTo(crates + 1);
      assertThat(Worlds.rows(world, "SELECT count(*) FROM journal_items")).containsExactly("2");
    }
    for (int day : List.of(100, 102)) {
      Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(day));
      try (World world =
          Worlds.open(saves, WorldOptions.defaults().withClock(later).withBackups(false))) {
        world.change("eve").put(TYPE, "c", crate(day)).commit();
        Inside.of(world).trimmer().trimNow(true);
      }
    }
    try (World world = Worlds.open(saves)) {
      assertThat(Worlds.rows(world, MOVES))
          .containsExactly("7002|eve|c|gem|50", "7003|eve|c|gem|2");
      assertThat(world.history().records().read(CRATE, 7001).orElseThrow().json()).contains("50");
      assertThat(Worlds.rows(world, "SELECT count(*) FROM journal_keys")).containsExactly("3");
    }
  }
}
