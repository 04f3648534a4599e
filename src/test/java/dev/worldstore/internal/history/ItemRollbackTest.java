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
import dev.worldstore.History;
import dev.worldstore.History.Filter;
import dev.worldstore.Player;
import dev.worldstore.RecordHistory.Reason;
import dev.worldstore.RecordHistory.Shortfall;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("contract")
class ItemRollbackTest {
  private static final Filter BY_EVE = Filter.all().by("eve");

  private static final Crates.Crate EMPTY = new Crates.Crate("", List.of());

  @TempDir Path saves;

  @Test
  void differencesAreUndoneOnceAndThatCanBeUndone() {
    try (World world = Worlds.open(saves)) {
      theft(world);
    }
    try (World tool = Worlds.open(saves)) {
      assertThat(tool.history().rollback(BY_EVE, "admin").leftItemMoves()).isTrue();
      History.Rollback done = rollBack(tool, BY_EVE);

      assertThat(done.itemsReturned()).isEqualTo(30);
      assertThat(done.shortfalls()).isEmpty();
      assertThat(Worlds.rows(tool, "SELECT id, count FROM item_stacks")).containsExactly("c|55");
      assertThat(tool.history().rollback(BY_EVE, "admin").leftItemMoves()).isFalse();

      rollBack(tool, Filter.all().revisions(5, 5));
      assertThat(gems(tool)).containsExactly("bob|10", "c|25", "eve|20");
      assertThat(rollBack(tool, BY_EVE).revisions()).containsExactly(7L);
      tool.change("quest").put(Player.TYPE, "eve", player(7)).commit();
      assertThat(rollBack(tool, BY_EVE).revisions()).isEmpty();
      assertThat(gems(tool)).containsExactly("c|55", "eve|7");
    }
  }

  @Test
  void whatIsSpentOrHasNoRoomIsReported() {
    RecordType<Crates.Crate> small =
        TYPE.withCheck(
            crate -> assertSmall(crate.stacks().stream().mapToInt(Crates.Pile::amount).sum()));
    try (World world = Worlds.open(saves, WorldOptions.defaults().withRecordTypes(small))) {
      theft(world);
      world.change("bob").put(Player.TYPE, "bob", player(8)).commit();

      assertThat(rollBack(world, BY_EVE).shortfalls())
          .containsExactly(
              new Shortfall(Reason.SPENT, Player.TYPE.key("bob"), "gem", 2),
              new Shortfall(Reason.SPENT, Player.TYPE.key("eve"), "gem", 2),
              new Shortfall(Reason.FULL, CRATE, "gem", 3));
      assertThat(gems(world)).containsExactly("c|50", "eve|3");
    }
  }

  @Test
  void aDebtEndsWhenItsTheftIsTrimmed() {
    try (World world = Worlds.open(saves)) {
      theft(world);
      world.change("bob").put(Player.TYPE, "bob", player(0)).commit();
      // History is trimmed by whole rows of changes, so these fill one.
      Runnable release = Worlds.stall(world);
      for (int x = 0; x < 512; x++) {
        world.change("alice").setBlock(x, 200, 0, world.blockId("glass")).commit();
      }
      release.run();
    }
    try (World world = openOnDay(100)) {
      world
          .change("mallory")
          .put(Player.TYPE, "eve", player(15))
          .put(Player.TYPE, "mallory", player(5))
          .commit();
      rollBack(world, BY_EVE);
    }
    try (World world = openOnDay(102)) {
      world.change("alice").put(TYPE, "d", crate(1)).commit();
      Inside.of(world).trimmer().trimNow(true);
      assertThat(Worlds.rows(world, "SELECT * FROM item_history WHERE actor = 'eve'")).isEmpty();

      assertThat(rollBack(world, Filter.all().by("mallory")).itemsReturned()).isEqualTo(5);
      assertThat(gems(world)).containsExactly("c|40", "d|1", "eve|5");
    }
  }

  private World openOnDay(int day) {
    Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofDays(day));
    return Worlds.open(saves, WorldOptions.defaults().withClock(clock).withBackups(false));
  }

  private static void assertSmall(int items) {
    if (items > 50) {
      throw new IllegalArgumentException("too many");
    }
  }

  @Test
  void anItemKeepsItsDataAndTheTwoSidesMayBeSeparateChanges() {
    Player.Item own = new Player.Item("sword", 1, "plain");
    Crates.Crate armoury = new Crates.Crate("", List.of(new Crates.Pile("sword", 1, "sharp")));
    try (World world = Worlds.open(saves)) {
      Player eve = Player.NEW.withItem(5, own);
      world.change("setup").put(TYPE, "c", armoury).put(Player.TYPE, "eve", eve).commit();
      world.change("eve").put(TYPE, "c", new Crates.Crate("", List.of())).commit();
      world
          .change("eve")
          .put(Player.TYPE, "eve", eve.withItem(0, new Player.Item("sword", 1, "sharp")))
          .commit();
      world
          .change("eve")
          .put(Player.TYPE, "eve", eve.withItem(2, new Player.Item("sword", 1, "worn")))
          .commit();
      rollBack(world, BY_EVE);

      assertThat(world.change("test").get(Player.TYPE, "eve")).contains(eve);
      assertThat(world.change("test").get(TYPE, "c").orElseThrow().stacks())
          .containsExactly(new Crates.Pile("sword", 1, "worn"));
    }
  }

  @Test
  void whatWentToNoRecordOrCameFromNoneOrHasNoHomeIsReported() {
    Player smith = Player.NEW.withItem(1, Player.Item.of("ore", 3));
    try (World world = Worlds.open(saves)) {
      world.change("setup").put(TYPE, "c", crate(50)).put(TYPE, "cart", crate(8)).commit();
      world.change("eve").put(TYPE, "c", crate(45)).commit();
      world.change("eve").put(TYPE, "cart", crate(0)).put(Player.TYPE, "eve", player(8)).commit();
      world.change("eve").put(Player.TYPE, "smith", smith).commit();
      world.change("lava").delete(TYPE, "cart").commit();

      assertThat(rollBack(world, BY_EVE).shortfalls())
          .containsExactlyInAnyOrder(
              new Shortfall(Reason.USED_UP, CRATE, "gem", 5),
              new Shortfall(Reason.GONE, TYPE.key("cart"), "gem", 8),
              new Shortfall(Reason.NO_SOURCE, Player.TYPE.key("smith"), "ore", 3));
      assertThat(gems(world)).containsExactly("c|45", "eve|8");
    }
  }

  @ParameterizedTest(name = "in two changes: {0}")
  @ValueSource(booleans = {false, true})
  void anExchangeOfSameNamedItemsIsUndoneEvenBetweenFullRecords(boolean split) {
    Player eve = Player.NEW.withItem(0, new Player.Item("sword", 1, "plain"));
    Player bob = Player.NEW.withItem(0, new Player.Item("sword", 1, "sharp"));
    RecordType<Crates.Crate> rack =
        TYPE.withCheck(crate -> assertSmall(50 * crate.stacks().size()));
    try (World world = Worlds.open(saves, WorldOptions.defaults().withRecordTypes(rack))) {
      world.change("setup").put(rack, "c", sword("sharp")).put(rack, "d", sword("dull")).commit();
      world.change("setup").put(Player.TYPE, "eve", eve).commit();
      Change swap = world.change("eve").put(rack, "c", sword("plain"));
      if (split) {
        swap.commit();
        swap = world.change("eve");
      }
      swap.put(Player.TYPE, "eve", bob).commit();
      world.change("eve").put(rack, "c", sword("dull")).put(rack, "d", sword("plain")).commit();

      assertThat(world.history().previewRollback(BY_EVE).leftItemMoves()).isTrue();
      assertThat(rollBack(world, BY_EVE).records())
          .containsExactlyInAnyOrder(CRATE, rack.key("d"), Player.TYPE.key("eve"));
      assertThat(world.get(Player.TYPE, "eve")).contains(eve);
      assertThat(world.get(rack, "c")).contains(sword("sharp"));
      assertThat(world.get(rack, "d")).contains(sword("dull"));
    }
  }

  @Test
  void twoToolsThatWearTogetherAreNoMove() {
    try (World world = Worlds.open(saves)) {
      world.change("setup").put(TYPE, "c", sword("1")).put(TYPE, "d", sword("2")).commit();
      world.change("eve").put(TYPE, "c", sword("2")).put(TYPE, "d", sword("3")).commit();
      world.change("eve").put(TYPE, "c", sword("3")).commit();

      assertThat(world.history().previewRollback(BY_EVE).leftItemMoves()).isFalse();
      assertThat(rollBack(world, BY_EVE).revisions()).isEmpty();
    }
  }

  @Test
  void aToolThatWoreAndWasStashedGoesHome() {
    try (World world = Worlds.open(saves)) {

      world.change("setup").put(TYPE, "c", sword("new")).commit();
      world.change("eve").put(TYPE, "c", EMPTY).put(Player.TYPE, "eve", armed("new")).commit();
      world.change("eve").put(Player.TYPE, "eve", armed("worn")).commit();
      world.change("eve").put(TYPE, "d", sword("worn")).put(Player.TYPE, "eve", armed()).commit();

      assertThat(rollBack(world, BY_EVE).shortfalls()).isEmpty();
      assertThat(world.get(TYPE, "c")).contains(sword("worn"));
      assertThat(world.get(Player.TYPE, "eve")).contains(armed());
    }
  }

  @ParameterizedTest(name = "moved to other slots: {0}")
  @ValueSource(booleans = {false, true})
  void ofTwoWornToolsTheStolenOneGoesBack(boolean moved) {
    try (World world = Worlds.open(saves)) {
      world
          .change("setup")
          .put(TYPE, "c", sword("sharp 0"))
          .put(Player.TYPE, "eve", armed("", "plain 0"))
          .commit();
      world
          .change("eve")
          .put(TYPE, "c", EMPTY)
          .put(Player.TYPE, "eve", armed("sharp 0", "plain 0"))
          .commit();
      world
          .change("eve")
          .put(
              Player.TYPE,
              "eve",
              moved ? armed("", "", "sharp 1", "plain 1") : armed("sharp 1", "plain 1"))
          .commit();
      rollBack(world, BY_EVE);

      assertThat(world.get(TYPE, "c")).contains(sword("sharp 1"));
    }
  }

  /** Returns a player with a sword in each slot that has data. */
  private static Player armed(String... data) {
    Player player = Player.NEW;
    for (int slot = 0; slot < data.length; slot++) {
      player =
          data[slot].isEmpty()
              ? player
              : player.withItem(slot, new Player.Item("sword", 1, data[slot]));
    }
    return player;
  }

  private static Crates.Crate sword(String data) {
    return new Crates.Crate("", List.of(new Crates.Pile("sword", 1, data)));
  }

  @Test
  void aGameThatReadsThroughItsChangesAndASecondRollbackMayRunBesideIt() {
    try (World world = Worlds.open(saves)) {
      theft(world);
      world.change("quest").put(Player.TYPE, "eve", player(60)).commit();
      Change gift = world.change("game");
      gift.get(Player.TYPE, "eve");
      gift.put(Player.TYPE, "eve", player(59)).put(Player.TYPE, "alice", player(1));
      List<CompletableFuture<History.Rollback>> both =
          Stream.generate(() -> world.readAsync(w -> rollBack(w, BY_EVE))).limit(2).toList();

      assertThat(both.stream().map(done -> done.join().itemsReturned()))
          .containsExactlyInAnyOrder(0L, 30L);
      assertThatThrownBy(gift::commit).isInstanceOf(WorldStoreException.Conflict.class);
      assertThat(gems(world)).containsExactly("c|55", "eve|40");
    }
  }
}
