package dev.worldstore.bench.measure;

import dev.worldstore.Change;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.bench.frame.Fork;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Times puts of typical records. It uses only the API of release 1.0.0, so it runs against that.
 */
public final class Puts implements ToDoubleFunction<String>, AutoCloseable {
  private static final String MOB = "a positioned mob";
  private static final String CHEST = "a chest of 27 records";
  private static final String CRATE = "a chest of 27 mutable stacks in a map";
  private static final String PLAYER = "a player with 20 items";
  static final List<String> VALUES = List.of(MOB, CHEST, CRATE, PLAYER);

  private static final int PUTS = 1000;

  record Mob(String kind, double x, double y, double z, int health, String target) {}

  record Stack(String item, int count, int wear) {}

  record Chest(String name, List<Stack> stacks) {}

  static final class Pile {
    String item;
    int count;
    int wear;
  }

  static final class Crate {
    String name;
    Map<Integer, Pile> slots = new LinkedHashMap<>();
  }

  private static final RecordType<Mob> MOBS =
      RecordType.json("mob", 1, Mob.class).withPosition(mob -> Position.of(mob.x, mob.y, mob.z));
  private static final RecordType<Chest> CHESTS = RecordType.json("chest", 1, Chest.class);
  private static final RecordType<Crate> CRATES = RecordType.json("crate", 1, Crate.class);

  private final World world;
  private final String[] ids =
      IntStream.range(0, PUTS).mapToObj(i -> "r" + i).toArray(String[]::new);
  private int round;

  public Puts(Path folder) {
    world = Saves.in(folder).create("w", WorldSpec.of(Seed.of(1), "flat", 1));
  }

  /** Returns the nanoseconds of this thread's CPU that one put of one of {@link #VALUES} took. */
  @Override
  public double applyAsDouble(String value) {
    round++;
    return switch (value) {
      case MOB -> time(MOBS, i -> new Mob("zombie", i * 1.37, 64, i / 7.0, 20, "none"), Mob::x);
      case CHEST -> time(CHESTS, Puts::chest, Chest::stacks);
      case CRATE -> time(CRATES, Puts::crate, crate -> crate.slots.get(26).wear);
      default -> time(Player.TYPE, Puts::player, Player::items);
    };
  }

  private <T> double time(RecordType<T> type, IntFunction<T> values, Function<T, ?> checked) {
    List<T> all = IntStream.range(round, round + PUTS).mapToObj(values).toList();
    Change change = world.change("server");
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    for (int i = 0; i < PUTS; i++) {
      change.put(type, ids[i], all.get(i));
    }
    long spent = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
    change.commit();
    world.flush();
    Fork.check(
        type.name(),
        checked.apply(all.get(7)),
        checked.apply(world.get(type, ids[7]).orElseThrow()));
    return (double) spent / PUTS;
  }

  private static Chest chest(int number) {
    return new Chest(
        "chest " + number,
        IntStream.range(0, 27)
            .mapToObj(slot -> new Stack("iron_ingot", 1 + slot, number))
            .toList());
  }

  private static Crate crate(int number) {
    Crate crate = new Crate();
    crate.name = "chest " + number;
    for (int slot = 0; slot < 27; slot++) {
      Pile pile = new Pile();
      pile.item = "iron_ingot";
      pile.count = 1 + slot;
      pile.wear = number;
      crate.slots.put(slot, pile);
    }
    return crate;
  }

  private static Player player(int number) {
    Player player =
        Player.NEW
            .withPosition(Position.of(number * 1.37, 64, number / 7.0))
            .withField("level", number)
            .withField("mode", "survival");
    for (int slot = 0; slot < 20; slot++) {
      player = player.withItem(slot, Player.Item.of("iron_ingot", 1 + (slot + number) % 64));
    }
    return player;
  }

  @Override
  public void close() {
    world.close();
  }
}
