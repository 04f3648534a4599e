package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Renews all the leases that this process holds through one data source, in one statement. It has a
 * connection and a thread that nothing else uses, so busy worlds cannot keep it waiting.
 */
final class LeaseKeeper {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final int RENEWALS_A_LEASE = 6;
  private static final long LEAST_TIMEOUT_MILLIS = 5_000;

  /**
   * It is one message, so a process that is paused holds no row. A row that is locked is being
   * renewed by its world's own commit, or taken over.
   */
  private static final String RENEW =
      """
      BEGIN ISOLATION LEVEL READ COMMITTED;
      UPDATE worldstore.worlds w SET lease_until = clock_timestamp() + millis * interval '1 millisecond'
      FROM (SELECT world, millis FROM worldstore.worlds
        JOIN unnest(?::bigint[], ?::bigint[], ?::bigint[]) held(world, fence, millis) USING (world, fence)
        FOR UPDATE OF worlds SKIP LOCKED) due
      WHERE w.world = due.world;
      DO 'BEGIN PERFORM worldstore.commit_in_sync(); END';
      COMMIT""";

  private static final String LOST =
      """
      SELECT n FROM unnest(?::bigint[], ?::bigint[]) WITH ORDINALITY held(world, fence, n)
      WHERE NOT EXISTS (SELECT FROM worldstore.worlds w WHERE w.world = held.world AND w.fence = held.fence)""";

  /** Guards itself, and each keeper's coming and going. */
  private static final IdentityHashMap<DataSource, LeaseKeeper> KEEPERS = new IdentityHashMap<>();

  private final Database database;
  private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
  private final Task task = new Task(Threads.LEASES, this::run);
  private @Nullable PostgresSession session;

  private LeaseKeeper(Database database) {
    this.database = database;
  }

  /** Renews a lease until it is {@linkplain #remove removed}. */
  static void add(Database database, Lease lease) {
    synchronized (KEEPERS) {
      LeaseKeeper keeper =
          KEEPERS.computeIfAbsent(database.source(), unused -> new LeaseKeeper(database));
      boolean first = keeper.leases.isEmpty();
      keeper.leases.add(lease);
      // The first run takes the connection, before the worlds have become busy.
      keeper.task.runWithin(Duration.ofMillis(first ? 0 : lease.millis() / RENEWALS_A_LEASE));
    }
  }

  /** Stops renewing a lease. The last one to go gives the connection back. */
  static void remove(Database database, Lease lease) {
    LeaseKeeper keeper;
    synchronized (KEEPERS) {
      keeper = KEEPERS.get(database.source());
      if (keeper == null || !keeper.leases.remove(lease) || !keeper.leases.isEmpty()) {
        return;
      }
      KEEPERS.remove(database.source());
    }
    keeper.task.stop();
    keeper.disconnect();
  }

  private void run() {
    List<Lease> held = List.copyOf(leases);
    long shortest = held.stream().mapToLong(Lease::millis).min().orElse(0);
    task.runWithin(Duration.ofMillis(shortest / RENEWALS_A_LEASE));
    try {
      renew(held, shortest).forEach(Lease::lose);
    } catch (RuntimeException e) {
      LOG.debug("The leases in {} could not be renewed", database, e);
      disconnect();
    }
  }

  /** Returns the leases that another writer has taken. */
  private synchronized List<Lease> renew(List<Lease> held, long shortest) {
    if (task.isStopped()) {
      return List.of();
    }
    if (session == null) {
      session = database.forKeeping();
    }
    // A connection that has gone silent is replaced while the leases still last.
    session.setTimeout(Math.max(LEAST_TIMEOUT_MILLIS, shortest / 3));
    long[] worlds = held.stream().mapToLong(Lease::world).toArray();
    long[] fences = held.stream().mapToLong(Lease::fence).toArray();
    try {
      session.update(RENEW, worlds, fences, held.stream().mapToLong(Lease::millis).toArray());
    } catch (WorldStoreException e) {
      session.execute("ROLLBACK");
      throw e;
    }
    return session.list(LOST, row -> held.get(row.getInt(1) - 1), worlds, fences);
  }

  private synchronized void disconnect() {
    if (session != null) {
      session.close();
      session = null;
    }
  }
}
