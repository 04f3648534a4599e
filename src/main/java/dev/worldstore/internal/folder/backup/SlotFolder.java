package dev.worldstore.internal.folder.backup;

import dev.worldstore.internal.sqlite.SqliteFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** The names of what a slot's folder holds. */
public record SlotFolder(Path path) {
  public static final String DATABASE = "world.db";
  public static final String MARK = "world.mark";
  public static final String NOTES = "world.notes";
  private static final String SET_ASIDE = "set-aside";

  /** Returns whether there is any sign of a world, so that a lost file is not taken for none. */
  public boolean holdsWorld() {
    return Files.exists(path.resolve(DATABASE), LinkOption.NOFOLLOW_LINKS)
        || Files.isDirectory(backups())
        || Files.exists(path.resolve(MARK))
        || Files.isDirectory(replacement());
  }

  public SqliteFile database() {
    return new SqliteFile(current(DATABASE));
  }

  Path mark() {
    return current(MARK);
  }

  Path notes() {
    return current(NOTES);
  }

  Path stamp() {
    return path.resolve("world.stamp");
  }

  /** Returns the digests of the journal that backups have verified. */
  public Path checkedJournal() {
    return path.resolve("backup.checked");
  }

  public Path backups() {
    return path.resolve("backups");
  }

  public Path segments() {
    return backups().resolve("segments");
  }

  public Path segment(SegmentName name) {
    return segments().resolve(name.toString());
  }

  public Path setAside() {
    return path.resolve(SET_ASIDE);
  }

  /** Returns whether this folder holds what a restore or repair has replaced. */
  boolean isSetAside() {
    return path.getParent() != null && path.getParent().endsWith(SET_ASIDE);
  }

  /** Returns where a restored or repaired world waits until its files have been moved in. */
  public Path replacement() {
    return path.resolve("replacement");
  }

  /**
   * A replacement is the world from the moment it exists, even if a crash stopped its moving in.
   */
  private Path current(String name) {
    Path waiting = replacement().resolve(name);
    return Files.exists(waiting) ? waiting : path.resolve(name);
  }
}
