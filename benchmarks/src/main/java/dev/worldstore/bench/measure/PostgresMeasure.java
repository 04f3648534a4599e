package dev.worldstore.bench.measure;

import dev.worldstore.Saves;
import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.PostgresPeer;
import dev.worldstore.bench.store.Store;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Expected;
import dev.worldstore.bench.workload.Workload;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Worlds in PostgreSQL, in a database of its own on the loopback server at {@code PGPORT}. */
public final class PostgresMeasure implements Measure {
  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public void run(Run run) throws Exception {
    if (!hasServer(run, "PostgreSQL")) {
      return;
    }
    inNewDatabase(
        url -> {
          compare(run, url);
          roundTrips(run, url);
        });
  }

  /** Returns whether there is a server, or else notes that a measure is skipped. */
  static boolean hasServer(Run run, String measure) {
    if (System.getenv("PGPORT") == null) {
      run.skipped(measure, "no server; start this with `pg_virtualenv -o fsync=on`");
    }
    return System.getenv("PGPORT") != null;
  }

  /** Something to do with a database's URL. */
  interface Work {
    void run(String url) throws Exception;
  }

  static void inNewDatabase(Work work) throws Exception {
    String database = "worldstore_bench_" + ProcessHandle.current().pid();
    try (Connection admin = PostgresPeer.connect(url("postgres"));
        Statement sql = admin.createStatement()) {
      requireSyncs(sql);
      sql.execute("CREATE DATABASE " + database);
      try {
        work.run(url(database));
      } finally {
        sql.execute("DROP DATABASE " + database + " WITH (FORCE)");
      }
    }
  }

  private static String url(String database) {
    return "jdbc:postgresql://127.0.0.1:"
        + System.getenv("PGPORT")
        + "/"
        + database
        + "?user="
        + System.getenv().getOrDefault("PGUSER", "postgres");
  }

  private static void requireSyncs(Statement sql) throws SQLException {
    try (ResultSet setting = sql.executeQuery("SHOW fsync")) {
      setting.next();
      Fork.check("The server's fsync", "on", setting.getString(1));
    }
  }

  private static void compare(Run run, String url) throws Exception {
    int edits = run.size(2_000_000, 50_000);
    double ours = run.fork(Edits.class, url, "worldstore", edits).get("edits/s");
    double rows = run.fork(Edits.class, url, "rows", edits).get("edits/s");
    run.row(
        "PostgreSQL: edits/s against a row per block, *players*",
        Target.atLeast(5, "×"),
        ours / rows,
        Figures.format(ours) + " against " + Figures.format(rows));
  }

  private static void roundTrips(Run run, String url) throws Exception {
    Figures trips = run.fork(RoundTripsTrial.class, url);
    run.row(
        "PostgreSQL: round trips for 10,000 record writes",
        Target.atMost(300, ""),
        trips.get("writes"),
        "ten changes, then a flush");
    run.row(
        "PostgreSQL: round trips for a count beside 1,000 unsaved records",
        trips.get("count"),
        "",
        "");
  }

  /** Plays <i>players</i> into an empty store four times; the first warms up. */
  public static final class Edits implements Trial {
    @Override
    public void run(Fork fork) throws Exception {
      Workload players = Workload.of("players");
      Expected expected = Expected.of(players, fork.number(2), 32);
      for (int round = 0; round < 4; round++) {
        try (Store store =
            fork.text(1).equals("rows")
                ? PostgresPeer.create(fork.text(0))
                : open(fork.text(0), "round" + round)) {
          long start = System.nanoTime();
          long played = players.play(fork.number(2), store);
          store.flush();
          fork.report(round == 0 ? "cold edits/s" : "edits/s", played / Fork.secondsSince(start));
          expected.check(store);
        }
      }
    }
  }

  static WorldEdits open(String url, String slot) {
    return new WorldEdits(Saves.inDatabase(url).create(slot, WorldEdits.SPEC, WorldEdits.OPTIONS));
  }
}
