package dev.worldstore.bench.measure;

import dev.worldstore.Change;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Moves 310 mobs at every tick, as fast as the store takes them, and weighs the slot once a game
 * second. Arguments: the game minutes, and 1 if backups are to fail.
 */
public final class SlotSizeTrial implements Trial {
  record Mob(String kind, double x, double y, double z, float yaw, int health) {}

  private static final RecordType<Mob> MOBS =
      RecordType.json("mob", 1, Mob.class).withPosition(mob -> Position.of(mob.x, mob.y, mob.z));
  private static final int COUNT = 310;
  private static final int TICKS_A_SECOND = 20;

  @Override
  public void run(Fork fork) throws IOException {
    Saves saves = Saves.in(fork.folder());
    Path slot = fork.folder().resolve("w");
    GameClock clock = new GameClock();
    SplittableRandom random = new SplittableRandom(1);
    double[] x = random.doubles(COUNT, 0, 500).toArray();
    double[] z = random.doubles(COUNT, 0, 500).toArray();
    long ticks = fork.number(0) * 60L * TICKS_A_SECOND;
    boolean failing = fork.number(1) == 1;
    long[] most = new long[2];
    WorldOptions options = WorldOptions.defaults().withClock(clock);
    try (World world = saves.create("w", WorldSpec.of(Seed.of(1), "flat", 1), options)) {
      if (failing) {
        // No backup can take its lock.
        Files.createDirectory(slot.resolve("backup.lock"));
      }
      for (long tick = 0; tick < ticks; tick++) {
        Change change = world.change("world");
        for (int i = 0; i < COUNT; i++) {
          x[i] += random.nextDouble(-0.1, 0.1);
          z[i] += random.nextDouble(-0.1, 0.1);
          change.put(MOBS, "m" + i, new Mob("zombie", x[i], 64, z[i], random.nextInt(360), 20));
        }
        change.commit();
        clock.advance(1000 / TICKS_A_SECOND);
        if (tick % TICKS_A_SECOND == 0) {
          int half = (int) (2 * tick / ticks);
          most[half] = Math.max(most[half], bytes(slot.toFile()));
        }
      }
    }
    if (!saves.care("w").verify().isSound() || (failing && !saves.care("w").backups().isEmpty())) {
      throw new IllegalStateException("The world is damaged, or a backup that should fail did not");
    }
    fork.report("first half MB", most[0] / 1e6);
    fork.report("second half MB", most[1] / 1e6);
    fork.report("closed MB", bytes(slot.toFile()) / 1e6);
  }

  /** The hard links to the log take no room of their own. */
  private static long bytes(File file) {
    File[] children = file.listFiles();
    if (children == null) {
      return file.getName().endsWith(".link") ? 0 : file.length();
    }
    return Stream.of(children).mapToLong(SlotSizeTrial::bytes).sum();
  }
}
