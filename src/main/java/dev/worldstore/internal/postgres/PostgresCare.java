package dev.worldstore.internal.postgres;

import dev.worldstore.Care;
import dev.worldstore.Compaction;
import dev.worldstore.SlotCare;
import dev.worldstore.UpgradeProgress;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.maintenance.Verifier;
import dev.worldstore.internal.storage.Inspection;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** The care of a world in a database: it can be verified and compacted, and has no files. */
final class PostgresCare {
  private PostgresCare() {}

  private static Care.Report verify(PostgresStorage storage) {
    Findings findings = new Findings();
    try (Inspection world = storage.inspect()) {
      Verifier.check(world, Verifier.Depth.FULL, findings);
    }
    return findings;
  }

  private static WorldStoreException onlyForFiles(String what) {
    return new WorldStoreException.Invalid(
        what
            + " is for worlds in folders, and this one is in PostgreSQL: use the database's own backups, or copy the world to a folder");
  }

  /** Of a world that is open. */
  record Open(Durability durability, Compaction compaction, PostgresStorage storage)
      implements Care {
    @Override
    public Report verify() {
      durability.flush();
      return PostgresCare.verify(storage);
    }

    @Override
    public Backup backup(String label) {
      throw onlyForFiles("Backing up");
    }

    @Override
    public List<Backup> backups() {
      return List.of();
    }

    @Override
    public Hold holdWrites(Duration limit) {
      throw onlyForFiles("Holding writes");
    }
  }

  /** Of a slot; {@code existing} throws if it holds no world. */
  record Closed(Supplier<PostgresStorage> existing) implements SlotCare {
    @Override
    public Care.Report verify() {
      try (PostgresStorage storage = existing.get()) {
        return PostgresCare.verify(storage);
      }
    }

    @Override
    public Care.Backup backup(String label) {
      throw onlyForFiles("Backing up");
    }

    @Override
    public List<Care.Backup> backups() {
      throw onlyForFiles("The list of backups");
    }

    @Override
    public void copyTo(Path saves) {
      throw onlyForFiles("Copying with backups");
    }

    @Override
    public Result restore(String backup) {
      throw onlyForFiles("Restoring");
    }

    @Override
    public Result restore(long revision) {
      throw onlyForFiles("Restoring");
    }

    @Override
    public Result restore(Instant time) {
      throw onlyForFiles("Restoring");
    }

    @Override
    public Result repair() {
      throw onlyForFiles("Repairing");
    }

    @Override
    public Upgrade upgrade(UpgradeProgress progress) {
      throw onlyForFiles("Upgrading one world");
    }

    @Override
    public Upgrade rehearseUpgrade(UpgradeProgress progress) {
      throw onlyForFiles("Upgrading one world");
    }

    @Override
    public Result salvage(String newSlot) {
      throw onlyForFiles("Salvaging");
    }
  }
}
