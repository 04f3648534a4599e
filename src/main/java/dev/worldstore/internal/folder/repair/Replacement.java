package dev.worldstore.internal.folder.repair;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.sqlite.Copies;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.util.SlotLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a new world in the place of a slot's own, whose lock the caller holds.
 *
 * <p>The database, its mark and its notes are built and synced in a hidden folder. Renaming that to
 * {@code replacement} is the one step that takes effect: from then on readers are sent there. The
 * old files, with their log, are then moved out and the new ones in. Each move may be repeated, so
 * the next writer finishes what a crash cut short.
 */
public final class Replacement implements AutoCloseable {
  private static final String DRAFT = ".replacement-scratch";
  private static final List<String> DATABASE_FILES =
      Stream.of("", "-wal", "-shm", "-journal").map(end -> SlotFolder.DATABASE + end).toList();

  private final SlotFolder folder;
  private final Clock clock;
  private final Path scratch;
  private @Nullable SlotLock noBackups;
  private int files;

  Replacement(SlotFolder folder, Clock clock) {
    this.folder = folder;
    this.clock = clock;
    scratch = scratch(folder);
    // Taking the lock makes its file, which a repair with nothing to work from must not leave.
    if (Files.isDirectory(folder.backups())) {
      stopBackups();
    }
  }

  /** Returns the folder for unfinished files, which the next writer clears. */
  static Path scratch(SlotFolder folder) {
    return folder.path().resolve(DRAFT);
  }

  private void stopBackups() {
    if (noBackups == null) {
      noBackups = new Backups(folder, clock).lock(() -> false);
    }
  }

  /** Returns the name for a new database, in a folder of its own. */
  SqliteFile newFile() {
    stopBackups();
    Path home = scratch.resolve(Integer.toString(files++));
    try {
      Folders.create(home);
    } catch (IOException e) {
      throw Folders.failure("A new file cannot be made", folder.path(), e);
    }
    return new SlotFolder(home).database();
  }

  /** Makes a new file, and removes it again if making it fails. */
  <R> R make(Function<SqliteFile, R> maker) {
    SqliteFile file = newFile();
    try {
      return maker.apply(file);
    } catch (RuntimeException e) {
      Folders.discard(home(file));
      throw e;
    }
  }

  static Path home(SqliteFile file) {
    return requireNonNull(file.path().getParent());
  }

  /** Makes a closed, verified file the world, and returns where the old files went. */
  @Nullable Path commit(SqliteFile file, List<BackupFile> abandoned, long lastId) {
    return commit(file, Notes.read(folder), abandoned, lastId);
  }

  /** The same, for a world that comes with notes of its own. */
  @Nullable Path commit(SqliteFile file, Notes notes, List<BackupFile> abandoned, long lastId) {
    UsedIds.reserve(file, lastId);
    SlotFolder draft = new SlotFolder(home(file));
    notes.abandon(abandoned);
    notes.startAfresh();
    try (SqliteInspection world = SqliteInspection.open(file, () -> false)) {
      notes.describe(world);
      DurableMark.of(requireNonNull(notes.worldId()), world.db().head()).write(draft);
    }
    notes.write(draft);
    try {
      // An earlier world may hold metadata that those backups had no reason to look for.
      Files.deleteIfExists(folder.checkedJournal());
      Folders.sync(file.path());
      Folders.sync(draft.path());
      Folders.move(draft.path(), folder.replacement());
      try {
        return moveIn(folder, clock);
      } catch (WorldStoreException.InUse untouched) {
        move(folder.replacement(), draft.path());
        throw untouched;
      }
    } catch (IOException e) {
      throw Folders.failure("The world cannot be replaced", folder.path(), e);
    }
  }

  /** Finishes or forgets a replacement that a crash cut short. */
  public static void recover(SlotFolder folder, Clock clock) {
    Folders.discard(scratch(folder));
    if (Files.isDirectory(folder.replacement(), LinkOption.NOFOLLOW_LINKS)) {
      moveIn(folder, clock);
    }
  }

  private static @Nullable Path moveIn(SlotFolder folder, Clock clock) {
    Path waiting = folder.replacement();
    Path database = waiting.resolve(SlotFolder.DATABASE);
    Path old = waiting.resolve("old");
    try {
      if (exists(database)) {
        Folders.create(old);
        boolean vacant = vacateOrOverwrite(folder, new SqliteFile(database), old);
        for (String name : List.of(SlotFolder.MARK, SlotFolder.NOTES)) {
          if (exists(waiting.resolve(name))) {
            moveOut(folder, List.of(name), old);
            move(waiting.resolve(name), folder.path().resolve(name));
          }
        }
        if (vacant) {
          move(database, folder.path().resolve(SlotFolder.DATABASE));
        } else {
          Folders.deleteTree(database);
        }
      }
      Path aside = Folders.children(old).isEmpty() ? null : setAside(folder, old, clock);
      Folders.deleteTree(waiting);
      Folders.sync(folder.path());
      return aside;
    } catch (IOException e) {
      throw Folders.failure(
          "The world's new files cannot be moved in; the next opening tries again", waiting, e);
    }
  }

  /**
   * Moves the old database out and returns true. Windows forbids that while any program has it
   * open, so SQLite then copies it out and overwrites it.
   */
  private static boolean vacateOrOverwrite(SlotFolder folder, SqliteFile replacement, Path old)
      throws IOException {
    SqliteFile live = new SqliteFile(folder.path().resolve(SlotFolder.DATABASE));
    try {
      // The file goes before its log, so that it is never seen without it.
      moveOut(folder, DATABASE_FILES, old);
      return true;
    } catch (IOException e) {
      if (!Folders.isHeldOpen(e) || !exists(live.path())) {
        throw e;
      }
    }
    try {
      SqliteFile copy = new SqliteFile(freeName(old, SlotFolder.DATABASE));
      Copies.exact(live, copy);
      Folders.sync(copy.path());
      Copies.overwrite(live, replacement);
      return false;
    } catch (WorldStoreException e) {
      throw new WorldStoreException.InUse(
          "The world cannot be replaced while another program has "
              + live.path()
              + " open; close that first. "
              + e.getMessage());
    }
  }

  private static void moveOut(SlotFolder folder, List<String> names, Path old) throws IOException {
    for (String name : names) {
      if (exists(folder.path().resolve(name))) {
        move(folder.path().resolve(name), freeName(old, name));
      }
    }
  }

  /** After a crash, another program may have made a file of the same name. */
  private static Path freeName(Path folder, String name) {
    Path target = folder.resolve(name);
    for (int i = 2; exists(target); i++) {
      target = folder.resolve(name + "." + i);
    }
    return target;
  }

  /** Moves a folder under {@code set-aside}. Its new name is a slot, so every command reads it. */
  static Path setAside(SlotFolder folder, Path files, Clock clock) throws IOException {
    Folders.create(folder.setAside());
    Path target;
    int number = Folders.children(folder.setAside()).size();
    do {
      target = folder.setAside().resolve(BackupFile.numbered(++number, clock.instant()));
    } while (exists(target));
    move(files, target);
    return target;
  }

  private static void move(Path from, Path to) throws IOException {
    Folders.move(from, to);
    Folders.sync(requireNonNull(from.getParent()));
  }

  private static boolean exists(Path path) {
    return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
  }

  /** Puts a file in the place of an open world's, and returns where a copy of that went. */
  Path overwrite(SqliteFile file) {
    SqliteFile damaged = newFile();
    Copies.exact(folder.database(), damaged);
    Path aside = keep(damaged);
    try {
      Copies.overwrite(folder.database(), file);
      return aside;
    } catch (WorldStoreException e) {
      // The original is still in place, and each further attempt would leave another copy.
      Folders.discard(aside);
      throw e;
    }
  }

  /** Sets a closed file aside, and returns its folder. */
  Path keep(SqliteFile file) {
    try {
      Folders.sync(file.path());
      Folders.sync(home(file));
      return setAside(folder, home(file), clock);
    } catch (IOException e) {
      throw Folders.failure("A file cannot be set aside", folder.path(), e);
    }
  }

  @Override
  public void close() {
    Folders.discard(scratch);
    if (noBackups != null) {
      noBackups.close();
    }
  }
}
