package dev.worldstore.bench.store;

import dev.worldstore.Change;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import java.nio.file.Path;

/** Mobs in a world with the default options, in one change a tick. */
public final class WorldEntities implements EntityStore {
  private final World world;
  private Change tick;

  public WorldEntities(Path folder) {
    world = Saves.in(folder).create("w", WorldSpec.of(Seed.of(1), "flat", 1));
    tick = world.change("world");
  }

  public World world() {
    return world;
  }

  @Override
  public void put(String id, Mob mob) {
    tick.put(Mob.TYPE, id, mob);
  }

  @Override
  public void endTick() {
    tick.commit();
    tick = world.change("world");
  }

  @Override
  public void flush() {
    world.flush();
  }

  @Override
  public Mob get(String id) {
    return world.get(Mob.TYPE, id).orElseThrow();
  }

  @Override
  public void close() {
    world.close();
  }
}
