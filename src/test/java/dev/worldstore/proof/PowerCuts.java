package dev.worldstore.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.proof.Trace.Event;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Records one game's writes and syncs, then builds and checks what power cuts would leave. */
final class PowerCuts {
  private static final String NOTES = "/notes";

  private final Path scratch;
  private final List<Event> events;

  PowerCuts(Path scratch, long seed, int rounds, List<Act> acts) throws IOException {
    this.scratch = scratch;
    Path live = Files.createDirectories(scratch.resolve("live")).toRealPath();
    Path trace = scratch.resolve("trace");
    Object[] args = Stream.concat(Stream.of(live, true, seed, rounds), acts.stream()).toArray();
    ProcessBuilder command = Shim.watching(live, ChildJvm.command(List.of(), Game.class, args));
    command.environment().put("FAULTS_TRACE", trace.toString());
    try (Child game = Child.start(command)) {
      game.finish().successfulOutput();
    }
    events = Trace.read(trace);
    requireWholeTrace(live);
  }

  /** Shows that nothing reached the files past the shim, except SQLite's shared memory. */
  private void requireWholeTrace(Path live) throws IOException {
    SimulatedDisk disk = new SimulatedDisk();
    events.forEach(disk::apply);
    Path replayed = scratch.resolve("replayed");
    disk.copyAll(replayed);
    assertThat(Trees.list(replayed)).isEqualTo(Trees.list(live));
    for (Path path : Trees.list(live)) {
      if (Files.isRegularFile(live.resolve(path)) && !path.toString().endsWith("-shm")) {
        assertThat(replayed.resolve(path)).hasSameBinaryContentAs(live.resolve(path));
      }
    }
  }

  /** Cuts the power so many times, on a disk that ignores the syncs of the paths given. */
  Score run(int cuts, long seed, Predicate<String> ignoredSyncs) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    return run(chooseMoments(cuts, random), random, ignoredSyncs);
  }

  /** Cuts the power so many times right after each rename to a path. */
  Score runAfterRenamesTo(String path, int cuts, long seed) throws IOException {
    int[] cutsAfter =
        events.stream()
            .mapToInt(
                event -> event.kind() == Trace.Kind.RENAME && event.text().equals(path) ? cuts : 0)
            .toArray();
    return run(cutsAfter, new SplittableRandom(seed), unused -> false);
  }

  private Score run(int[] cutsAfter, SplittableRandom random, Predicate<String> ignoredSyncs)
      throws IOException {
    SimulatedDisk disk = new SimulatedDisk();
    Promises promises = new Promises();
    Score score = new Score();
    Path image = scratch.resolve("image");
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      if (isNote(event)) {
        promises.note(event.text());
      } else if (event.kind() != Trace.Kind.SYNC || !ignoredSyncs.test(event.path())) {
        disk.apply(event);
      }
      for (int left = cutsAfter[i]; left > 0; left--) {
        Trees.delete(image);
        disk.cutPower(image, random.split());
        score.trial(
            promises.moment(),
            "after event " + i + ", " + event,
            () -> Checker.check(image.resolve("saves"), promises, true));
      }
    }
    return score;
  }

  /**
   * Gives each act an equal share. Half the cuts follow any call; the rest follow a sync, a change
   * of a name or a promise, which the many writes would crowd out.
   */
  private int[] chooseMoments(int cuts, SplittableRandom random) {
    Map<String, List<Integer>> pools = new TreeMap<>();
    Promises promises = new Promises();
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      if (isNote(event)) {
        promises.note(event.text());
      }
      pools.computeIfAbsent("any " + promises.moment(), unused -> new ArrayList<>()).add(i);
      if (isNote(event) || event.kind() != Trace.Kind.WRITE) {
        pools.computeIfAbsent("rare " + promises.moment(), unused -> new ArrayList<>()).add(i);
      }
    }
    List<List<Integer>> all = List.copyOf(pools.values());
    int[] cutsAfter = new int[events.size()];
    for (int cut = 0; cut < cuts; cut++) {
      List<Integer> pool = all.get(cut % all.size());
      cutsAfter[pool.get(random.nextInt(pool.size()))]++;
    }
    return cutsAfter;
  }

  private static boolean isNote(Event event) {
    return event.kind() == Trace.Kind.WRITE && event.path().equals(NOTES);
  }
}
