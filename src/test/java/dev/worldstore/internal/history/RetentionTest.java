package dev.worldstore.internal.history;

import static dev.worldstore.History.Order.OLDEST_FIRST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.History.Filter;
import dev.worldstore.Property;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class RetentionTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Duration YEAR = Duration.ofDays(365);
  private static final Box PLOT = Box.of(-20, -20, -20, 20, 20, 20);

  @TempDir Path saves;
  private final Random random = new Random(1);

  @Test
  void ageCountsFromWhenHistoryWasSaved() {
    try (World world = open(onDay(0))) {
      Instant longAgo = Instant.parse("2015-10-24T09:19:15Z");
      world.change("a", longAgo).setBlock(0, 0, 0, world.blockId("dirt")).commit();
      play(world, 1);
      assertThat(trim(world).historyFloor()).isZero();
    }
    try (World world = open(onDay(89))) {
      play(world, 1);
      assertThat(trim(world).historyFloor()).isZero();
    }
    try (World world = open(onDay(91))) {
      assertThat(trim(world).historyFloor()).isEqualTo(601);
      History history = world.history();

      assertThat(history.kept().oldestRevision()).isEqualTo(601);
      assertThat(history.edits(Filter.all(), OLDEST_FIRST).findFirst().orElseThrow().revision())
          .isEqualTo(602);
      assertThat(history.covers(Filter.all())).isFalse();
      assertThat(history.covers(Filter.all().since(START))).isFalse();
      assertThat(history.covers(Filter.all().since(START.plus(Duration.ofDays(90))))).isTrue();
      assertThat(history.covers(Filter.all().revisions(602, 700))).isTrue();
      assertThat(history.previewRollback(Filter.all()).isComplete()).isFalse();
      assertThat(history.readBlocks(PLOT, 601).revision()).isEqualTo(601);
      assertThatThrownBy(() -> history.readBlocks(PLOT, 600))
          .isInstanceOf(WorldStoreException.NotFound.class)
          .hasMessageContaining("reaches back to revision 601");
      assertThatThrownBy(() -> history.readBlocks(PLOT, START))
          .isInstanceOf(WorldStoreException.NotFound.class);
    }
  }

  @Test
  void aClockThatIsWrongForARunNeitherTrimsFreshHistoryNorKeepsOld() {
    for (int day : new int[] {0, 60, 3650, 61}) {
      try (World world = open(onDay(day))) {
        play(world, 1);
        assertThat(trim(world).historyFloor()).isZero();
      }
    }
    saveOn(150);
    try (World world = open(onDay(152))) {
      assertThat(trim(world).historyFloor()).isEqualTo(2400);
    }
  }

  @Test
  void oldEditsDoNotTakeRecentRedoWithThem() {
    try (World world = open(onDay(0))) {
      play(world, 1);
    }
    saveOn(98);
    try (World world = open(onDay(100))) {
      world.change("a").set(Property.DISPLAY_NAME, "New").commit();

      assertThat(trim(world).redoFloor()).isEqualTo(600);
    }
  }

  @Test
  void theWorldRemembersItsRetention() {
    try (World game = open(onDay(0).withHistory(YEAR, 1 << 20))) {
      play(game, 1);
    }
    saveOn(298);
    try (World tool = open(onDay(300))) {
      assertThat(trim(tool).historyFloor()).isZero();
      assertThat(tool.history().kept().maxAge()).isEqualTo(YEAR);
    }
    saveOn(398);
    try (World tool = open(onDay(400))) {
      assertThat(trim(tool).historyFloor()).isEqualTo(600);
      assertThat(Worlds.rows(tool, "SELECT count(*) FROM journal_cells")).containsExactly("0");
      play(tool, 1);
      assertReplayable(tool);
    }
  }

  @Test
  void sizeIsKeptToButNeverPastWhatABackupNeeds() {
    try (World world = open(onDay(0).withHistory(YEAR, 64 << 10))) {

      play(world, 10);
      String hash = world.contentHash();

      Inside.of(world).trimmer(1300).trimNow(false);
      assertThat(Inside.of(world).reader().head().historyFloor()).isEqualTo(1200);
      assertReplayable(world);

      long floor = trim(world).historyFloor();

      assertThat(world.history().kept().bytes()).isBetween(32L << 10, 64L << 10);
      assertThat(Worlds.rows(world, "SELECT min(segment) >> 20 FROM journal_cells"))
          .isEqualTo(Worlds.rows(world, "SELECT min(id) >> 20 FROM journal_edits"))
          .containsExactly("" + (floor + 1));
      assertThat(world.contentHash()).isEqualTo(hash);
      assertReplayable(world);
    }
  }

  @Test
  @Tag("slow")
  void trimmingFollowsASaveByItselfAndPassesADamagedRow() throws SQLException {
    try (World world = open(onDay(0))) {
      play(world, 2);
    }
    saveOn(98);
    try (World world = open(onDay(100))) {
      // After opening, whose check would repair it.
      Worlds.byHand(Worlds.database(saves), "UPDATE journal_edits SET data = x'00'");
      play(world, 1);
      Worlds.eventually(() -> Inside.of(world).reader().head().historyFloor() == 1200);
      String firstIndexed = "SELECT min(segment) >> 20 FROM journal_cells";
      Worlds.eventually(() -> Worlds.rows(world, firstIndexed).equals(List.of("1202")));
    }
  }

  @Test
  void spareRedoGoesWhileHistoryStays() {
    try (World world = open(onDay(0))) {
      world
          .change("a")
          .set(Property.DISPLAY_NAME, "Old")
          .setBlock(0, 0, 0, world.blockId("a"))
          .commit();

      Inside.of(world).trimmer().trimNow(true);

      assertThat(Worlds.rows(world, "SELECT count(*) FROM journal_redo")).containsExactly("0");
      assertReplayable(world);
      world.change("a").set(Property.DISPLAY_NAME, "New").commit();
      assertReplayable(world);
      assertThat(world.history().edits(Filter.all(), OLDEST_FIRST)).hasSize(1);
    }
  }

  @Test
  void withoutHistoryEveryQuestionSaysSo() {
    try (World world = open(onDay(0).withoutHistory())) {
      play(world, 1);

      assertThat(world.history().edits(Filter.all(), OLDEST_FIRST)).isEmpty();
      assertThat(world.history().rollback(Filter.all(), "admin").isComplete()).isFalse();
      assertThat(Worlds.rows(world, "SELECT * FROM block_history")).isEmpty();
      assertThat(trim(world).redoFloor()).isZero();
      assertReplayable(world);

      Inside.of(world).trimmer().trimNow(true);
      assertThat(Worlds.rows(world, "SELECT count(*) FROM journal_edits")).containsExactly("0");
    }
  }

  /** Saves a change without edits, which shows that the clock has really reached a day. */
  private void saveOn(int day) {
    try (World world = open(onDay(day))) {
      world.change("a").set(Property.DISPLAY_NAME, "Day " + day).commit();
    }
  }

  private World open(WorldOptions options) {
    return Worlds.open(saves, options.withBackups(false));
  }

  private static WorldOptions onDay(int day) {
    return WorldOptions.defaults()
        .withClock(Clock.fixed(START.plus(Duration.ofDays(day)), ZoneOffset.UTC));
  }

  /** Each batch is too large to be merged with the next. */
  private void play(World world, int batches) {
    for (int i = 0; i < batches; i++) {
      Runnable release = Worlds.stall(world);
      HistoryTest.scatter(world, random, 600, 5, 150);
      release.run();
      world.flush();
    }
  }

  private static Head trim(World world) {
    Inside.of(world).trimmer().trimNow(false);
    return Inside.of(world).reader().head();
  }

  /** Checks that the chain holds from the redo floor to the head. */
  private static void assertReplayable(World world) {
    world.flush();
    try (StorageReader db = Inside.of(world).reader().begin()) {
      Head head = db.head();
      JournalReader journal = new JournalReader(db.blockNames());
      Mark mark = journal.markAt(db, head.redoFloor());
      while (mark.revision() < head.revision()) {
        List<Entry> entries = journal.after(db, mark, head.revision());
        mark = entries.get(entries.size() - 1).mark();
      }
      assertThat(mark).isEqualTo(head.mark());
    }
  }
}
