package dev.worldstore.lab;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A revision and its time; null for one that lies before the first change that is kept. */
record Moment(long revision, @Nullable Instant time) {
  static Moment of(World world, Request request) {
    return at(world, world.history().revisionAt(request.time("time")));
  }

  static Moment at(World world, long revision) {
    try {
      return new Moment(revision, world.history().timeOf(revision));
    } catch (WorldStoreException.NotFound notKept) {
      return new Moment(revision, null);
    }
  }
}
