package dev.worldstore.internal.postgres;

import static java.util.Objects.requireNonNull;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlTransaction;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Space;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One world in PostgreSQL. It holds no connection between transactions. */
final class PostgresStorage implements Storage {
  private static final String BEGIN_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ";
  private static final int BYTES_BESIDE_DATA = 72;

  private final Database database;
  private final String slot;
  private final long world;
  private final @Nullable Lease lease;
  private final boolean ownsLease;

  private PostgresStorage(
      Database database, String slot, long world, @Nullable Lease lease, boolean ownsLease) {
    this.database = database;
    this.slot = slot;
    this.world = world;
    this.lease = lease;
    this.ownsLease = ownsLease;
  }

  static PostgresStorage forReading(Database database, String slot, long world) {
    return new PostgresStorage(database, slot, world, null, false);
  }

  /** Closing it gives the lease up, if it owns that. */
  static PostgresStorage forWriting(
      Database database, String slot, Lease lease, boolean ownsLease) {
    return new PostgresStorage(database, slot, lease.world(), lease, ownsLease);
  }

  @Override
  public StorageReader read() {
    return database.begin(BEGIN_READ + enter(), null, this::error);
  }

  Inspection inspect() {
    Session session = database.borrow(this::error);
    Inspection inspection = new PostgresInspection(database, session);
    try {
      session.execute(BEGIN_READ + enter());
      return inspection;
    } catch (RuntimeException e) {
      inspection.close();
      throw e;
    }
  }

  /** A writer's reads check the fence too: another writer's rows would use block ids of its own. */
  private String enter() {
    return "SELECT worldstore.enter("
        + world
        + ", "
        + (lease == null ? "NULL" : lease.fence())
        + ")";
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
    return requireNonNull(lease).write();
  }

  @Override
  public void reset() {
    // Each transaction borrows a connection afresh, and the pool drops one that has failed.
  }

  @Override
  public void query(String sql, Duration timeLimit, World.Rows rows) {
    PostgresQuery.run(database, enter(), this::error, sql, timeLimit, rows);
  }

  /** The server's own vacuum reuses what the world frees. */
  @Override
  public Space space() {
    return new Space() {
      @Override
      public long compactBytes() {
        return bytes();
      }

      @Override
      public List<Job> jobs() {
        return List.of();
      }
    };
  }

  @Override
  public void warm() {
    SqlTransaction.warm();
  }

  @Override
  public int formatVersion() {
    return PostgresSchema.VERSION;
  }

  /** Adds up the world's rows, so it takes time in proportion to them. */
  @Override
  public long bytes() {
    String sum =
        PostgresSchema.TABLES.stream()
            .map(
                table ->
                    "(SELECT coalesce(sum(%s), 0) FROM worldstore.%s t WHERE world = %s)"
                        .formatted(rowBytes(table), table, world))
            .collect(Collectors.joining(" + ", "SELECT ", ""));
    return database.call(db -> db.number(sum));
  }

  /** The size of a whole row fetches its large values, and that of one column does not. */
  private static String rowBytes(String table) {
    boolean large =
        table.equals("chunk_rows")
            || Stream.of(Log.values()).map(Log::table).anyMatch(table::equals);
    return large ? "pg_column_size(data) + " + BYTES_BESIDE_DATA : "pg_column_size(t.*)";
  }

  @Override
  public void close() {
    if (lease != null && ownsLease) {
      lease.close();
    }
  }
}
