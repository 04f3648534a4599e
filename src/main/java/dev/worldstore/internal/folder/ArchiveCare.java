package dev.worldstore.internal.folder;

import dev.worldstore.Archive;
import dev.worldstore.Care;
import dev.worldstore.SlotCare;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.ArchiveListing;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.folder.repair.ArchiveRestore;
import dev.worldstore.internal.folder.repair.Replacement;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.util.SlotLock;
import dev.worldstore.internal.world.SlotNames;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** Lists, verifies and restores an archive. */
public final class ArchiveCare implements Archive {
  private final URI uri;
  private final Clock clock = Clock.systemUTC();

  public ArchiveCare(URI uri) {
    ObjectStore.at(uri).close();
    this.uri = uri;
  }

  @Override
  public List<Care.Backup> backups() {
    try (ObjectStore store = ObjectStore.at(uri)) {
      ArchiveListing listing =
          ArchiveListing.of(store.list(ArchiveListing.FOLDER), ArchiveListing.notes(store));
      if (listing.isEmpty()) {
        throw new WorldStoreException.NotFound("There is no world in the archive " + store);
      }
      return List.copyOf(listing.backups());
    }
  }

  @Override
  public Care.Report verify() {
    Path temporary;
    try {
      temporary = Files.createTempDirectory("worldstore-archive-");
    } catch (IOException e) {
      throw new WorldStoreException("A temporary folder cannot be made: " + e, e);
    }
    try {
      return into(temporary.resolve("world"), ArchiveRestore::verify);
    } finally {
      Folders.discard(temporary);
    }
  }

  @Override
  public SlotCare.Result restore(Path slot) {
    return into(slot, ArchiveRestore::toNewest);
  }

  @Override
  public SlotCare.Result restore(Path slot, long revision) {
    Limits.range("The revision", revision, 0, Long.MAX_VALUE);
    return into(slot, restore -> restore.toRevision(revision));
  }

  @Override
  public SlotCare.Result restore(Path slot, Instant time) {
    return into(slot, restore -> restore.toTime(time));
  }

  private <R> R into(Path slot, Function<ArchiveRestore, R> work) {
    SlotFolder folder = new SlotFolder(slot.toAbsolutePath());
    SlotNames.checked(String.valueOf(folder.path().getFileName()));
    requireApart(uri, folder);
    boolean existed = Files.exists(folder.path(), LinkOption.NOFOLLOW_LINKS);
    try {
      Folders.create(folder.path());
    } catch (IOException e) {
      throw Folders.failure("The slot's folder cannot be made", folder.path(), e);
    }
    SlotLock lock = SlotLock.take(folder.path());
    try (ObjectStore store = ObjectStore.at(uri)) {
      Replacement.recover(folder, clock);
      try (ArchiveRestore restore = ArchiveRestore.open(store, folder, clock)) {
        return work.apply(restore);
      }
    } finally {
      lock.close();
      if (!existed && !folder.holdsWorld()) {
        Folders.discard(folder.path());
      }
    }
  }

  /** Refuses an archive that is a slot's own folder, or lies within it. */
  static void requireApart(URI archive, SlotFolder folder) {
    if ("file".equalsIgnoreCase(archive.getScheme())
        && Path.of(archive).normalize().startsWith(folder.path().normalize())) {
      throw new WorldStoreException.Invalid("An archive must lie outside " + folder.path());
    }
  }
}
