package dev.worldstore.internal.folder;

import dev.worldstore.Care;
import dev.worldstore.Compaction;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.SlotFolder;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/** The care of a world that is open for reading, and the part that every open world shares. */
class ReadingCare implements Care {
  final Access access;
  final Durability durability;
  final SlotFolder folder;
  private final Compaction compaction;
  private final Backups backups;

  ReadingCare(
      Access access, Durability durability, Compaction compaction, SlotFolder folder, Clock clock) {
    this.access = access;
    this.durability = durability;
    this.compaction = compaction;
    this.folder = folder;
    backups = new Backups(folder, clock);
  }

  @Override
  public Report verify() {
    try {
      durability.flush();
    } catch (WorldStoreException.Unsaved e) {
      // Damage that stops saving is the very thing to report.
      if (!(e.getCause() instanceof WorldStoreException.Damaged)) {
        throw e;
      }
    }
    return FileCheck.verify(folder);
  }

  @Override
  public Backup backup(String label) {
    durability.flush();
    return backups.take(Backups.Reason.MANUAL, label, access::isClosed);
  }

  @Override
  public List<Backup> backups() {
    access.requireOpen();
    return List.copyOf(backups.list());
  }

  @Override
  public Compaction compaction() {
    return compaction;
  }

  @Override
  public Hold holdWrites(Duration limit) {
    throw new WorldStoreException.ReadOnly(
        "World '" + access.slot() + "' is open for reading only, so it cannot hold writes");
  }
}
