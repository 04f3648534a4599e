package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Turns SQLite's failures into ones that name the file and the cause. */
final class SqliteErrors {
  private SqliteErrors() {}

  static boolean isBusy(RuntimeException e) {
    return e.getCause() instanceof SQLException cause
        && (cause.getErrorCode() & 0xff) == SQLiteErrorCode.SQLITE_BUSY.code;
  }

  static WorldStoreException translate(Path file, SQLException e) {
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof WorldStoreException known) {
        return known;
      }
    }
    String detail = ": " + e.getMessage();
    if (e instanceof SQLiteException failure) {
      switch (failure.getResultCode()) {
        case SQLITE_IOERR_SHMOPEN, SQLITE_IOERR_SHMMAP, SQLITE_IOERR_SHMLOCK, SQLITE_IOERR_LOCK -> {
          return new WorldStoreException(
              "The file system of "
                  + file
                  + " refuses the locks or the shared memory of SQLite's write-ahead log;"
                  + " keep saves on a local disk"
                  + detail,
              e);
        }
        case SQLITE_IOERR_SHMSIZE -> {
          return new WorldStoreException(
              "The disk that holds " + file + " is full, or cannot be written to", e);
        }
        default -> {}
      }
    }
    return switch (SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xff)) {
      // SQLite gives this code for a read that ends in EIO too, as from a bad sector.
      case SQLITE_CORRUPT ->
          new WorldStoreException.Damaged(
              file + " is damaged, or the disk failed to read it" + detail, e);
      case SQLITE_TOOBIG -> new WorldStoreException.Damaged(file + " is damaged" + detail, e);
      case SQLITE_NOTADB ->
          new WorldStoreException.Damaged(
              file + " is not a SQLite database: it is damaged, or is not a world", e);
      case SQLITE_BUSY, SQLITE_LOCKED ->
          new WorldStoreException("Another program holds a lock on " + file, e);
      case SQLITE_FULL -> new WorldStoreException("The disk that holds " + file + " is full", e);
      case SQLITE_READONLY, SQLITE_PERM ->
          new WorldStoreException(file + " or its folder is read-only" + detail, e);
      case SQLITE_CANTOPEN ->
          new WorldStoreException(
              file
                  + " or a side file cannot be opened: it is gone, its folder is read-only, the"
                  + " disk is full or failing, or too many files are open",
              e);
      case SQLITE_IOERR ->
          new WorldStoreException("Reading or writing " + file + " failed" + detail, e);
      default -> new WorldStoreException("SQLite failed on " + file + detail, e);
    };
  }
}
