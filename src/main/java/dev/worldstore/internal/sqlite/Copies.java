package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlTransaction;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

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
      session.update("VACUUM INTO ?", target.uri());
    } finally {
      SqliteFile.close(session);
    }
  }

  /**
   * Alters a copy that nothing else has open, and shortens it by the pages that this frees. It is
   * neither synced nor journalled, so a copy for which this fails must be thrown away.
   */
  public static void shrink(SqliteFile copy, Consumer<StorageWriter> deletion) {
    Session session = copy.open(SqliteFile.Access.WRITE);
    try {
      copy.requireSafeToWrite(session);
      // A full vacuum cuts the file as it commits; an incremental one searches for each free page.
      session.execute(
          "PRAGMA journal_mode = OFF",
          "PRAGMA synchronous = OFF",
          "PRAGMA auto_vacuum = FULL",
          "BEGIN");
      StorageWriter db = new SqlTransaction(session, () -> {});
      deletion.accept(db);
      db.commit();
      session.execute("PRAGMA auto_vacuum = INCREMENTAL");
    } finally {
      SqliteFile.close(session);
    }
  }

  /** Writes a copy page for page, damage and all. It is not synced. */
  public static void exact(SqliteFile source, SqliteFile target) {
    Session session = source.open(source.inspection());
    try {
      session.execute("backup to \"" + target.uri() + "\"");
    } finally {
      SqliteFile.close(session);
    }
  }

  /**
   * Overwrites a live file with another in one transaction, or throws and leaves it as it was. Its
   * readers, in any process, go on undisturbed.
   */
  public static void overwrite(SqliteFile live, SqliteFile replacement) {
    Session session = live.openWriter();
    try {
      // The driver reports success whatever happens. But a restore always raises the schema's
      // version, and the data's version tells whether another connection did so instead.
      long schema;
      long data;
      do {
        data = session.number("PRAGMA data_version");
        schema = session.number("PRAGMA schema_version");
        session.execute("restore from \"" + replacement.uri() + "\"");
        if (session.number("PRAGMA schema_version") == schema) {
          // This names the cause if that is another program's lock.
          session.execute("BEGIN IMMEDIATE", "ROLLBACK");
          throw new WorldStoreException(
              live.path() + " could not be overwritten: the disk is full or failing");
        }
      } while (session.number("PRAGMA data_version") != data);
    } finally {
      SqliteFile.close(session);
    }
  }
}
