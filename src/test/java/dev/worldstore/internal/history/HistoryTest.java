package dev.worldstore.internal.history;

import static dev.worldstore.History.Order.NEWEST_FIRST;
import static dev.worldstore.History.Order.OLDEST_FIRST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.History.Filter;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Feeds;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reading history: through the API, the index and the view. */
@Tag("contract")
class HistoryTest {
  private static final Instant NOON = Instant.parse("2015-10-24T12:00:00Z");
  private static final Box ORIGIN = Box.of(0, 0, 0, 0, 0, 0);

  @TempDir Path saves;

  @Test
  void aLargeBatchComesInOrderWhenItIsSortedInWindows() {
    try (World world = Worlds.open(saves)) {
      Runnable release = Worlds.stall(world);
      List<BlockPos> written = scatter(world, new Random(1), 1, 5000, 200);
      written.addAll(scatter(world, new Random(2), 30, 100, 200));
      release.run();
      WorldHistory history = (WorldHistory) world.history();

      List<History.Edit> whole = history.edits(Filter.all(), OLDEST_FIRST).toList();
      List<History.Edit> backwards =
          new ArrayList<>(history.edits(Filter.all(), NEWEST_FIRST, 700).toList());
      Collections.reverse(backwards);

      assertThat(whole.stream().map(History.Edit::revision).toList()).isSorted();
      assertThat(whole).hasSize((int) written.stream().distinct().count());
      assertThat(history.edits(Filter.all(), OLDEST_FIRST, 700).toList()).isEqualTo(whole);
      assertThat(backwards).isEqualTo(whole);
    }
  }

  @Test
  void theIndexFindsEveryScatteredEditInFewRows() {
    try (World world = Worlds.open(saves)) {
      Random random = new Random(3);
      List<BlockPos> written = new ArrayList<>();
      for (int batch = 0; batch < 40; batch++) {
        written.addAll(scatter(world, random, 1, batch % 2 == 0 ? 1100 : 300, 128));
        world.flush();
      }
      long rows = 0;
      for (int i = 0; i < 100; i++) {
        BlockPos at = written.get(random.nextInt(written.size()));
        Box box = Box.of(at.x(), at.y(), at.z(), at.x() + i % 7, at.y() - i % 5, at.z() + i % 3);
        assertThat(world.history().edits(Filter.all().in(box), OLDEST_FIRST))
            .extracting(History.Edit::position)
            .hasSameElementsAs(written.stream().filter(box::contains).toList());
        try (StorageReader db = Inside.of(world).reader().begin()) {
          rows += db.indexedSegments(Box.of(at), 0, Long.MAX_VALUE).size();
        }
      }
      assertThat(rows).as("rows to decode for 100 positions, of 20 each").isBetween(100L, 200L);
    }
  }

  @Test
  void aRareActorIsFoundInFewRowsAndAlsoInHistoryFromBeforeTheIndex() throws SQLException {
    try (World world = Worlds.open(saves)) {
      int stone = world.blockId("stone");
      for (int i = 1; i <= 50_000; i++) {
        String actor = i == 9_000 || i == 45_000 ? "Eve \"é\"" : "bob";
        world.change(actor).setBlock(i & 255, 0, i >> 8, stone).commit();
        if (i % 5_000 == 0) {
          world.flush();
        }
      }
      History history = world.history();
      Filter eve = history.resolve(Filter.all().by("eve \"é\""));
      try (StorageReader db = Inside.of(world).reader().begin()) {
        Selection selection = Selection.of(eve, db.head(), null);
        assertThat(Actors.partsOf(db, selection))
            .extracting(part -> part.first() + ".." + part.last())
            .containsExactly("1..16383", "40960..49151");
      }
      assertThat(Worlds.rows(world, "SELECT actor FROM block_history WHERE revision = 9000"))
          .containsExactlyElementsOf(eve.actors());
      for (int firstSpan : new int[] {0, 3, 9}) {
        Worlds.byHand(
            Worlds.database(saves), "DELETE FROM journal_actors WHERE span < " + firstSpan);
        assertThat(history.edits(history.resolve(eve), OLDEST_FIRST))
            .extracting(History.Edit::revision)
            .containsExactly(9_000L, 45_000L);
      }
    }
  }

  @Test
  void theIndexFollowsARowThatGrowsByEachBatch() {
    try (World world = Worlds.open(saves)) {
      Random random = new Random(6);
      for (int batch = 0; batch < 60; batch++) {
        BlockPos at = scatter(world, random, 1, 1 + batch % 2, 40).get(0);
        world.flush();

        assertThat(world.history().edits(Filter.all().at(at), OLDEST_FIRST)).isNotEmpty();
        assertThat(world.care().verify().problems()).isEmpty();
      }
    }
  }

  @Test
  void editsAreFoundBesideThoseSavedWithoutHistory() {
    WorldOptions options = WorldOptions.defaults().withBackups(false);
    try (World world = Worlds.open(saves, options.withoutHistory())) {
      world.change("a").fill(Box.of(0, 0, 0, 9, 0, 0), world.blockId("dirt")).commit();
    }
    try (World world = Worlds.open(saves, options.withHistory(Duration.ofDays(1), 1 << 20))) {
      world.change("b").fill(ORIGIN, world.blockId("stone")).commit();

      assertThat(world.history().edits(Filter.all().at(BlockPos.of(0, 0, 0)), OLDEST_FIRST))
          .extracting(History.Edit::actor)
          .containsExactly("b");
    }
  }

  @Test
  void theEndsOfTheWorldHaveHistory() {
    try (World world = Worlds.open(saves)) {
      for (int n : new int[] {Integer.MIN_VALUE, Integer.MAX_VALUE}) {
        BlockPos at = new BlockPos(n, n, n, n);
        world.change("a").fill(Box.of(at), world.blockId("stone")).commit();
        for (Filter filter : List.of(Filter.all().at(at), Filter.all().inDimension(n))) {
          assertThat(world.history().edits(filter, OLDEST_FIRST))
              .extracting(History.Edit::position)
              .containsExactly(at);
        }
      }
      assertThat(world.history().rollback(Filter.all(), "admin").restored()).isEqualTo(2);
    }
  }

  @Test
  void timesNeedNotRise() {
    try (World world = Worlds.open(saves)) {
      for (int hour : new int[] {9, 1, 2}) {
        world
            .change("a", NOON.plusSeconds(3600L * hour))
            .fill(ORIGIN, world.blockId("hour" + hour))
            .commit();
      }
      History history = world.history();

      assertThat(history.revisionAt(NOON)).isZero();
      assertThat(history.revisionAt(NOON.plusSeconds(3600))).isEqualTo(2);
      assertThat(history.revisionAt(Instant.MAX)).isEqualTo(3);
      assertThat(history.readBlocks(ORIGIN, NOON.plusSeconds(4000)).getBlock(0, 0, 0))
          .isEqualTo(world.blockId("hour1"));
      assertThat(history.timeOf(3)).isEqualTo(NOON.plusSeconds(7200));
      assertThat(history.kept().earliestTime()).contains(NOON.plusSeconds(3600));
      assertThat(history.kept().latestTime()).contains(NOON.plusSeconds(9 * 3600));
      assertThat(
              history.edits(Filter.all().since(NOON.plusSeconds(7200).plusNanos(1)), OLDEST_FIRST))
          .extracting(History.Edit::revision)
          .containsExactly(1L);
    }
  }

  @Test
  void badQuestionsAreRefused() {
    try (World world = Worlds.open(saves)) {
      History history = world.history();
      assertThatThrownBy(() -> history.readBlocks(ORIGIN, 1))
          .isInstanceOf(WorldStoreException.NotFound.class);
      assertThatThrownBy(() -> history.timeOf(0)).isInstanceOf(WorldStoreException.NotFound.class);
      assertThatThrownBy(() -> history.page(Filter.all(), OLDEST_FIRST, "next", 1))
          .isInstanceOf(WorldStoreException.Invalid.class);
      assertThatThrownBy(() -> Filter.all().by()).isInstanceOf(WorldStoreException.Invalid.class);
      assertThatThrownBy(() -> history.readBlocks(Box.of(0, 0, 0, 9999, 999, 9999), 0))
          .isInstanceOf(WorldStoreException.LimitExceeded.class);
    }
  }

  @Test
  void aRenameThatTheWorldHasNotSavedIsFoundByBothNames() {
    try (World world = Worlds.open(saves)) {
      world.change("alice").fill(ORIGIN, world.blockId("wood")).commit();
    }
    WorldOptions renaming = WorldOptions.defaults().withBlockRename("wood", "oak");
    try (World reader = Worlds.saves(saves).openReadOnly("w", renaming)) {
      for (String name : List.of("wood", "oak")) {
        assertThat(reader.history().edits(Filter.all().ofBlock(name), OLDEST_FIRST)).hasSize(1);
      }
    }
  }

  @Test
  void aBoxIsNotCoveredFromBeforeItsChunkWasStoredOrRemoved() {
    Box chunk = ChunkPos.of(0, 0, 0).box();
    try (World world = Worlds.open(saves)) {
      History history = world.history();
      int[] stone = new int[4096];
      Arrays.fill(stone, world.blockId("stone"));
      long edited = world.change("alice").fill(ORIGIN, world.blockId("wood")).commit();
      long stored = world.change("").putChunks(chunk, stone, StoredChunk.Origin.GENERATED).commit();
      world.change("eve").fill(ORIGIN, world.blockId("lava")).commit();

      assertThat(history.covers(ORIGIN, edited)).isFalse();
      assertThat(history.covers(ChunkPos.of(1, 0, 0).box(), edited)).isTrue();
      assertThat(history.covers(ORIGIN, stored)).isTrue();

      long removed = world.change("").removeChunks(chunk).commit();
      assertThat(history.covers(ORIGIN, stored)).isFalse();
      Feeds.dropJournal(world);
      assertThat(history.covers(ORIGIN, stored)).isFalse();
      assertThat(history.covers(ORIGIN, removed)).isTrue();
      assertThatThrownBy(() -> history.covers(ORIGIN, removed + 1))
          .isInstanceOf(WorldStoreException.NotFound.class);
    }
  }

  @Test
  void aReaderFollowsTheGameAndSeesRenamedBlocks() {
    try (World world = Worlds.open(saves)) {
      world.change("alice", NOON).fill(ORIGIN, world.blockId("wood")).commit();
    }
    try (World game = Worlds.open(saves, WorldOptions.defaults().withBlockRename("wood", "oak"));
        World reader = Worlds.saves(saves).openReadOnly("w")) {
      game.change("eve", NOON).fill(ORIGIN, game.blockId("lava")).commit();
      game.flush();
      History history = reader.history();

      for (String name : List.of("wood", "oak")) {
        assertThat(history.edits(Filter.all().ofBlock(name), OLDEST_FIRST))
            .extracting(edit -> edit.oldBlock() + ">" + edit.newBlock())
            .containsExactly("null>oak", "oak>lava");
      }
      assertThat(Worlds.rows(reader, "SELECT * FROM block_history WHERE actor = 'alice'"))
          .containsExactly("1|2015-10-24T12:00:00.000Z|alice|0|0|0|0|null|oak");
      List<String> steps = new ArrayList<>();
      history.previewRollback(Filter.all().by("eve"), step -> steps.add(step.newBlock()));
      assertThat(steps).containsExactly("oak");
      assertThatThrownBy(() -> history.rollback(Filter.all(), "admin"))
          .isInstanceOf(WorldStoreException.ReadOnly.class);
    }
  }

  @Test
  void theViewGivesTheSameRowsWhenLikeEditsAreMerged() {
    Worlds.assumeFiles();
    try (World world = Worlds.open(saves)) {
      world.change("a").fill(Box.of(0, 0, 0, 271, 15, 15), world.blockId("dirt")).commit();
      world.change("b").fill(Box.of(-2, 0, 0, 2, 0, 2).inDimension(7), world.blockId("x")).commit();
      scatter(world, new Random(4), 5, 40, 8);
      String tally =
          "SELECT actor, dimension, old_block, new_block, count(*) FROM block_history %s"
              + " GROUP BY 1, 2, 3, 4";
      assertThat(Worlds.rows(world, tally.formatted("")))
          .contains("a|0|null|dirt|69632", "b|7|null|x|15")
          .isEqualTo(Worlds.rows(world, tally.formatted("WHERE revision + 0 > 0")));
      for (String columns :
          List.of("'all'", "actor", "dimension", "old_block", "new_block || actor")) {
        String some = "SELECT " + columns + ", count(*) FROM block_history %s GROUP BY 1";
        assertThat(Worlds.rows(world, some.formatted("")))
            .as(columns)
            .isEqualTo(Worlds.rows(world, some.formatted("WHERE revision + 0 > 0")));
      }
      for (String groups :
          List.of("actor", "new_block, actor", "old_block, dimension, new_block")) {
        String grouped = "SELECT count(*), max(actor) FROM block_history %s GROUP BY " + groups;
        assertThat(Worlds.rows(world, grouped.formatted("")))
            .as(groups)
            .isEqualTo(Worlds.rows(world, grouped.formatted("WHERE revision + 0 > 0")));
        assertThat(Worlds.rows(world, "EXPLAIN QUERY PLAN " + grouped.formatted("")))
            .as("the plan for " + groups)
            .noneMatch(step -> step.endsWith("FOR GROUP BY"));
      }
      for (String wholeRows : List.of("*", "h./**/*", "actor, *", "\"X\", [z]")) {
        String distinct =
            "SELECT DISTINCT " + wholeRows + " FROM block_history h WHERE actor = 'b'";
        assertThat(Worlds.rows(world, distinct + " AND dimension = 7")).as(wholeRows).hasSize(15);
      }
    }
  }

  @Test
  void theViewGivesTheSameRowsWithAndWithoutTheIndex() {
    Worlds.assumeFiles();
    try (World world = Worlds.open(saves)) {
      world.change("a").fill(Box.of(0, 0, 0, 15, 1, 15), world.blockId("dirt")).commit();
      world.change("b").fill(Box.of(-2, 0, 0, 2, 0, 2).inDimension(7), world.blockId("x")).commit();
      scatter(world, new Random(4), 5, 40, 8);
      assertThat(Worlds.rows(world, "SELECT count(*) FROM Block_History"))
          .containsExactly("" + world.history().edits(Filter.all(), OLDEST_FIRST).count());

      for (String where :
          List.of(
              "x = 1 AND y = 0 AND z == 2",
              "actor = 'b'",
              "actor = 'B' COLLATE NOCASE AND x = 1",
              "h.x BETWEEN -2 AND - 1 AND dimension > 0 AND revision <= 2",
              "x < 0 AND x >= -1 AND (y = 1 OR z = 1)",
              "x = 1 AND y = 0 OR z = 3",
              "NOT x = 1 AND y = 0",
              "x = 1 + 1 AND y = 0.0 AND z = 1e0",
              "y NOT BETWEEN 0 AND 1 AND x <> 2",
              "1 BETWEEN 0 AND x = 0",
              "CASE WHEN y = 0 AND x = 1 AND z = 1 THEN 0 ELSE 1 END",
              "actor <> ' AND x = 5 AND ' /* AND x = 5 AND */ AND x = '1' -- AND y = 9\n",
              "x = 2 = 0 AND x < 99999999999",
              "x = 1 AND y IN (SELECT z FROM \"block_history\" WHERE x = 2)")) {
        List<String> plain =
            Worlds.rows(world, "SELECT * FROM block_history h WHERE (" + where + ")");
        assertThat(Worlds.rows(world, "SELECT * FROM block_history h WHERE " + where))
            .as(where)
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(plain);
      }
      assertThat(Worlds.rows(world, "SELECT x FROM block_history WHERE x > 5 AND x < 5")).isEmpty();
      assertThatThrownBy(
              () ->
                  world.query(
                      "SELECT sum(a.x + b.x + c.x) FROM block_history a, block_history b, block_history c",
                      Duration.ofMillis(100),
                      row -> true))
          .isInstanceOf(WorldStoreException.LimitExceeded.class);
    }
  }

  @Test
  void aDamagedRowStopsOnlyTheQuestionsThatNeedIt() throws SQLException {
    try (World world = Worlds.open(saves)) {
      scatter(world, new Random(5), 1, 3000, 100);
      world.flush();
      world.change("far").setBlock(5000, 0, 0, world.blockId("stone")).commit();
      world.flush();
      Worlds.byHand(
          Worlds.database(saves), "UPDATE journal_edits SET data = x'00' WHERE last_revision = 1");
      assertThat(Worlds.rows(world, "SELECT actor FROM block_history WHERE x = 5000 ORDER BY 1"))
          .containsExactly("far");
      assertThat(world.history().edits(Filter.all().at(BlockPos.of(5000, 0, 0)), OLDEST_FIRST))
          .hasSize(1);
      assertThatThrownBy(() -> Worlds.rows(world, "SELECT actor FROM block_history"))
          .isInstanceOf(WorldStoreException.Damaged.class);
      assertThatThrownBy(() -> world.history().rollback(Filter.all(), "admin"))
          .isInstanceOf(WorldStoreException.Damaged.class);
      assertThat(world.revision()).isEqualTo(2);
    }
  }

  /** Commits changes that set random positions of a cube around the origin to one block. */
  static List<BlockPos> scatter(World world, Random random, int changes, int edits, int side) {
    List<BlockPos> written = new ArrayList<>();
    for (int i = 0; i < changes; i++) {
      Change change = world.change("server");
      for (int j = 0; j < edits; j++) {
        int[] at = random.ints(3, -side / 2, side / 2).toArray();
        change.setBlock(at[0], at[1], at[2], world.blockId("stone"));
        written.add(BlockPos.of(at[0], at[1], at[2]));
      }
      change.commit();
    }
    return written;
  }
}
