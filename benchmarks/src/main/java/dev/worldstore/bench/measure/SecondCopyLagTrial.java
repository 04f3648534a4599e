package dev.worldstore.bench.measure;

import dev.worldstore.World;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Walkers;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Ticks 20 times a second, and watches the names of the segments in the slot and in an archive for
 * each durable revision to arrive. It takes the seconds to play.
 */
public final class SecondCopyLagTrial implements Trial {
  static final List<String> PLACES = List.of("second copy", "archive");

  private static final Pattern SEGMENT = Pattern.compile(".*-r(\\d+)\\.seg");
  private static final double TICK_SECONDS = 0.05;
  private static final double GIVE_UP_SECONDS = 60;

  private record Durable(long revision, long nanos) {}

  private record Place(String name, Path folder, Deque<Durable> awaited) {
    Place(String name, Path slot) {
      this(name, slot.resolve("backups/segments"), new ArrayDeque<>());
    }

    void look(Fork fork) {
      long reached = 0;
      String[] files = folder.toFile().list();
      for (String file : files == null ? new String[0] : files) {
        Matcher segment = SEGMENT.matcher(file);
        reached = Math.max(reached, segment.matches() ? Long.parseLong(segment.group(1)) : 0);
      }
      while (!awaited.isEmpty() && awaited.getFirst().revision() <= reached) {
        fork.report(name, Fork.secondsSince(awaited.removeFirst().nanos()));
      }
    }
  }

  @Override
  public void run(Fork fork) throws InterruptedException {
    Path archive = fork.folder().resolve("archive");
    List<Place> places =
        List.of(
            new Place(PLACES.get(0), fork.folder().resolve(WorldEdits.SLOT)),
            new Place(PLACES.get(1), archive));
    Walkers walkers = new Walkers();
    try (WorldEdits store =
        new WorldEdits(fork.folder(), WorldEdits.OPTIONS.withArchive(archive.toUri()))) {
      World world = store.world();
      long ticks = Math.round(fork.number(0) / TICK_SECONDS);
      long start = System.nanoTime();
      long durable = 0;
      for (long tick = 0;
          tick < ticks
              || durable < world.revision()
              || places.stream().anyMatch(place -> !place.awaited().isEmpty()); ) {
        Fork.check(
            "The copies arrive", true, Fork.secondsSince(start) < fork.number(0) + GIVE_UP_SECONDS);
        if (tick < ticks && Fork.secondsSince(start) >= tick * TICK_SECONDS) {
          walkers.play(Game.TICK_EDITS, store);
          tick++;
        }
        Durable now = new Durable(world.stats().durableRevision(), System.nanoTime());
        for (Place place : places) {
          if (now.revision() > durable) {
            place.awaited().add(now);
          }
          place.look(fork);
        }
        durable = now.revision();
        Thread.sleep(5);
      }
    }
  }
}
