package dev.worldstore.internal.folder;

import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.sqlite.Copies;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;

/** Copies a slot that a game may have open, so that the copy is the same world. */
final class SlotCopy {
  private SlotCopy() {}

  /** Refuses what is no world, and a mix of revisions, which its copy would pass off as sound. */
  static void requireCopyable(SlotFolder source) {
    FileCheck check = new FileCheck(source);
    check.requireOneRevision(SqliteStorage.inspect(source.database(), StorageReader::head));
  }

  static void make(SlotFolder source, SlotFolder target) {
    requireCopyable(source);
    // The backups go first, so that none is newer than the copy.
    try {
      for (BackupFile backup : new Backups(source, Clock.systemUTC()).list()) {
        Folders.create(target.backups());
        copy(backup.path(), target.backups().resolve(backup.name()));
        Folders.sync(target.backups());
      }
      copySegments(source, target);
    } catch (IOException e) {
      throw Folders.failure("The backups cannot be copied", target.path(), e);
    }
    Copies.compact(source.database(), target.database(), () -> false);
    // Connecting as a writer gives the copy its write-ahead log.
    try (SqliteStorage storage = SqliteStorage.forWriting(target.database(), () -> {})) {
      storage.connect();
    }
    Notes notes = Notes.read(source);
    notes.startAfresh();
    Checkup.writeNotesAndMark(target, notes);
  }

  /** A running game merges segments meanwhile, so this goes on until it has met no such gap. */
  private static void copySegments(SlotFolder source, SlotFolder target) throws IOException {
    boolean whole = false;
    while (!whole) {
      whole = true;
      for (SegmentList.Live segment : SegmentList.of(source).live()) {
        Path from = source.segment(segment.name());
        Path to = target.segment(segment.name());
        if (!Files.exists(to) && !Files.isSymbolicLink(from)) {
          Folders.create(target.segments());
          copy(from, to);
          Folders.sync(target.segments());
          whole &= Files.exists(to);
        }
      }
    }
  }

  private static void copy(Path backup, Path to) throws IOException {
    try {
      Folders.sync(Files.copy(backup, to));
    } catch (NoSuchFileException e) {
      // A running game may have rotated it away.
      if (Files.exists(backup)) {
        throw e;
      }
    }
  }
}
