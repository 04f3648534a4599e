package dev.worldstore.internal.sqlite;

import dev.worldstore.Warning;
import dev.worldstore.internal.jdbc.Session;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The one writing connection, across failures and other programs' writes. One thread uses it. */
final class WriterConnection {
  private static final long WARNING_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final SqliteFile file;
  private @Nullable Session session;
  private @Nullable Session anchor;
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
    return open;
  }

  /** Begins a transaction, and looks again at the schema if anyone else has written. */
  Session begin() {
    Session open = session();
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
        foreignWrite = true;
        file.requireSafeToWrite(open);
        dataVersion = now;
      }
      return open;
    } catch (RuntimeException e) {
      open.rollback();
      throw e;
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
      holdSideFiles();
      SqliteFile.close(session);
      session = null;
    }
  }

  /** The last connection to close deletes the side files, and a full disk has no room for new. */
  private void holdSideFiles() {
    if (anchor == null) {
      try {
        anchor = file.open(SqliteFile.Access.READ);
      } catch (RuntimeException e) {
        LoggerFactory.getLogger("dev.worldstore").debug("No spare connection to {}", file, e);
      }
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
