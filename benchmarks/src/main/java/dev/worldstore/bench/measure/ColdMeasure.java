package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.Box;
import dev.worldstore.Player;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Table;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import java.nio.file.Path;
import java.util.List;

/**
 * A cold JVM: listing worlds, reading a player, and the first use of each kind of call on the
 * game's thread.
 */
public final class ColdMeasure implements Measure {
  private static final int WORLDS = 20;
  private static final int LOADING_MILLIS = 3000;

  @Override
  public String name() {
    return "cold";
  }

  @Override
  public void run(Run run) throws Exception {
    Path saves = run.folder().resolve("saves");
    run.fork(Prepare.class, saves);
    Figures bare = new Figures();
    Figures listing = new Figures();
    for (int i = 0; i < run.size(5, 1); i++) {
      bare.addAll(cold(run, ColdTrials.BareOpen.class, saves));
      listing.addAll(cold(run, ColdTrials.Listing.class, saves));
    }
    compare(run, "Listing " + WORLDS + " worlds, against a bare open of each", 2, listing, bare);
    firstPlayer(run, saves);
    Figures atOnce = cold(run, FirstUse.class, saves, 0);
    Figures later = cold(run, FirstUse.class, saves, run.size(LOADING_MILLIS, 500));
    Table table =
        run.table(
            Table.of(
                "Milliseconds for a JVM's first",
                List.of("right after opening", "3 s after opening")));
    for (String call : FirstUse.CALLS) {
      table.add(call, List.of(atOnce.get(call), later.get(call)));
    }
  }

  private static void firstPlayer(Run run, Path saves) throws Exception {
    Figures bare = new Figures();
    Figures named = new Figures();
    Figures unnamed = new Figures();
    for (int i = 0; i < run.size(21, 1); i++) {
      bare.addAll(cold(run, ColdTrials.BarePlayer.class, saves));
      named.addAll(cold(run, ColdTrials.FirstPlayer.class, saves, true));
      unnamed.addAll(cold(run, ColdTrials.FirstPlayer.class, saves, false));
    }
    String measure = "From open to the first player read, against bare JDBC and Jackson";
    compare(run, measure + ", with `withRecordTypes`", 1.5, named, bare);
    compare(run, measure + ", with default options", 1.5, unnamed, bare);
  }

  static Figures cold(Run run, Class<? extends Trial> trial, Object... args) throws Exception {
    return run.forkWith(List.of("-Xmx256m"), trial, args);
  }

  static void compare(Run run, String measure, double target, Figures ours, Figures theirs) {
    run.row(
        measure,
        Target.atMost(target, "×"),
        ours.get("ms") / theirs.get("ms"),
        format(ours.get("ms")) + " and " + format(theirs.get("ms")) + " ms");
  }

  /** Makes the worlds. */
  public static final class Prepare implements Trial {
    @Override
    public void run(Fork fork) {
      for (int i = 0; i < WORLDS; i++) {
        try (World world = Saves.in(fork.path(0)).create("world" + i, WorldEdits.SPEC)) {
          ColdTrials.plant(world);
          world.change("server").put(Player.TYPE, "saved", Player.NEW).commit();
        }
      }
    }
  }

  /** One of the game's own classes. */
  public record Purse(int coins) {}

  /** Opens a world, waits for so many milliseconds, as a loading screen does, and plays. */
  public static final class FirstUse implements Trial {
    static final List<String> CALLS =
        List.of(
            "edit and commit",
            "block read",
            "player read",
            "put of a player and a record",
            "read of an area");

    @Override
    public void run(Fork fork) throws InterruptedException {
      RecordType<Purse> purses = RecordType.json("purse", 1, Purse.class);
      WorldOptions options = WorldEdits.OPTIONS.withRecordTypes(Player.TYPE, purses);
      try (World world = Saves.in(fork.path(0)).open("world0", options)) {
        Thread.sleep(fork.number(1));
        Box spawn = Box.of(Player.NEW.position().block());
        List<Runnable> calls =
            List.of(
                () -> world.change("server").setBlock(1, 2, 3, 4).commit(),
                () -> Fork.check("An unedited block", World.NO_BLOCK, world.getBlock(99, 99, 99)),
                () -> Fork.check("The player", Player.NEW, world.get(Player.TYPE, "saved").get()),
                () ->
                    world
                        .change("server")
                        .put(Player.TYPE, "new", Player.NEW)
                        .put(purses, "new", new Purse(1))
                        .commit(),
                () -> Fork.check("Players", 2, world.readArea(spawn).records(Player.TYPE).size()));
        for (int i = 0; i < calls.size(); i++) {
          long start = System.nanoTime();
          calls.get(i).run();
          fork.report(CALLS.get(i), Fork.secondsSince(start) * 1e3);
        }
      }
    }
  }
}
