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
import dev.worldstore.bench.workload.Walkers;
import dev.worldstore.bench.workload.Workload;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Worlds in PostgreSQL, in a database of its own on the loopback server at {@code PGPORT}. */
public final class PostgresMeasure implements Measure {
  private static final int WORLDS_A_PROCESS = 50;
  private static final int EDITS_A_TICK = 20;
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public void run(Run run) throws Exception {
    if (System.getenv("PGPORT") == null) {
      run.skipped("PostgreSQL", "no server; start this with `pg_virtualenv -o fsync=on`");
      return;
    }
    String database = "worldstore_bench_" + ProcessHandle.current().pid();
    try (Connection admin = PostgresPeer.connect(url("postgres"));
        Statement sql = admin.createStatement()) {
      requireSyncs(sql);
      sql.execute("CREATE DATABASE " + database);
      try {
        compare(run, url(database));
        roundTrips(run, url(database));
        busyWorlds(run, url(database));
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

  private static void busyWorlds(Run run, String url) throws Exception {
    int ticks = run.size(400, 20);
    FutureTask<Figures> other =
        new FutureTask<>(() -> run.fork(Server.class, url, "a", "b", ticks));
    new Thread(other).start();
    Figures one = run.fork(Server.class, url, "b", "a", ticks);
    Figures two = other.get();
    run.row(
        "PostgreSQL: 100 busy worlds from two processes, commit to durable, p99",
        Math.max(one.get("p99 ms"), two.get("p99 ms")),
        " ms",
        "median "
            + Figures.format(Math.max(one.get("median ms"), two.get("median ms")))
            + " ms; "
            + Figures.format(one.get("edits/s") + two.get("edits/s"))
            + " edits/s in all, of 40,000 offered");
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

  private static WorldEdits open(String url, String slot) {
    return new WorldEdits(Saves.inDatabase(url).create(slot, WorldEdits.SPEC, WorldEdits.OPTIONS));
  }

  /** A game server with 50 worlds, each of which commits a change at every tick. */
  public static final class Server implements Trial {
    @Override
    public void run(Fork fork) throws Exception {
      List<WorldEdits> worlds = new ArrayList<>();
      List<Walkers> players = new ArrayList<>();
      for (int i = 0; i < WORLDS_A_PROCESS; i++) {
        worlds.add(open(fork.text(0), fork.text(1) + i));
        players.add(new Walkers());
      }
      // The two servers are busy at the same time. One that never comes ends this with the trial's
      // limit.
      while (!Saves.inDatabase(fork.text(0)).exists(fork.text(2) + (WORLDS_A_PROCESS - 1))) {
        Thread.sleep(20);
      }
      int ticks = fork.number(3);
      play(worlds, players, ticks / 2);
      long start = System.nanoTime();
      Histogram millis = play(worlds, players, ticks);
      fork.report(
          "edits/s", (double) ticks * EDITS_A_TICK * WORLDS_A_PROCESS / Fork.secondsSince(start));
      fork.report("median ms", (double) millis.getValueAtPercentile(50));
      fork.report("p99 ms", (double) millis.getValueAtPercentile(99));
      Expected expected = new Expected(4);
      new Walkers().edit((ticks / 2 + ticks) * EDITS_A_TICK, expected);
      for (WorldEdits world : worlds) {
        expected.check(world);
        world.close();
      }
    }

    /** Times each change from when its tick was due, so that falling behind is not hidden. */
    private static Histogram play(List<WorldEdits> worlds, List<Walkers> players, int ticks) {
      Histogram millis = new ConcurrentHistogram(3);
      long start = System.nanoTime();
      for (int tick = 0; tick < ticks; tick++) {
        long due = start + tick * TICK_NANOS;
        LockSupport.parkNanos(due - System.nanoTime());
        for (int i = 0; i < worlds.size(); i++) {
          WorldEdits world = worlds.get(i);
          world.begin("server");
          players.get(i).edit(EDITS_A_TICK, world);
          var unused =
              world
                  .world()
                  .whenDurable(world.change().commit())
                  .thenRun(
                      () -> millis.recordValue(Math.max(0, System.nanoTime() - due) / 1_000_000));
        }
      }
      worlds.forEach(WorldEdits::flush);
      return millis;
    }
  }
}
