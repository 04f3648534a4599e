package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Scripts;
import dev.worldstore.internal.jdbc.Session;
import java.util.Arrays;

/** Tells whether a file is a world, and in which format. */
public final class Format {
  static final Scripts SCRIPTS =
      Scripts.listedIn("worldstore-formats.txt", "worldstore-migrations");

  /** The version of the format that this release writes: that of its last migration. */
  public static final int VERSION = SCRIPTS.names().size();

  /** "WSTD". */
  private static final int APPLICATION_ID = 0x57535444;

  private Format() {}

  /** Returns the file's format version, or refuses a file that this release cannot open. */
  public static int version(SqliteFile file, Session session) {
    if (session.number("PRAGMA application_id") != APPLICATION_ID) {
      throw new WorldStoreException.UnsupportedFormat(
          file.path() + " is a SQLite database, but not a world");
    }
    int version = (int) session.number("PRAGMA user_version");
    if (version > VERSION) {
      throw new WorldStoreException.UnsupportedFormat(
          file.path()
              + " is in format "
              + version
              + ", and this release reads up to format "
              + VERSION
              + "; open it with a newer one");
    }
    if (version < 1) {
      throw new WorldStoreException.Damaged(
          file.path() + " has the format version " + version + ", which never existed");
    }
    return version;
  }

  /**
   * Refuses a SQLite older than any that the store is tested with: a host may supply its own
   * driver.
   *
   * <p>Before 3.51.3 a checkpoint can corrupt the log if another connection writes or checkpoints
   * at the same moment. That cannot happen here. Only the holder of the slot's lock does either, in
   * the writer's turn, and a reader checkpoints only by closing last, under an exclusive lock.
   */
  static void requireSafeSqlite(Session session) {
    if (!sqliteIsAtLeast(session, 3, 49, 1)) {
      throw new WorldStoreException(
          "SQLite " + sqliteVersion(session) + " is too old; use sqlite-jdbc 3.49.1.0 or later");
    }
  }

  static boolean sqliteIsAtLeast(Session session, int... version) {
    int[] found =
        Arrays.stream(sqliteVersion(session).split("\\.", -1))
            .mapToInt(Integer::parseInt)
            .toArray();
    return Arrays.compare(found, version) >= 0;
  }

  private static String sqliteVersion(Session session) {
    return session.list("SELECT sqlite_version()", row -> row.getString(1)).get(0);
  }
}
