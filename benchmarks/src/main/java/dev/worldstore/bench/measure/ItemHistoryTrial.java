package dev.worldstore.bench.measure;

import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Players carry items to and from random chests, in one world and in another with ten times its
 * changes. It weighs the larger one's history, and looks up a rare actor and a rare chest in both.
 * It takes the smaller number of changes.
 */
public final class ItemHistoryTrial implements Trial {
  private static final int PLAYERS = 100;
  private static final int CHESTS = 2_000;
  private static final int ITEMS = 200;
  private static final int RARE_CHANGES = 4;
  private static final int CHANGES_A_BATCH = 50;
  private static final int ROUNDS = 100;

  record Stack(String name, int amount) {}

  record Chest(List<Stack> stacks) {}

  private static final RecordType<Chest> TYPE =
      RecordType.json("chest", 1, Chest.class).withStacks("stacks", "name", "amount");

  @Override
  public void run(Fork fork) throws Exception {
    int changes = fork.number(0);
    WorldOptions options = WorldEdits.OPTIONS.withBackups(false);
    try (WorldEdits small = new WorldEdits(fork.folder().resolve("1"), options);
        WorldEdits large = new WorldEdits(fork.folder().resolve("10"), options)) {
      play(small.world(), changes);
      play(large.world(), 10 * changes);
      long moves = large.world().history().records().moves(History.Filter.all()).count();
      fork.report("moves", (double) moves);
      for (String table :
          List.of("journal_items", "journal_keys", "journal_changes", "journal_versions")) {
        fork.report(table, (double) large.bytesOf(table) / moves);
      }
      large
          .world()
          .query(
              "SELECT avg(key & 1) FROM journal_keys",
              Duration.ofMinutes(10),
              row -> {
                fork.report("share of versions", ((Number) row.get(0)).doubleValue());
                return true;
              });
      for (int round = 0; round < ROUNDS; round++) {
        lookUp(fork, small.world().history().records(), "1");
        lookUp(fork, large.world().history().records(), "10");
      }
    }
  }

  private static void play(World world, int changes) {
    Random random = new Random(1);
    List<String> names =
        Stream.generate(() -> new UUID(random.nextLong(), random.nextLong()).toString())
            .limit(PLAYERS)
            .toList();
    Map<String, Map<String, Integer>> held = new HashMap<>();
    for (int i = 1; i <= changes; i++) {
      boolean rare = i % (changes / RARE_CHANGES) == changes / RARE_CHANGES / 2;
      String name = rare ? "rare" : names.get(random.nextInt(PLAYERS));
      BlockPos block = chest(rare ? CHESTS : random.nextInt(CHESTS));
      Map<String, Integer> carried = held.computeIfAbsent(name, unused -> stock(random));
      Map<String, Integer> stored = held.computeIfAbsent(block.toString(), unused -> stock(random));
      boolean takes = carried.size() < 9 && !stored.isEmpty();
      if (takes || !carried.isEmpty()) {
        move(takes ? stored : carried, takes ? carried : stored, random);
      }
      Player player =
          Player.NEW.withPosition(
              Position.of(block.x() + random.nextDouble(), 64, block.z() + random.nextDouble()));
      int slot = 0;
      for (Map.Entry<String, Integer> item : carried.entrySet()) {
        player = player.withItem(slot++, Player.Item.of(item.getKey(), item.getValue()));
      }
      List<Stack> stacks = new ArrayList<>();
      stored.forEach((item, count) -> stacks.add(new Stack(item, count)));
      world
          .change(name)
          .put(Player.TYPE, name, player)
          .attach(TYPE, block, new Chest(stacks))
          .commit();
      if (i % CHANGES_A_BATCH == 0) {
        world.flush();
      }
    }
    world.flush();
  }

  private static BlockPos chest(int number) {
    return BlockPos.of(number * 37 % 4001 - 2000, 64, number * 101 % 4003 - 2000);
  }

  /** One stack each, so that making the records adds few moves to those that are measured. */
  private static Map<String, Integer> stock(Random random) {
    return new TreeMap<>(Map.of("minecraft:item_" + random.nextInt(ITEMS), 640));
  }

  private static void move(Map<String, Integer> from, Map<String, Integer> to, Random random) {
    String item = List.copyOf(from.keySet()).get(random.nextInt(from.size()));
    int count = Math.min(from.get(item), 1 + random.nextInt(64));
    from.compute(item, (unused, had) -> had == count ? null : had - count);
    to.merge(item, count, Integer::sum);
  }

  private static void lookUp(Fork fork, RecordHistory records, String size) {
    BlockPos block = chest(CHESTS);
    RecordKey chest = TYPE.key("@0:" + block.x() + "," + block.y() + "," + block.z());
    long start = System.nanoTime();
    long byActor =
        records
            .moves(History.Filter.all().by("rare"))
            .map(RecordHistory.Move::revision)
            .distinct()
            .count();
    fork.report("actor ms, " + size, Fork.secondsSince(start) * 1e3);
    start = System.nanoTime();
    long byRecord =
        records
            .moves(chest, History.Filter.all())
            .map(RecordHistory.Move::revision)
            .distinct()
            .count();
    fork.report("record ms, " + size, Fork.secondsSince(start) * 1e3);
    Fork.check("The rare actor's changes", (long) RARE_CHANGES, byActor);
    Fork.check("The rare chest's changes", (long) RARE_CHANGES, byRecord);
  }
}
