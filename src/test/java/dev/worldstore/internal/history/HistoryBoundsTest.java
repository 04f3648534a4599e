package dev.worldstore.internal.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The conditions that SQL over history uses to read less. Brackets hide one from the store. */
@Tag("contract")
class HistoryBoundsTest {
  private static final Instant MIDNIGHT = Instant.parse("2025-06-02T00:00:00Z");

  private static final List<String> TIMES =
      List.of(
          "time >= '2025-06-02'",
          "time > '2025-06-02T00:00:00.000Z'",
          "time >= '2025-06-02T00:00:00.000Z'",
          "time < '2025-06-02T00:00:00.001Z'",
          "time <= '2025-06-02T00:00:00.001Z'",
          "h.time = '2025-06-01T23:59:59.999Z'",
          "time <= '2025-06-02 10:00'",
          "time BETWEEN '2025-06-01T23:59:59.998' AND '2025-06-02T00:00:00.002'",
          "time > '' AND time < '2025/01/01' AND time < 'é'",
          "time < '2025-06-02' AND actor = 'p1' AND revision > 2");

  @TempDir Path saves;

  @Test
  void boundsLeaveOutOnlyTheEditsThatFailThem() {
    try (World world = Worlds.open(saves)) {
      play(world);
      assertThat(count(world, "block_history", "time = '2025-06-02T00:00:00.000Z'"))
          .isEqualTo(count(world, "block_history", "(revision = 7)"));
      for (String where : TIMES) {
        assertSameAsHidden(world, where);
      }
      for (String where :
          List.of(
              "new_block = 'lava'",
              "h.actor IN ('p1', 'nobody') AND x > 2",
              "actor IN ('p0', 'p1') AND actor = 'p0'",
              "actor IN ('p0', 'p' || '1')",
              "actor NOT IN ('p0')",
              "old_block = 'lava' AND new_block = 'dirt'",
              "x BETWEEN 3 AND 17 AND y = 1 AND z < 5",
              "x > 3 AND x % 2 = 0",
              "revision BETWEEN 3 AND 8 AND dimension = 0 AND z >= 2",
              "x < 9 AND time >= '2025-06-02' AND old_block = 'dirt'")) {
        assertSameAsHidden(world, where);
      }
      for (String never : List.of("time > 'now'", "time < '0'", "new_block = 'Lava'")) {
        assertThat(count(world, "block_history", never)).as(never).isZero();
      }
    }
  }

  @Test
  void aBoundedColumnIsStillRightWhereItIsAlsoShown() {
    try (World world = Worlds.open(saves)) {
      play(world);
      String query =
          "SELECT x, min(time), count(*) FROM block_history WHERE %s GROUP BY x ORDER BY x";
      assertThat(Worlds.rows(world, query.formatted("x > 3 AND time >= '2025-06-02'")))
          .hasSizeGreaterThan(10)
          .isEqualTo(Worlds.rows(world, query.formatted("(x > 3 AND time >= '2025-06-02')")));
    }
  }

  @Test
  void timesBoundTheMovesOfItemsToo() {
    try (World world = Worlds.open(saves)) {
      play(world);
      for (String where : TIMES) {
        assertThat(count(world, "item_history", where))
            .as(where)
            .isPositive()
            .isEqualTo(count(world, "item_history", "(" + where + ")"));
      }
    }
  }

  @Test
  void groupsWindowsAndJoinsReadTheJournalOnceAndInOrder() {
    Worlds.assumeFiles();
    try (World world = Worlds.open(saves)) {
      for (String query :
          List.of(
              "SELECT x, z, max(time) FROM block_history GROUP BY x, z",
              "SELECT actor, rank() OVER (PARTITION BY x ORDER BY z) FROM block_history",
              "SELECT h.time FROM players p JOIN block_history h ON p.id = h.actor",
              "SELECT h.time FROM players p, block_history h WHERE p.id = h.actor",
              "SELECT time FROM players JOIN (SELECT actor, time FROM block_history) ON id = actor")) {
        assertThat(Worlds.rows(world, "EXPLAIN QUERY PLAN " + query))
            .as(query)
            .anyMatch(step -> step.matches(".*(CO-ROUTINE|MATERIALIZE) block_history"));
      }
      String favourites =
          "SELECT (SELECT new_block FROM block_history WHERE actor = p.id GROUP BY new_block ORDER BY count(*) DESC) FROM players p";
      assertThat(Worlds.rows(world, "EXPLAIN QUERY PLAN " + favourites))
          .anyMatch(step -> step.contains("AUTOMATIC COVERING INDEX (actor=?)"));
    }
  }

  @Test
  void aRandomConditionIsTestedForEachEdit() {
    Worlds.assumeFiles();
    try (World world = Worlds.open(saves)) {
      world.change("a").fill(Box.of(0, 0, 0, 15, 15, 15), world.blockId("dirt")).commit();
      // Half of 4,096 is sixteen standard deviations from either end.
      assertThat(count(world, "block_history", "random() > 0")).isBetween(1536L, 2560L);
    }
  }

  @Test
  void timesAndActorsNarrowABoxThatHasManyRows() {
    try (World world = Worlds.open(saves)) {
      Random random = new Random(2);
      for (int day = 0; day < 40; day++) {
        Instant time = MIDNIGHT.plus(Duration.ofDays(day));
        for (int i = 0; i < 1100; i++) {
          world
              .change("day" + day, time)
              .setBlock(random.nextInt(64), day, i, world.blockId("dirt"))
              .commit();
        }
        world.flush();
      }
      History.Filter inBox = History.Filter.all().in(Box.of(0, 0, 0, 63, 63, 1100));
      assertThat(rowsRead(world, inBox)).isGreaterThanOrEqualTo(40);
      for (History.Filter lastDay :
          List.of(inBox.since(MIDNIGHT.plus(Duration.ofDays(39))), inBox.by("day39"))) {
        assertThat(world.history().edits(lastDay, History.Order.OLDEST_FIRST).count())
            .isEqualTo(1100);
        assertThat(rowsRead(world, lastDay)).isLessThan(20);
      }
    }
  }

  private static int rowsRead(World world, History.Filter filter) {
    try (StorageReader db = Inside.of(world).reader().begin()) {
      return Scan.segments(db, Selection.of(filter, db.head(), null)).size();
    }
  }

  /** Makes a change at each millisecond around midnight, with edits and a move of items. */
  private static void play(World world) {
    Random random = new Random(1);
    for (int i = -6; i <= 6; i++) {
      Change change = world.change("p" + (i & 1), MIDNIGHT.plusMillis(i));
      int x = random.nextInt(8);
      int block = world.blockId(i % 3 == 0 ? "lava" : "dirt");
      change.fill(Box.of(x, 0, 0, x + 14 + i, 2, 3 + random.nextInt(20)), block);
      change.put(Crates.TYPE, "c", Crates.crate(10 + i)).commit();
      if (i % 4 == 0) {
        world.flush();
      }
    }
  }

  private static void assertSameAsHidden(World world, String where) {
    String tally =
        "SELECT actor, new_block, count(*) FROM block_history h WHERE %s"
            + " GROUP BY actor, new_block ORDER BY actor, new_block";
    assertThat(Worlds.rows(world, tally.formatted(where)))
        .as(where)
        .isNotEmpty()
        .isEqualTo(Worlds.rows(world, tally.formatted("(" + where + ")")));
  }

  private static long count(World world, String view, String where) {
    String query = "SELECT count(*) FROM " + view + " h WHERE " + where;
    return Long.parseLong(Worlds.rows(world, query).get(0));
  }
}
