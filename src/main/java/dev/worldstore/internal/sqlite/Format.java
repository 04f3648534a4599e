package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Scripts;
import dev.worldstore.internal.jdbc.Session;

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

  /** Refuses a SQLite whose write-ahead log can be corrupted: a host may supply an old driver. */
  static void requireSafeSqlite(Session session) {
    String version = session.list("SELECT sqlite_version()", row -> row.getString(1)).get(0);
    if (!isSafe(version)) {
      throw new WorldStoreException(
          "SQLite "
              + version
              + " has a fault that can corrupt a write-ahead log; use sqlite-jdbc 3.51.3 or later");
    }
  }

  static boolean isSafe(String sqliteVersion) {
    String[] parts = sqliteVersion.split("\\.", -1);
    int minor = Integer.parseInt(parts[0]) > 3 ? Integer.MAX_VALUE : Integer.parseInt(parts[1]);
    int patch = Integer.parseInt(parts[2]);
    return minor >= 53
        || (minor == 51 && patch >= 3)
        || (minor == 50 && patch >= 7)
        || (minor == 44 && patch >= 6);
  }
}
