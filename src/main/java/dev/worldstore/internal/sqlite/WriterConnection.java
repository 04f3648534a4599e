package dev.worldstore.internal.sqlite;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one writing connection, across failures and other programs' writes. One thread uses it.
 *
 * <p>An idle second connection, the anchor, stays open beside it. The last connection to close
 * deletes the side files, and a full disk would have no room for new ones. The anchor also renews
 * the process's locks; see {@link LockKeeper}.
 */
final class WriterConnection {
  private static final long WARNING_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final SqliteFile file;
  private @Nullable Session session;
  private volatile @Nullable Session anchor;
  private volatile int indexResets;
  private int indexResetsAtBegin;
  private long dataVersion;
  private boolean lockedOut;
  private boolean foreignWrite;
  private long quietUntilNanos = System.nanoTime();

  WriterConnection(SqliteFile file) {
    this.file = file;
  }

  Session session() {
    Session open = session;
    if (open == null) {
      open = file.openWriter();
      session = open;
      dataVersion = dataVersion(open);
    }
    if (anchor == null) {
      anchor = file.open(SqliteFile.Access.ANCHOR);
    }
    renewLocks();
    return open;
  }

  /** Throws unless the log that is being written is the one on disk. Any thread may call it. */
  synchronized void renewLocks() {
    Session open = anchor;
    try {
      if (open != null && !open.connection().isValid(0)) {
        indexResets++;
      }
    } catch (SQLException e) {
      throw file.error(e);
    }
  }

  /** Begins a transaction, and looks again at the schema if anyone else has written. */
  Session begin() {
    Session open = session();
    boolean indexWasReset = indexResetsAtBegin != indexResets;
    indexResetsAtBegin = indexResets;
    try {
      lockedOut = false;
      open.update("BEGIN IMMEDIATE");
    } catch (RuntimeException e) {
      lockedOut = SqliteErrors.isBusy(e);
      throw e;
    }
    try {
      long now = dataVersion(open);
      if (now != dataVersion) {
        // A reset of the log's index looks like a write.
        foreignWrite |= !indexWasReset;
        file.requireSafeToWrite(open);
        dataVersion = now;
      }
      return open;
    } catch (RuntimeException e) {
      open.rollback();
      throw e;
    }
  }

  /** Refuses to commit a transaction that may have read through an index that was being rebuilt. */
  void beforeCommit() {
    renewLocks();
    if (indexResets != indexResetsAtBegin) {
      throw new WorldStoreException(
          "Another process opened "
              + file.path()
              + " just after other code in this one had opened it, and so dropped its locks");
    }
  }

  /** SQLite changes this number when another connection commits. */
  private static long dataVersion(Session open) {
    return open.list("PRAGMA data_version", row -> row.getLong(1)).get(0);
  }

  void reportForeignWrite(Consumer<Warning> warnings) {
    if (foreignWrite && System.nanoTime() - quietUntilNanos >= 0) {
      foreignWrite = false;
      quietUntilNanos = System.nanoTime() + WARNING_GAP_NANOS;
      warnings.accept(
          new Warning(
              Warning.Kind.FOREIGN_WRITE,
              "Another program has written to "
                  + file.path()
                  + " while the game has it open. Rows changed by hand fail their checksums;"
                  + " verify names them",
              null));
    }
  }

  /** Starts afresh after a failure. A connection that only met a lock is sound, and is kept. */
  void reset() {
    if (session != null && !lockedOut) {
      SqliteFile.close(session);
      session = null;
    }
  }

  /** The writer goes last: the last connection to close checkpoints the log. */
  void close() {
    if (anchor != null) {
      SqliteFile.close(anchor);
      anchor = null;
    }
    if (session != null) {
      SqliteFile.close(session);
      session = null;
    }
  }
}
