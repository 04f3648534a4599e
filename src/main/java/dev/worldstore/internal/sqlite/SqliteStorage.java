package dev.worldstore.internal.sqlite;

import dev.worldstore.RecordKey;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.model.Head;
import dev.worldstore.internal.model.RecordQuery;
import dev.worldstore.internal.sql.Session;
import dev.worldstore.internal.sql.SqlTransaction;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A world's file: a pool of readers and, unless it is only inspected, one writing connection. */
public final class SqliteStorage implements Storage {
  private static final long LARGE_WAL_BYTES = 64 << 20;
  private static final long CHECKPOINT_GAP_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final SqliteFile file;
  private final SqliteFile.Access readAccess;
  private final ReaderPool readers;
  private final Runnable unlock;
  private final AtomicBoolean closed = new AtomicBoolean();
  private @Nullable Session writer;
  private long nextCheckpointNanos = System.nanoTime();
  private long warnAtWalBytes = 2 * LARGE_WAL_BYTES;

  private SqliteStorage(SqliteFile file, SqliteFile.Access readAccess, Runnable unlock) {
    this.file = file;
    this.readAccess = readAccess;
    this.unlock = unlock;
    readers = new ReaderPool(file, readAccess);
  }

  /** Returns the storage of a file whose lock the caller holds; closing it runs {@code unlock}. */
  public static SqliteStorage forWriting(SqliteFile file, Runnable unlock) {
    return new SqliteStorage(file, SqliteFile.Access.READ, unlock);
  }

  public static SqliteStorage forReading(SqliteFile file) {
    return new SqliteStorage(file, file.inspection(), () -> {});
  }

  /** Reads a file through a connection of its own, if it is a world that this release can open. */
  public static <R> R inspect(SqliteFile file, Function<StorageReader, R> read) {
    if (file.path().toFile().length() == 0) {
      throw new WorldStoreException.Damaged(
          file.path() + (Files.exists(file.path()) ? " is empty" : " is missing"));
    }
    Session session = file.open(file.inspection());
    try {
      Format.requireSafeSqlite(session);
      Format.version(file, session);
      session.update("BEGIN");
      try (StorageReader db = new SqlTransaction(session, () -> {})) {
        return read.apply(db);
      }
    } finally {
      SqliteFile.close(session);
    }
  }

  /** Opens the writing connection now, so that a file that cannot be written is refused at open. */
  public void connect() {
    writer();
  }

  @Override
  public StorageReader read() {
    return readers.begin();
  }

  @Override
  public StorageWriter write() {
    Session session = writer();
    session.update("BEGIN IMMEDIATE");
    return new SqlTransaction(session, () -> {});
  }

  private Session writer() {
    if (writer == null) {
      writer = file.openWriter();
    }
    return writer;
  }

  @Override
  public void reset() {
    if (writer != null) {
      SqliteFile.close(writer);
      writer = null;
    }
  }

  @Override
  public long afterBatch(Head head, Consumer<Warning> warnings) {
    long walBytes = file.walBytes();
    // Reads that overlap without a gap starve SQLite's own checkpoints; this one waits for them.
    if (walBytes > LARGE_WAL_BYTES && System.nanoTime() - nextCheckpointNanos >= 0) {
      if (truncateWal()) {
        warnAtWalBytes = 2 * LARGE_WAL_BYTES;
        return 0;
      }
      nextCheckpointNanos = System.nanoTime() + CHECKPOINT_GAP_NANOS;
      if (walBytes >= warnAtWalBytes) {
        warnAtWalBytes = 2 * walBytes;
        warnings.accept(
            new Warning(
                Warning.Kind.WAL_GROWING,
                "The write-ahead log has grown to "
                    + (walBytes >> 20)
                    + " MiB, because a long read keeps it from being emptied",
                null));
      }
    }
    return walBytes;
  }

  private boolean truncateWal() {
    return writer().list("PRAGMA wal_checkpoint(TRUNCATE)", row -> row.getInt(1) == 0).get(0);
  }

  @Override
  public void warm() {
    SqlTransaction.warm();
    try (StorageReader db = read()) {
      db.records(RecordQuery.childrenOf(null, new RecordKey("", "")));
    }
  }

  @Override
  public void query(String sql, Duration timeLimit, World.Rows rows) {
    UserQuery.run(file, readAccess, sql, timeLimit, rows);
  }

  @Override
  public int formatVersion() {
    return Format.VERSION;
  }

  @Override
  public long bytes() {
    return file.bytes();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      try {
        // The writer goes last: the last connection to close folds the log into the file.
        readers.close();
        reset();
      } finally {
        unlock.run();
      }
    }
  }
}
