package dev.worldstore.internal.world;

import dev.worldstore.Care;
import dev.worldstore.Compaction;
import dev.worldstore.WorldStoreException;
import java.time.Duration;
import java.util.List;

/** The care of a world that has no slot yet: it can only be compacted. */
public record BuildingCare(Compaction compaction) implements Care {

  public static final CareFactory FACTORY =
      (access, reader, writer, durability, metadata, compaction) -> new BuildingCare(compaction);

  @Override
  public Report verify() {
    throw notBuilt();
  }

  @Override
  public Backup backup(String label) {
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
