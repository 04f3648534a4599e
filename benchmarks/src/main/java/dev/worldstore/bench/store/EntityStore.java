package dev.worldstore.bench.store;

import dev.worldstore.Position;
import dev.worldstore.RecordType;
import java.sql.SQLException;
import java.util.SplittableRandom;

/** Where a game keeps its mobs. */
public interface EntityStore extends AutoCloseable {
  /** A typical entity. */
  record Mob(String kind, double x, double y, double z, float yaw, int health) {
    public static final RecordType<Mob> TYPE =
        RecordType.json("mob", 1, Mob.class).withPosition(mob -> Position.of(mob.x, mob.y, mob.z));

    public static Mob spawn(SplittableRandom random) {
      return new Mob("zombie", random.nextDouble(2000), 64, random.nextDouble(2000), 0, 20);
    }

    /** Returns it a tick later, at walking speed. */
    public Mob moved(SplittableRandom random) {
      return new Mob(
          kind,
          x + random.nextDouble(-0.2, 0.2),
          y,
          z + random.nextDouble(-0.2, 0.2),
          random.nextInt(360),
          health);
    }
  }

  void put(String id, Mob mob) throws Exception;

  void endTick() throws Exception;

  /** Returns once all that was put would survive a power cut. */
  void flush() throws Exception;

  Mob get(String id) throws Exception;

  @Override
  void close() throws SQLException;
}
