package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Table;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** The time of a tick on an idle disk, on a stalled one and during a backup, and a full queue. */
public final class TicksMeasure implements Measure {
  @Override
  public String name() {
    return "ticks";
  }

  @Override
  public void run(Run run) throws Exception {
    Bystander bystander = Bystander.start();
    Figures ticks;
    try (bystander) {
      ticks = run.fork(TicksTrial.class, run.size(5, 1), run.size(2000, 300));
    }
    List<String> columns = new ArrayList<>(TicksTrial.PERCENTILES);
    columns.add("another process stood still at p100");
    Table table = run.table(Table.of("Milliseconds a tick", columns));
    for (TicksTrial.Disk disk : TicksTrial.Disk.values()) {
      List<Double> cells = new ArrayList<>();
      TicksTrial.PERCENTILES.forEach(name -> cells.add(ticks.get(disk + " " + name)));
      cells.add(
          bystander.longestStop(ticks.get(disk + " p100"), ticks.get(disk + " slowest ended")));
      table.add(disk.label(), cells);
      if (disk != TicksTrial.Disk.IDLE) {
        double busy = ticks.get(disk + " p99");
        double idle = ticks.get("IDLE p99");
        run.row(
            "A tick's p99 " + disk.label() + ", against an idle disk",
            Target.atMost(2, "×"),
            busy / idle,
            format(busy) + " and " + format(idle) + " ms");
      }
    }
    Figures full = run.fork(FullQueue.class, run.size(10_000, 500));
    run.row(
        "Heap's growth while a stall keeps the queue full",
        Target.atMost(1, " MB"),
        Math.max(0, full.get("later MB") - full.get("full MB")),
        format(full.get("accepted"))
            + " ticks filled it, with "
            + format(full.get("full MB") - full.get("empty MB"))
            + " MB; `tryCommit` refused the next "
            + format(full.get("refused")));
  }

  /** Stalls the writer until the queue is full, then offers so many more ticks. */
  public static final class FullQueue implements Trial {
    @Override
    public void run(Fork fork) throws Exception {
      try (Game game = new Game(fork.folder(), Clock.systemUTC(), 64)) {
        game.tick();
        game.check();
        fork.report("empty MB", Meter.liveHeapMegabytes());
        Stall stall = new Stall(game.world());
        int accepted = 0;
        for (int refused = 0; refused < fork.number(0); ) {
          game.simulate();
          if (game.build().tryCommit().isPresent()) {
            game.committed();
            accepted++;
          } else if (refused++ == 0) {
            fork.report("full MB", Meter.liveHeapMegabytes());
          }
        }
        fork.report("later MB", Meter.liveHeapMegabytes());
        fork.report("accepted", accepted);
        fork.report("refused", fork.number(0));
        stall.end();
        game.check();
      }
    }
  }
}
