package dev.worldstore.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Replication;
import dev.worldstore.World;
import dev.worldstore.internal.world.Inside;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Carries frames from a source to a replica in one process. */
public final class Feeds {
  private Feeds() {}

  /** Returns the frames that a feed has now. */
  public static List<byte[]> drain(Replication.Feed feed) {
    List<byte[]> frames = new ArrayList<>();
    for (var frame = feed.poll(Duration.ZERO);
        frame.isPresent();
        frame = feed.poll(Duration.ZERO)) {
      assertThat(frame.get()).hasSizeLessThanOrEqualTo(Replication.MAX_FRAME_BYTES);
      frames.add(frame.get());
    }
    return frames;
  }

  /** Says hello, applies all that the source has for it, and returns what the frames did. */
  public static List<Replication.Result> join(
      World source, World replica, Replication.Request request) {
    source.flush();
    Replication.Replica side = replica.replication().replica();
    List<Replication.Result> results = new ArrayList<>();
    try (Replication.Feed feed = source.replication().subscribe(side.hello(request))) {
      for (var frame = feed.poll(Duration.ZERO);
          frame.isPresent();
          frame = feed.poll(Duration.ZERO)) {
        results.add(side.apply(frame.get()));
      }
    }
    return results;
  }

  /** Trims all that a replica could catch up from, whatever backups would want. */
  public static void dropJournal(World world) {
    world.flush();
    Inside.of(world).trimmer(Long.MAX_VALUE).trimNow(true);
    assertThat(Inside.of(world).reader().head().redoFloor()).isEqualTo(world.revision());
  }
}
