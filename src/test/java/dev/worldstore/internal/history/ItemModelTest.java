package dev.worldstore.internal.history;

import static dev.worldstore.History.RollbackOption.FORCE;
import static dev.worldstore.History.RollbackOption.ITEMS;
import static dev.worldstore.internal.history.Crates.TYPE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.History;
import dev.worldstore.History.Filter;
import dev.worldstore.Player;
import dev.worldstore.RecordHistory;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Players carry, exchange, eat, mine and wear items, and place, break and build over chests,
 * between rollbacks of every kind. A rollback of items may add only what has vanished with chests,
 * and lose none unreported.
 */
@Tag("contract")
class ItemModelTest {
  private static final int PLAYERS = 3;
  private static final int HOLDERS = PLAYERS + 3;

  /** Two names, each with two kinds of data. */
  private static final int KINDS = 4;

  @Test
  @Tag("slow")
  void noRollbackMakesAnItemOrLosesOneUnreported(@TempDir Path saves) {
    long seed = Long.getLong("worldstore.seed", 18);
    try (World world = Worlds.open(saves)) {
      long returned = 0;
      for (int i = 0; i < Integer.getInteger("worldstore.stories", 12); i++) {
        returned += new Story(world, seed + i, i).play();
      }
      assertThat(returned).isPositive();
      Worlds.assertConsistent(world);
    }
  }

  /** Each has its own records and names, so that one's losses cannot hide another's copies. */
  private static final class Story {
    private final World world;
    private final Random random;
    private final int number;
    private final long first;
    private final boolean destroys;
    private final boolean splits;

    /** Whether players eat, mine and wear items, and whether some rollbacks are of blocks alone. */
    private final boolean lives;

    private final boolean copies;

    /** How many of each name have gone with chests or rollbacks, and have not come back. */
    private final long[] vanished = new long[2];

    /** How many of each name the first player has mined. */
    private final int[] mined = new int[2];

    private final List<Long> rollbacks = new ArrayList<>();

    /** Between the two changes of one move an item exists twice, so no range starts there. */
    private final List<Long> starts = new ArrayList<>();

    private final StringBuilder log = new StringBuilder();

    /** What each holder has of each kind; null for a chest that is not there. */
    private int[] @Nullable [] held = new int[HOLDERS][];

    Story(World world, long seed, int number) {
      this.world = world;
      this.number = number;
      random = new Random(seed * 0x9E3779B97F4A7C15L);
      destroys = seed % 2 == 0;
      splits = seed % 3 != 0;
      lives = seed % 5 < 3;
      copies = seed % 7 < 3;
      log.append("seed ").append(seed);
      Change setup = world.change("setup");
      for (int holder = 0; holder < HOLDERS - 1; holder++) {
        held[holder] = random.ints(KINDS, 1, 9).toArray();
        save(setup, holder, true);
      }
      first = setup.commit() + 1;
    }

    long play() {
      int[][] start = read();
      int[] minted = totals(start);
      Filter all = Filter.all().revisions(first, Long.MAX_VALUE);
      if (!splits && !destroys && !lives) {
        IntStream.range(0, 8).forEach(step -> act(false));
        rollBack(all, ITEMS);
        assertThat(held).as("%s", log).isDeepEqualTo(start);
      } else {
        // A thief is rolled back at one chest, and then everywhere.
        IntStream.range(0, 6).forEach(step -> act(true));
        rollBack(all.by("actor0").at(block(random.nextInt(PLAYERS, HOLDERS))), ITEMS);
        rollBack(all.by("actor0"), ITEMS, FORCE);
        for (int name = 0; name < 2; name++) {
          assertThat(count(Objects.requireNonNull(held[0]), name))
              .as("%s", log)
              .isLessThanOrEqualTo(count(start[0], name) + mined[name]);
        }
      }
      long returned = 0;
      for (int round = 0; round < 8; round++) {
        IntStream.range(0, random.nextInt(5)).forEach(step -> act(false));
        List<History.RollbackOption> options = new ArrayList<>();
        if (!copies || random.nextInt(3) > 0) {
          options.add(ITEMS);
        }
        if (random.nextInt(3) == 0) {
          options.add(FORCE);
        }
        returned +=
            rollBack(anyFilter(), options.toArray(History.RollbackOption[]::new)).itemsReturned();
        for (int kind = 0; kind < KINDS && !splits && !lives && !copies; kind++) {
          assertThat(totals(held)[kind]).as("%s", log).isLessThanOrEqualTo(minted[kind]);
        }
      }
      return returned;
    }

    private static int count(int[] kinds, int name) {
      return kinds[name] + kinds[name + 2];
    }

    private long removed(History.Rollback done, int name) {
      return done.shortfalls().stream()
          .filter(each -> each.reason() == RecordHistory.Reason.REMOVED)
          .filter(each -> each.item().equals(name(name)))
          .mapToLong(RecordHistory.Shortfall::count)
          .sum();
    }

    private Filter anyFilter() {
      Filter all = Filter.all().revisions(first, Long.MAX_VALUE);
      int choice = random.nextInt(6);
      if (choice < 2 && !rollbacks.isEmpty()) {
        int index = choice == 0 ? rollbacks.size() - 1 : random.nextInt(rollbacks.size());
        return all.revisions(rollbacks.get(index), rollbacks.get(index));
      } else if (choice == 2 && !starts.isEmpty()) {
        return all.revisions(starts.get(random.nextInt(starts.size())), Long.MAX_VALUE);
      }
      Filter byOne = all.by("actor" + random.nextInt(2));
      return choice == 3 ? byOne.at(block(random.nextInt(PLAYERS, HOLDERS))) : byOne;
    }

    private History.Rollback rollBack(Filter filter, History.RollbackOption... options) {
      int[] before = totals(held);
      History.Rollback done = world.history().rollback(filter, "admin", options);
      rollbacks.addAll(done.revisions());
      held = read();
      log.append(
          "%n%s: rollback of %s from %s to %s in %s, %s: %s %s"
              .formatted(
                  done.revisions(),
                  filter.actors(),
                  filter.firstRevision(),
                  filter.lastRevision(),
                  filter.box(),
                  List.of(options),
                  Arrays.deepToString(held),
                  done.shortfalls()));
      boolean items = List.of(options).contains(ITEMS);
      for (int name = 0; name < 2; name++) {
        long added = (long) count(totals(held), name) - count(before, name);
        if (items) {
          assertThat(added).as("%s", log).isLessThanOrEqualTo(vanished[name]);
        }
        // Copies that a thief gives up count as returned.
        assertThat(added + removed(done, name) + (copies ? done.itemsReturned() : 0))
            .as("%s", log)
            .isNotNegative();
        vanished[name] += items ? -added : removed(done, name);
      }
      return done;
    }

    private void act(boolean byThief) {
      starts.add(world.revision() + 1);
      String actor = "actor" + (byThief ? 0 : random.nextInt(2));
      int player = byThief ? 0 : random.nextInt(PLAYERS);
      int other = random.nextInt(3) > 0 ? random.nextInt(PLAYERS, HOLDERS) : (player + 1) % PLAYERS;
      int[] mine = Objects.requireNonNull(held[player]);
      int[] theirs = held[other];
      int kind = random.nextInt(KINDS);
      if (lives && random.nextInt(3) == 0) {
        live(player, mine, kind);
        commit(save(world.change(actor), player, false), actor + ", alone");
        return;
      }
      int[] before = totals(held);
      boolean setsBlock = theirs == null || (other >= PLAYERS && random.nextInt(3) == 0);
      if (theirs == null) {
        held[other] = random.nextBoolean() ? new int[KINDS] : null;
      } else if (setsBlock) {
        Arrays.setAll(mine, k -> mine[k] + (destroys ? random.nextInt(theirs[k] + 1) : theirs[k]));
        held[other] = null;
      } else if (random.nextInt(4) == 0) {
        int count = Math.min(theirs[kind], mine[kind ^ 2]);
        move(theirs, mine, kind, count);
        move(mine, theirs, kind ^ 2, count);
      } else {
        move(theirs, mine, kind, random.nextInt(-mine[kind], theirs[kind] + 1));
      }
      Arrays.setAll(
          vanished, name -> vanished[name] + count(before, name) - count(totals(held), name));
      int order = splits ? random.nextInt(4) : 0;
      if (order == 0) {
        commit(save(save(world.change(actor), other, setsBlock), player, false), actor);
      } else if (order == 1) {
        commit(save(world.change(actor), player, false), actor + ", the player");
        commit(save(world.change(actor), other, setsBlock), actor);
      } else {
        String saver = order == 2 || byThief ? actor : "autosave";
        commit(save(world.change(actor), other, setsBlock), actor);
        commit(save(world.change(saver), player, false), saver + ", the player");
      }
    }

    /** Wears an item, or eats or mines some. */
    private void live(int player, int[] mine, int kind) {
      int change = random.nextInt(-mine[kind], 6);
      if (mine[kind] > 0 && random.nextInt(3) == 0) {
        mine[kind]--;
        mine[kind ^ 2]++;
      } else {
        mine[kind] += change;
        mined[kind % 2] += player == 0 ? Math.max(0, change) : 0;
      }
    }

    private void commit(Change change, String who) {
      log.append("%n%s: %s: %s".formatted(change.commit(), who, Arrays.deepToString(held)));
    }

    private static void move(int[] from, int[] to, int kind, int count) {
      from[kind] -= count;
      to[kind] += count;
    }

    private Change save(Change change, int holder, boolean setsBlock) {
      int[] counts = held[holder];
      if (holder >= PLAYERS && setsBlock) {
        String block = counts != null ? "chest" : random.nextBoolean() ? "air" : "stone";
        change.fill(Box.of(block(holder)), world.blockId(block));
      }
      if (counts == null) {
        return change;
      }
      List<Crates.Pile> piles = new ArrayList<>();
      Player player = Player.NEW;
      for (int kind = 0; kind < KINDS; kind++) {
        if (counts[kind] > 0) {
          piles.add(new Crates.Pile(name(kind), counts[kind], "" + kind));
          player = player.withItem(kind, new Player.Item(name(kind), counts[kind], "" + kind));
        }
      }
      return holder < PLAYERS
          ? change.put(Player.TYPE, number + "-" + holder, player)
          : change.attach(TYPE, block(holder), new Crates.Crate("", piles));
    }

    private int[] @Nullable [] read() {
      int[] @Nullable [] now = new int[HOLDERS][];
      for (int holder = 0; holder < HOLDERS; holder++) {
        int[] counts = new int[KINDS];
        if (holder < PLAYERS) {
          world
              .get(Player.TYPE, number + "-" + holder)
              .orElseThrow()
              .items()
              .values()
              .forEach(item -> counts[Integer.parseInt(item.data())] += item.count());
          now[holder] = counts;
        } else {
          Crates.Crate chest = world.get(TYPE, "@0:" + number + ",200," + holder).orElse(null);
          if (chest != null) {
            chest.stacks().forEach(pile -> counts[Integer.parseInt(pile.data())] += pile.amount());
            now[holder] = counts;
          }
        }
      }
      return now;
    }

    private BlockPos block(int holder) {
      return BlockPos.of(number, 200, holder);
    }

    private String name(int kind) {
      return "item" + number + "-" + kind % 2;
    }

    private static int[] totals(int[] @Nullable [] held) {
      return IntStream.range(0, KINDS)
          .map(kind -> Stream.of(held).filter(Objects::nonNull).mapToInt(has -> has[kind]).sum())
          .toArray();
    }
  }
}
