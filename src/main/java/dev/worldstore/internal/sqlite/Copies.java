package dev.worldstore.internal.sqlite;

import dev.worldstore.internal.jdbc.Session;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

/** Copies of a file that may be live, made through SQLite: nothing else may open such a file. */
public final class Copies {
  private Copies() {}

  /** Writes a compact copy of the last durable revision, neither synced nor in WAL mode. */
  public static void compact(SqliteFile source, SqliteFile target, BooleanSupplier cancelled) {
    SqliteFile.Access access = source.inspection();
    Session session = SqliteInspection.connect(source, access);
    try {
      SqliteInspection.cancelWhen(session, cancelled);
      session.execute("PRAGMA query_only = OFF");
      if (access.isReadOnly()) {
        // Spares the copy a sync. A connection that may checkpoint the source must keep syncing.
        session.execute("PRAGMA synchronous = OFF");
      }
      session.update("VACUUM INTO ?", uri(target));
    } finally {
      SqliteFile.close(session);
    }
  }

  /**
   * Copies a live file page for page to {@code aside}, damage and all, then overwrites it with
   * another in one transaction. Its readers, in any process, go on undisturbed.
   */
  public static void overwrite(
      SqliteFile live, SqliteFile aside, Runnable keepAside, SqliteFile replacement) {
    Session session = live.openWriter();
    try {
      var db = ((SQLiteConnection) session.connection()).getDatabase();
      session.call(() -> require(db.backup("main", uri(aside), null)));
      keepAside.run();
      restore(session, replacement);
    } finally {
      SqliteFile.close(session);
    }
  }

  /** Overwrites a writing connection's file with another, in one transaction. */
  static void restore(Session live, SqliteFile replacement) {
    org.sqlite.core.DB db = ((SQLiteConnection) live.connection()).getDatabase();
    live.call(() -> require(db.restore("main", uri(replacement), null)));
  }

  private static boolean require(int code) throws SQLException {
    if (code != SQLiteErrorCode.SQLITE_OK.code && code != SQLiteErrorCode.SQLITE_DONE.code) {
      throw new SQLException(SQLiteErrorCode.getErrorCode(code).toString(), null, code);
    }
    return true;
  }

  private static String uri(SqliteFile file) {
    return file.path().toUri().toASCIIString();
  }
}
