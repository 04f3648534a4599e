package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Table;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.store.Stores;
import dev.worldstore.bench.workload.Expected;
import dev.worldstore.bench.workload.Workload;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;

/** Every store on every workload: edits a second, bytes an edit, and the time to load a chunk. */
public final class EditsMeasure implements Measure {
  private static final String LOG = "real log";

  /** One workload's figures. */
  private record Outcome(long liveEdits, Map<Stores, Figures> byStore) {
    double get(Stores store, String figure) {
      return byStore.get(store).get(figure);
    }

    double historyPercent(String figure) {
      return 100 * (1 - get(Stores.WITHOUT_HISTORY, figure) / get(Stores.WORLDSTORE, figure));
    }

    double bytesAnEdit(Stores store) {
      return get(store, "bytes") / liveEdits;
    }
  }

  private final Map<String, Outcome> outcomes = new LinkedHashMap<>();

  @Override
  public String name() {
    return "edits";
  }

  @Override
  public void run(Run run) throws Exception {
    play(run, "players", "players", run.size(4_000_000, 100_000));
    play(run, "fill", "fill", run.size(4_000_000, 200_000));
    play(run, "scatter", "scatter", run.size(2_000_000, 30_000));
    Optional<Path> log = run.data("edits/server-log.csv");
    if (log.isPresent()) {
      play(run, LOG, log.get().toString(), run.size(2_000_000, 50_000));
    } else {
      run.skipped("Edits/s on the real log", "edits/server-log.csv is absent");
    }
    speed(run, Stores.SQLITE_INDEXED, Map.of("players", 15.0, "fill", 30.0, "scatter", 6.0));
    for (Stores peer : List.of(Stores.ROCKS_BLOCKS, Stores.MVSTORE)) {
      speed(run, peer, Map.of("players", 2.0, "fill", 8.0, "scatter", 1.0, LOG, 2.0));
    }
    speed(run, Stores.ROCKS_CHUNKS, Map.of("players", 1.0, "fill", 1.0, "scatter", 1.0, LOG, 0.6));
    size(run, Stores.SQLITE_INDEXED, "players", 1 / 8.0);
    for (String workload : List.of("players", "fill", "scatter")) {
      size(run, Stores.ROCKS_BLOCKS, workload, 1);
    }
    loading(run);
    costs(run);
    table(run, "Million edits a second", (outcome, store) -> outcome.get(store, "edits/s") / 1e6);
    table(run, "Bytes per live edit", Outcome::bytesAnEdit);
    table(run, "Microseconds to load a chunk", (outcome, store) -> outcome.get(store, "load us"));
  }

  private void play(Run run, String name, String workload, int edits) throws Exception {
    long live = Expected.of(Workload.of(workload), edits, 1).liveEdits();
    Outcome outcome = new Outcome(live, new EnumMap<>(Stores.class));
    List<Stores> stores = List.of(Stores.values());
    List<Figures> figures =
        run.forkInTurns(
            EditsTrial.class,
            stores.stream()
                .map(
                    store ->
                        List.<Object>of(
                            store,
                            workload,
                            edits,
                            run.size(warmUpMillis(store), 0),
                            run.size(5, 1)))
                .toList());
    for (int i = 0; i < figures.size(); i++) {
      outcome.byStore.put(stores.get(i), figures.get(i));
    }
    Fork.check("Live edits", live, (long) outcome.get(Stores.WORLDSTORE, "live edits"));
    outcomes.put(name, outcome);
  }

  /** The more of a store is Java, the longer the compiler takes to finish with it. */
  private static int warmUpMillis(Stores store) {
    return switch (store) {
      case SQLITE_INDEXED, SQLITE_SORTED -> 500;
      case ROCKS_BLOCKS, ROCKS_CHUNKS -> 1500;
      case WORLDSTORE, WITHOUT_HISTORY, MVSTORE -> 3000;
    };
  }

  private void speed(Run run, Stores peer, Map<String, Double> targets) {
    outcomes.forEach(
        (workload, outcome) -> {
          if (targets.containsKey(workload)) {
            double ours = outcome.get(Stores.WORLDSTORE, "edits/s");
            double theirs = outcome.get(peer, "edits/s");
            run.row(
                "Edits/s on *" + workload + "* against " + peer.label(),
                Target.atLeast(targets.get(workload), "×"),
                ours / theirs,
                format(ours / 1e6) + " and " + format(theirs / 1e6) + " million");
          }
        });
  }

  private void size(Run run, Stores peer, String workload, double target) {
    double ours = outcomes.get(workload).bytesAnEdit(Stores.WORLDSTORE);
    double theirs = outcomes.get(workload).bytesAnEdit(peer);
    double withLz4 =
        outcomes.get(workload).get(peer, "LZ4 bytes") / outcomes.get(workload).liveEdits;
    run.row(
        "Bytes per live edit on *" + workload + "* against " + peer.label(),
        Target.atMost(target, "×"),
        ours / theirs,
        format(ours)
            + " and "
            + format(theirs)
            + " bytes"
            + (withLz4 > 0 ? " with Zstd; " + format(withLz4) + " with LZ4" : ""));
  }

  private void loading(Run run) {
    double ours = outcomes.get("players").get(Stores.WORLDSTORE, "load us");
    double theirs = outcomes.get("players").get(Stores.ROCKS_BLOCKS, "load us");
    run.row(
        "Speed of loading a chunk of *players* against " + Stores.ROCKS_BLOCKS.label(),
        Target.atLeast(2, "×"),
        theirs / ours,
        format(ours) + " and " + format(theirs) + " µs");
  }

  private void costs(Run run) {
    Table table =
        run.table(Table.of("worldstore's CPU time and journal", List.copyOf(outcomes.keySet())));
    table.add("game thread, ns an edit", ours("game ns/edit"));
    table.add("writer and its helpers, ns an edit", ours("writer ns/edit"));
    table.add("whole process, ns an edit", ours("cpu ns/edit"));
    table.add("history's share of the time, %", each(outcome -> outcome.historyPercent("ns/edit")));
    table.add("journal, bytes an edit made", ours("journal bytes/edit"));
    table.add(
        "history's share of the journal, %",
        each(outcome -> outcome.historyPercent("journal bytes/edit")));
  }

  private List<Double> ours(String figure) {
    return each(outcome -> outcome.get(Stores.WORLDSTORE, figure));
  }

  private List<Double> each(Function<Outcome, Double> figure) {
    return outcomes.values().stream().map(figure).toList();
  }

  private void table(Run run, String title, ToDoubleBiFunction<Outcome, Stores> figure) {
    Table table = run.table(Table.charted(title, List.copyOf(outcomes.keySet())));
    for (Stores store : Stores.values()) {
      table.add(store.label(), each(outcome -> figure.applyAsDouble(outcome, store)));
    }
  }
}
