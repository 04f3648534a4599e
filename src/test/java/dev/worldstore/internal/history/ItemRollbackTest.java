package dev.worldstore.internal.history;

import static dev.worldstore.internal.history.Crates.CRATE;
import static dev.worldstore.internal.history.Crates.TYPE;
import static dev.worldstore.internal.history.Crates.crate;
import static dev.worldstore.internal.history.Crates.gems;
import static dev.worldstore.internal.history.Crates.player;
import static dev.worldstore.internal.history.Crates.rollBack;
import static dev.worldstore.internal.history.Crates.theft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.History;
import dev.worldstore.History.Filter;
import dev.worldstore.Player;
import dev.worldstore.RecordHistory.Reason;
import dev.worldstore.RecordHistory.Shortfall;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class ItemRollbackTest {
  private static final Filter BY_EVE = Filter.all().by("eve");
  private static final BlockPos CHEST = BlockPos.of(1, 200, 3);

  private static final int HOLDERS = 6;
  private static final int KINDS = 4;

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

  private static void assertSmall(int items) {
    if (items > 50) {
      throw new IllegalArgumentException("too many");
    }
  }

  @Test
  void aBrokenChestComesBackWithoutDoublingWhatWasTaken() {
    try (World world = Worlds.open(saves)) {
      world
          .change("alice")
          .fill(Box.of(CHEST), world.blockId("chest"))
          .attach(TYPE, CHEST, crate(50))
          .commit();
      world
          .change("eve")
          .fill(Box.of(CHEST), world.blockId("air"))
          .put(Player.TYPE, "eve", player(40))
          .commit();
      History.Rollback done = rollBack(world, BY_EVE.at(CHEST));

      assertThat(done.restored()).isEqualTo(1);
      assertThat(done.revisions()).containsExactly(3L);
      assertThat(gems(world)).containsExactly("@0:1,200,3|50");

      rollBack(world, Filter.all().revisions(3, 3));
      assertThat(gems(world)).containsExactly("eve|40");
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

  /** The model is what each holder has of each kind, where a kind is an item with its data. */
  @Test
  void noRollbackMakesOrLosesAnItem() {
    long seed = Long.getLong("worldstore.seed", 18);
    Random random = new Random(seed);
    try (World world = Worlds.open(saves)) {
      int[][] start = new int[HOLDERS][KINDS];
      Change setup = world.change("setup");
      for (int holder = 0; holder < HOLDERS; holder++) {
        Arrays.setAll(start[holder], kind -> 1 + random.nextInt(9));
        put(setup, holder, start[holder]);
      }
      setup.commit();
      long returned = 0;
      for (int round = 0; round < 25; round++) {
        int[][] before = held(world);
        int[][] model = held(world);
        long first = world.revision() + 1;
        for (int step = 0; step < 12; step++) {
          int from = random.nextInt(HOLDERS);
          int to = (from + 1 + random.nextInt(HOLDERS - 1)) % HOLDERS;
          int kind = random.nextInt(KINDS);
          int count = random.nextInt(model[from][kind] + 1);
          model[from][kind] -= count;
          model[to][kind] += count;
          Change change = world.change("actor" + random.nextInt(3));
          put(change, from, model[from]);
          put(change, to, model[to]);
          change.commit();
        }
        boolean everything = round % 3 == 0;
        Filter filter =
            everything
                ? Filter.all().revisions(first, Long.MAX_VALUE)
                : Filter.all().by("actor" + random.nextInt(3));
        History.Rollback done = rollBack(world, filter);
        returned += done.itemsReturned();

        int[][] after = held(world);
        assertThat(totals(after)).as("seed %s, round %s", seed, round).isEqualTo(totals(start));
        if (everything) {
          assertThat(after).as("seed %s, round %s", seed, round).isDeepEqualTo(before);
        } else if (!done.revisions().isEmpty() && random.nextBoolean()) {
          rollBack(world, Filter.all().revisions(world.revision(), world.revision()));
          assertThat(totals(held(world)))
              .as("seed %s, round %s", seed, round)
              .isEqualTo(totals(start));
        }
      }
      assertThat(returned).isPositive();
      for (int item = 0; item < 2; item++) {
        int[] totals = totals(start);
        assertThat(
                Worlds.rows(
                    world, "SELECT sum(delta) FROM item_history WHERE item = 'item" + item + "'"))
            .containsExactly("" + (totals[item] + totals[item + 2]));
      }
      Worlds.assertConsistent(world);
    }
  }

  private static void put(Change change, int holder, int[] counts) {
    List<Crates.Pile> piles = new ArrayList<>();
    Player player = Player.NEW;
    for (int kind = 0; kind < KINDS; kind++) {
      if (counts[kind] > 0) {
        piles.add(new Crates.Pile("item" + kind % 2, counts[kind], "" + kind));
        player = player.withItem(kind, new Player.Item("item" + kind % 2, counts[kind], "" + kind));
      }
    }
    if (holder % 2 == 0) {
      change.put(TYPE, "h" + holder, new Crates.Crate("", piles));
    } else {
      change.put(Player.TYPE, "h" + holder, player);
    }
  }

  private static int[][] held(World world) {
    int[][] held = new int[HOLDERS][KINDS];
    for (int holder = 0; holder < HOLDERS; holder++) {
      int[] counts = held[holder];
      if (holder % 2 == 0) {
        world
            .repository(TYPE)
            .get("h" + holder)
            .orElseThrow()
            .stacks()
            .forEach(pile -> counts[Integer.parseInt(pile.data())] += pile.amount());
      } else {
        world
            .repository(Player.TYPE)
            .get("h" + holder)
            .orElseThrow()
            .items()
            .values()
            .forEach(item -> counts[Integer.parseInt(item.data())] += item.count());
      }
    }
    return held;
  }

  private static int[] totals(int[][] held) {
    return IntStream.range(0, KINDS)
        .map(kind -> Stream.of(held).mapToInt(counts -> counts[kind]).sum())
        .toArray();
  }
}
