package dev.worldstore.internal.postgres;

import static java.util.Objects.requireNonNull;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.HistoryHints;
import dev.worldstore.internal.jdbc.ItemHistoryRows;
import dev.worldstore.internal.jdbc.SqlTable;
import dev.worldstore.internal.jdbc.SqlTransaction;
import dev.worldstore.internal.storage.BlockHistory;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.Space;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One world in PostgreSQL. It holds no connection between transactions. */
final class PostgresStorage implements Storage {
  private static final int BYTES_BESIDE_DATA = 72;

  private final Database database;
  private final String slot;
  private final long world;
  private final int format;
  private final @Nullable Lease lease;
  private final Runnable release;
  private final Map<Log, Segment> tails = new EnumMap<>(Log.class);
  private final AtomicBoolean closed = new AtomicBoolean();

  private PostgresStorage(
      Database database,
      String slot,
      long world,
      int format,
      @Nullable Lease lease,
      Runnable release) {
    this.database = database;
    this.slot = slot;
    this.world = world;
    this.format = format;
    this.lease = lease;
    this.release = release;
  }

  /** The caller closes it. */
  static PostgresStorage forReading(Database database, String slot, long world, int format) {
    database.retain();
    return new PostgresStorage(database, slot, world, format, null, database::release);
  }

  /** Closing it gives the lease up, if it owns that. */
  static PostgresStorage forWriting(
      Database database, String slot, Lease lease, boolean ownsLease) {
    return new PostgresStorage(
        database,
        slot,
        lease.world(),
        PostgresSchema.VERSION,
        lease,
        ownsLease ? lease::close : () -> {});
  }

  @Override
  public StorageReader read() {
    return reading(database.forReading(this::error));
  }

  @Override
  public StorageReader readLong() {
    return reading(database.forLongReading(this::error));
  }

  private StorageReader reading(PostgresSession borrowed) {
    PostgresSession session = beginSnapshot(borrowed, "READ ONLY");
    return new SqlTransaction(session, session::close);
  }

  Inspection inspect() {
    return new PostgresInspection(beginSnapshot(database.forReading(this::error), "READ ONLY"));
  }

  /** A writer's reads check the fence too: another writer's rows would use block ids of its own. */
  private PostgresSession beginSnapshot(PostgresSession session, String access) {
    String isolation = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ " + access;
    Long fence = lease == null ? null : lease.fence();
    return session.begin(
        db -> {
          db.defer(isolation + "; " + PostgresSchema.ENTER, 0, world, fence);
          db.sendWaiting();
          if (format == 1) {
            db.allowForFormat1();
          }
        });
  }

  private WorldStoreException error(SQLException e) {
    if (lease != null) {
      return lease.error(e);
    }
    return Database.FENCED.equals(e.getSQLState())
        ? new WorldStoreException.NotFound("World '" + slot + "' has been deleted")
        : database.error(e);
  }

  @Override
  public StorageWriter write() {
    return new WriteTransaction(requireNonNull(lease).begin(), tails);
  }

  @Override
  public void reset() {
    database.replaceWriters();
  }

  @Override
  public void query(String sql, Duration timeLimit, BlockHistory.Source history, World.Rows rows) {
    // The history goes into a temporary table, before the transaction becomes read-only.
    String access =
        HistoryHints.namesView(sql) || ItemHistoryRows.isNamedIn(sql) ? "READ WRITE" : "READ ONLY";
    PostgresQuery.run(
        () -> beginSnapshot(database.forLongReading(this::error), access),
        this::error,
        sql,
        timeLimit,
        history,
        rows);
  }

  /**
   * The server's own vacuum reuses what the world frees, so the world's size is its compact size.
   */
  @Override
  public Space space() {
    return new LiveRows(bytes(), List.of());
  }

  private record LiveRows(long compactBytes, List<Space.Job> jobs) implements Space {}

  @Override
  public void warm() {
    SqlTransaction.warm(PostgresDialect.INSTANCE);
  }

  @Override
  public int formatVersion() {
    return format;
  }

  /** Adds up the world's rows, so it takes time in proportion to them. */
  @Override
  public long bytes() {
    String sum =
        Stream.of(SqlTable.values())
            .filter(table -> format > 1 || !Format1.LACKS.contains(table))
            .map(
                table ->
                    "(SELECT coalesce(sum(%s), 0) FROM worldstore.%s t WHERE world = %s)"
                        .formatted(rowBytes(table), table.sqlName(), world))
            .collect(Collectors.joining(" + ", "SELECT ", ""));
    return database.call(db -> db.number(sum));
  }

  /** The size of a whole row fetches its large values, and that of one column does not. */
  private static String rowBytes(SqlTable table) {
    return switch (table) {
      case CHUNKS,
          JOURNAL_CHANGES,
          JOURNAL_EDITS,
          JOURNAL_DISPLACED,
          JOURNAL_ITEMS,
          JOURNAL_VERSIONS,
          JOURNAL_REDO,
          OPERATIONS ->
          "pg_column_size(data) + " + BYTES_BESIDE_DATA;
      default -> "pg_column_size(t.*)";
    };
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      release.run();
    }
  }
}
