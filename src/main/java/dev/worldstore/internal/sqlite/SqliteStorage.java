package dev.worldstore.internal.sqlite;

import dev.worldstore.RecordKey;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlTransaction;
import dev.worldstore.internal.storage.BlockHistory;
import dev.worldstore.internal.storage.Space;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** A world's file: a pool of readers and, unless it is only inspected, one writing connection. */
public final class SqliteStorage implements Storage {
  private final SqliteFile file;
  private final SqliteFile.Access readAccess;
  private final ReaderPool readers;
  private final int format;
  private final Runnable unlock;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final WriterConnection writer;

  private SqliteStorage(
      SqliteFile file,
      SqliteFile.Access readAccess,
      int format,
      Runnable unlock,
      Consumer<WorldStoreException.Damaged> damageFound) {
    this.format = format;
    this.file = file;
    this.readAccess = readAccess;
    this.unlock = unlock;
    readers = new ReaderPool(file, readAccess, damageFound);
    writer = new WriterConnection(file);
  }

  /** Returns the storage of a file whose lock the caller holds; closing it runs {@code unlock}. */
  public static SqliteStorage forWriting(SqliteFile file, Runnable unlock) {
    return forWriting(file, unlock, damage -> {});
  }

  /**
   * As the other, and {@code damageFound} hears on the reading thread of damage that a read meets.
   */
  public static SqliteStorage forWriting(
      SqliteFile file, Runnable unlock, Consumer<WorldStoreException.Damaged> damageFound) {
    return new SqliteStorage(file, SqliteFile.Access.READ, Format.VERSION, unlock, damageFound);
  }

  public static SqliteStorage forReading(SqliteFile file) {
    return new SqliteStorage(file, file.inspection(), Format.VERSION, () -> {}, damage -> {});
  }

  /** Returns storage that reads a copy in place of an older world; closing it deletes the copy. */
  public static SqliteStorage forReading(MigratedCopy copy) {
    return new SqliteStorage(
        copy.file(), copy.file().inspection(), copy.from(), copy::close, damage -> {});
  }

  /** Reads a file through a connection of its own, if it is a world that this release can open. */
  public static <R> R inspect(SqliteFile file, Function<StorageReader, R> read) {
    return inspectAnyFormat(file, (db, format) -> read.apply(db));
  }

  /** As {@link #inspect}, with the format. Of an older one, read only head, metadata and names. */
  public static <R> R inspectAnyFormat(
      SqliteFile file, BiFunction<StorageReader, Integer, R> read) {
    file.requireContents();
    Session session = file.open(file.inspection());
    try {
      Format.requireSafeSqlite(session);
      int format = Format.version(file, session);
      session.update("BEGIN");
      try (StorageReader db = new SqlTransaction(session, () -> {})) {
        return read.apply(db, format);
      }
    } finally {
      SqliteFile.close(session);
    }
  }

  /** Returns a file's format, if it is a world that this release can open. */
  public static int formatOf(SqliteFile file) {
    return inspectAnyFormat(file, (db, format) -> format);
  }

  /** Opens the writing connection now, so that a file that cannot be written is refused at open. */
  public void connect() {
    writer.session();
  }

  /** Takes again the locks that other code in this process may have dropped, on any thread. */
  public void renewLocks() {
    writer.renewLocks();
  }

  /** Returns the upkeep of the file's write-ahead log, which only the world's writer may run. */
  public SpaceWatch spaceWatch(Consumer<Warning> warnings) {
    return new SpaceWatch(file, writer, warnings);
  }

  @Override
  public StorageReader read() {
    return readers.begin();
  }

  @Override
  public StorageWriter write() {
    // A commit is not reported durable before its log is known to be on disk.
    return new SqlTransaction(writer.begin(), writer::beforeCommit, writer::renewLocks);
  }

  @Override
  public void reset() {
    writer.reset();
  }

  @Override
  public Space space() {
    return new FileSpace(file, readAccess, writer);
  }

  @Override
  public void warm() {
    SqlTransaction.warm(SqliteDialect.INSTANCE);
    try (StorageReader db = read()) {
      db.records(RecordQuery.childrenOf(null, new RecordKey("", "")));
    }
  }

  @Override
  public void query(String sql, Duration timeLimit, BlockHistory.Source history, World.Rows rows) {
    UserQuery.run(file, readAccess, sql, timeLimit, history, rows);
  }

  @Override
  public int formatVersion() {
    return format;
  }

  @Override
  public long bytes() {
    return file.bytes();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      try {
        readers.close();
        writer.close();
      } finally {
        unlock.run();
      }
    }
  }
}
