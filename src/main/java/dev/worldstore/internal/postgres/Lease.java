package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The right to write to one world, for as long as it is renewed. Time only decides when another
 * server may take over. Safety rests on the fence alone: taking over raises it, and each
 * transaction checks it as its last step, on the server.
 */
final class Lease implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final String HOLDER =
      "? || ' at ' || coalesce(host(inet_client_addr()), 'localhost')";
  private static final String UNTIL = "clock_timestamp() + ? * interval '1 millisecond'";
  private static final String RETURNING = " RETURNING world, fence, worldstore.commit_in_sync()";
  private static final String ADD =
      "INSERT INTO worldstore.worlds (fence, holder, lease_until) VALUES (1, %s, %s)"
              .formatted(HOLDER, UNTIL)
          + RETURNING;
  private static final String TAKE =
      "UPDATE worldstore.worlds SET fence = fence + 1, holder = %s, lease_until = %s"
              .formatted(HOLDER, UNTIL)
          + " WHERE slot = ? AND lease_until <= clock_timestamp()"
          + RETURNING;
  private static final String ASSIGN =
      "UPDATE worldstore.worlds SET slot = ? WHERE world = ? AND fence = ?" + RETURNING;

  /** One statement moves a slot from one world to another, if both leases still hold. */
  private static final String REASSIGN =
      "WITH heir AS (SELECT world AS id FROM worldstore.worlds WHERE world = ? AND fence = ? FOR UPDATE),"
          + " freed AS (UPDATE worldstore.worlds SET slot = NULL"
          + " WHERE world = ? AND fence = ? AND EXISTS (SELECT FROM heir) RETURNING 1)"
          + " UPDATE worldstore.worlds SET slot = ?"
          + " WHERE world = (SELECT id FROM heir) AND EXISTS (SELECT FROM freed)"
          + RETURNING;

  private static final String BEGIN =
      "SET TRANSACTION ISOLATION LEVEL READ COMMITTED READ WRITE; "
          + PostgresSchema.ENTER
          + "; SELECT set_config('idle_in_transaction_session_timeout', ?, true),"
          + " pg_advisory_xact_lock(?, ?)";

  /** "WSTD": the first half of the advisory lock that marks a world's write transaction. */
  private static final int LOCK_SPACE = 0x57535444;

  private final Database database;
  private final String slot;
  private final long world;
  private final long fence;
  private final long millis;
  private final CompletableFuture<WorldStoreException> lost = new CompletableFuture<>();
  private volatile boolean closed;

  private Lease(Database database, String slot, ResultSet row, Duration length)
      throws SQLException {
    this.database = database;
    this.slot = slot;
    world = row.getLong(1);
    fence = row.getLong(2);
    millis = length.toMillis();
  }

  /** Adds a world with no slot yet, and returns its lease. */
  static Lease ofNewWorld(Database database, String slot, Duration length) {
    Session.RowReader<Lease> reader = row -> new Lease(database, slot, row, length);
    return database.call(db -> db.list(ADD, reader, holder(), length.toMillis()).get(0)).kept();
  }

  /** Takes the lease of the world that has a slot, or throws why it cannot be had. */
  static Lease take(Database database, String slot, Duration length) {
    Lease lease =
        database.call(
            db -> {
              Lease taken =
                  db.first(
                      TAKE,
                      row -> new Lease(database, slot, row, length),
                      holder(),
                      length.toMillis(),
                      slot);
              if (taken == null) {
                throw refusal(db, database, slot);
              }
              taken.endStaleTransaction(db);
              return taken;
            });
    return lease.kept();
  }

  private Lease kept() {
    database.retain();
    LeaseKeeper.add(database, this);
    return this;
  }

  private static WorldStoreException refusal(Session db, Database database, String slot) {
    String by =
        db.first(
            "SELECT holder, ceil(extract(epoch FROM greatest(lease_until, now()) - now()))"
                + " FROM worldstore.worlds WHERE slot = ?",
            row -> row.getString(1) + ", whose lease ends in " + row.getLong(2) + " s",
            slot);
    return by == null
        ? database.noWorld(slot)
        : new WorldStoreException.InUse(
            "World '" + slot + "' is in use by " + by + " unless it is renewed");
  }

  private static String holder() {
    return "process " + ProcessHandle.current().pid();
  }

  /**
   * A writer that was paused in mid-transaction can commit nothing now, but still holds row locks.
   */
  private void endStaleTransaction(Session db) {
    try {
      db.list(
          "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND granted"
              + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
              + " AND classid::bigint = ? AND objid::bigint = ? AND objsubid = 2",
          row -> true,
          LOCK_SPACE,
          lockKey());
    } catch (WorldStoreException e) {
      LOG.info(
          "World {}: its last writer's transaction is left to time out: {}", slot, e.getMessage());
    }
  }

  private int lockKey() {
    return (int) (world & Integer.MAX_VALUE);
  }

  long world() {
    return world;
  }

  long fence() {
    return fence;
  }

  long millis() {
    return millis;
  }

  /** Returns a future that completes, with the reason, if another writer takes the world. */
  CompletableFuture<WorldStoreException> lost() {
    return lost;
  }

  /** Begins a transaction that commits only if this is still the world's lease. */
  PostgresSession begin() {
    PostgresSession session = database.forWriting(this::error);
    session.beforeCommit("SELECT worldstore.renew(%s, %s, %s)".formatted(world, fence, millis));
    String idleMillis = Long.toString(Math.max(60_000, millis));
    return session.begin(
        db -> {
          db.defer(BEGIN, 0, world, fence, idleMillis, LOCK_SPACE, lockKey());
          db.keepPlans();
        });
  }

  /** Gives the world a slot, or takes its slot away, if this is still its lease. */
  void assign(@Nullable String newSlot) {
    changeSlots(ASSIGN, newSlot, world, fence);
  }

  /** Gives the world the slot of another, which is left with none. */
  void takeSlotOf(Lease old) {
    changeSlots(REASSIGN, world, fence, old.world, old.fence, old.slot);
  }

  private void changeSlots(String sql, @Nullable Object... values) {
    if (database.call(db -> db.list(sql, row -> true, values)).isEmpty()) {
      throw lose();
    }
    // This commit fails unless a synchronous standby has it, and so the one before it.
    try (PostgresSession confirmation = begin()) {
      confirmation.commit();
    }
  }

  WorldStoreException error(SQLException e) {
    boolean fenced = Database.FENCED.equals(e.getSQLState());
    if (fenced && closed) {
      // Closing moves the fence too, so a read that it overtook has met no other writer.
      throw new IllegalStateException("World '" + slot + "' is closed");
    }
    return fenced ? lose() : database.error(e);
  }

  /** Notes that another writer has taken the world, and returns the reason. */
  WorldStoreException lose() {
    WorldStoreException reason =
        new WorldStoreException.InUse(
            "World '" + slot + "' was taken over by another writer after this one's lease ran out");
    lost.complete(reason);
    return reason;
  }

  /** Lets another writer have the world at once. The fence moves, so nothing late renews this. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    lost.cancel(false);
    LeaseKeeper.remove(database, this);
    try {
      database.call(
          db ->
              db.update(
                  "UPDATE worldstore.worlds SET fence = fence + 1, lease_until = '-infinity' WHERE world = ? AND fence = ?",
                  world,
                  fence));
    } catch (WorldStoreException e) {
      LOG.warn("World {}: its lease is left to run out: {}", slot, e.getMessage());
    } finally {
      database.release();
    }
  }
}
