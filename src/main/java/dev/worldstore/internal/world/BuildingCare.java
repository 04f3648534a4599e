package dev.worldstore.internal.world;

import dev.worldstore.Care;
import dev.worldstore.Compaction;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.maintenance.Compactor;
import java.time.Duration;
import java.util.List;

/** The care of a world that has no slot yet: it can only be compacted. */
record BuildingCare(Engine engine) implements Care {
  @Override
  public Compaction compaction() {
    return new Compactor(engine);
  }

  @Override
  public Report verify() {
    throw notBuilt();
  }

  @Override
  public Backup backup() {
    throw notBuilt();
  }

  @Override
  public List<Backup> backups() {
    throw notBuilt();
  }

  @Override
  public Hold holdWrites(Duration limit) {
    throw notBuilt();
  }

  private static WorldStoreException notBuilt() {
    return new WorldStoreException.Invalid(
        "A world has no care but compaction until it has been built");
  }
}
