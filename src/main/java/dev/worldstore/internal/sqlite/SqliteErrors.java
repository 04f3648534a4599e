package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.sqlite.SQLiteErrorCode;

/** Turns SQLite's failures into ones that name the file and the cause. */
final class SqliteErrors {
  private SqliteErrors() {}

  static WorldStoreException translate(Path file, SQLException e) {
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof WorldStoreException known) {
        return known;
      }
    }
    String detail = ": " + e.getMessage();
    return switch (SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xff)) {
      case SQLITE_CORRUPT, SQLITE_TOOBIG ->
          new WorldStoreException.Damaged(file + " is damaged" + detail, e);
      case SQLITE_NOTADB ->
          new WorldStoreException.Damaged(
              file + " is not a SQLite database: it is damaged, or is not a world", e);
      case SQLITE_BUSY, SQLITE_LOCKED ->
          new WorldStoreException("Another program holds a lock on " + file, e);
      case SQLITE_FULL -> new WorldStoreException("The disk that holds " + file + " is full", e);
      case SQLITE_READONLY, SQLITE_PERM ->
          new WorldStoreException(file + " or its folder is read-only" + detail, e);
      case SQLITE_IOERR ->
          new WorldStoreException("Reading or writing " + file + " failed" + detail, e);
      default -> new WorldStoreException("SQLite failed on " + file + detail, e);
    };
  }
}
