package dev.worldstore.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.jdbc.SqlTable;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.transfer.ContentTotals;
import dev.worldstore.internal.transfer.Contents;
import dev.worldstore.internal.world.Inside;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Small things that most tests need. */
public final class Worlds {
  public static final WorldSpec SPEC = WorldSpec.of(Seed.parse("hello"), "hills", 1);

  private static final Map<Path, String> DATABASES = new ConcurrentHashMap<>();

  private Worlds() {}

  /**
   * Returns the saves that stand for a temp folder: the folder itself, or a database of its own
   * when the tests tagged {@code contract} are run on PostgreSQL.
   */
  public static Saves saves(Path folder) {
    return Postgres.isAvailable()
        ? Saves.inDatabase(
            DATABASES.computeIfAbsent(folder, unused -> Postgres.shared().newDatabase()))
        : Saves.in(folder);
  }

  /** Skips a contract test that is about files, when the suite is run on PostgreSQL. */
  public static void assumeFiles() {
    assumeFalse(Postgres.isAvailable(), "it is about files");
  }

  /** Opens or creates the slot {@code w}. */
  public static World open(Path saves) {
    return open(saves, WorldOptions.defaults());
  }

  public static World open(Path saves, WorldOptions options) {
    return saves(saves).openOrCreate("w", SPEC, options);
  }

  /** Returns options that add each warning to a thread-safe list. */
  public static WorldOptions warningsTo(List<Warning> warnings) {
    return WorldOptions.defaults()
        .withListener(
            Runnable::run,
            new WorldListener() {
              @Override
              public void onWarning(Warning warning) {
                warnings.add(warning);
              }
            });
  }

  public static Path database(Path saves) {
    assumeFiles();
    return saves.resolve("w/world.db");
  }

  /** Keeps committed changes unsaved until the returned action is run. */
  public static Runnable stall(World world) {
    CompletableFuture<Void> stalled = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    var unused =
        Inside.of(world).writer().submit(() -> stalled.complete(null) && released.join() == null);
    stalled.join();
    return () -> released.complete(null);
  }

  /** Returns a query's rows, each with its values joined by {@code |}. */
  public static List<String> rows(World world, String sql) {
    List<String> rows = new ArrayList<>();
    world.query(
        withTables(world, sql),
        Duration.ofMinutes(1),
        row -> rows.add(row.stream().map(Worlds::text).collect(Collectors.joining("|"))));
    return rows;
  }

  /** On PostgreSQL a query sees only the views, but some tests look at a world's tables. */
  private static String withTables(World world, String sql) {
    if (!Postgres.isAvailable() || Inside.of(world).storage() instanceof SqliteStorage) {
      return sql;
    }
    String tables =
        Stream.of(SqlTable.values())
            .map(SqlTable::sqlName)
            .filter(table -> sql.contains("FROM " + table))
            .map(
                "%1$s AS (SELECT * FROM worldstore.%1$s WHERE world = worldstore.current_world())"
                    ::formatted)
            .collect(Collectors.joining(", "));
    return tables.isEmpty() || !sql.startsWith("SELECT") ? sql : "WITH " + tables + " " + sql;
  }

  private static String text(Object value) {
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
  }

  /** Connects to a world's file as another program would. */
  public static Connection connect(Path database) throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + database.toUri());
  }

  /** Runs SQL on a world's file, as an admin might. */
  public static void byHand(Path database, String sql) throws SQLException {
    try (Connection connection = connect(database);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
  }

  /** Waits for something that another thread is sure to bring about. */
  public static void eventually(BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
      LockSupport.parkNanos(2_000_000);
    }
  }

  /** Checks that the hash and counts that were kept up agree with those worked out from scratch. */
  public static void assertConsistent(World world) {
    world.flush();
    try (StorageReader db = Inside.of(world).reader().begin()) {
      ContentTotals totals = new ContentTotals();
      Head head = Contents.read(db, totals);
      assertThat(totals.counts()).isEqualTo(head.counts());
      assertThat(totals.contentHash()).isEqualTo(head.mark().contentHash());
    }
  }
}
