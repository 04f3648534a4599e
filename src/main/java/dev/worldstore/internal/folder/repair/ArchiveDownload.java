package dev.worldstore.internal.folder.repair;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.ArchiveListing;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.util.Folders;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A local copy of an archive: its segments at once, and each backup when it is needed. */
final class ArchiveDownload {
  private static final int MOST_LISTINGS = 20;

  private final ObjectStore store;
  private final SlotFolder folder;
  private final Notes notes;
  private final ArchiveListing listing;

  ArchiveDownload(ObjectStore store, SlotFolder folder) {
    this.store = store;
    this.folder = folder;
    notes = ArchiveListing.notes(store);
    ArchiveListing found;
    int listings = 0;
    // A running game merges segments, so one that was listed may be gone.
    do {
      found = ArchiveListing.of(store.list(ArchiveListing.FOLDER), notes);
    } while (!fetchAll(found.segments()) && ++listings < MOST_LISTINGS);
    if (found.isEmpty()) {
      throw new WorldStoreException.NotFound("There is no world in the archive " + store);
    }
    listing = found;
  }

  SlotFolder folder() {
    return folder;
  }

  Notes notes() {
    return notes;
  }

  ArchiveListing listing() {
    return listing;
  }

  private boolean fetchAll(SegmentList segments) {
    boolean whole = true;
    // The newest are the first to be merged away.
    for (int i = segments.live().size() - 1; i >= 0; i--) {
      SegmentList.Live segment = segments.live().get(i);
      whole &= fetch(ArchiveListing.key(segment.name()), folder.segment(segment.name()));
    }
    return whole;
  }

  /** Downloads a backup, or throws {@link WorldStoreException.Damaged}. */
  BackupFile backup(BackupFile listed) {
    Path file = folder.backups().resolve(listed.name());
    if (!fetch(ArchiveListing.key(listed), file)) {
      throw new WorldStoreException.Damaged("Backup " + listed.name() + " is missing");
    }
    BackupFile backup = listed.at(file);
    if (backup.revision() != listed.revision()
        || (notes.worldId() != null && !backup.header().worldId().equals(notes.worldId()))) {
      throw new WorldStoreException.Damaged(
          "Backup " + listed.name() + " is not what its name says");
    }
    return backup;
  }

  /** Downloads a backup, reads it to its checksum, and deletes it again. */
  BackupFile check(BackupFile listed) {
    BackupFile backup = backup(listed);
    backup.requireWhole();
    Folders.discard(backup.path());
    return backup;
  }

  private boolean fetch(String key, Path target) {
    if (Files.exists(target)) {
      return true;
    }
    try {
      Folders.create(folder.segments());
      boolean found;
      try (FileOutputStream out = new FileOutputStream(target.toFile())) {
        found = store.get(key, out);
        out.getFD().sync();
      }
      if (!found) {
        Files.delete(target);
      }
      return found;
    } catch (IOException e) {
      throw Folders.failure("The archive's " + key + " cannot be downloaded", folder.path(), e);
    }
  }
}
