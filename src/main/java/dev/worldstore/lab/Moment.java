package dev.worldstore.lab;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A revision and its time; null where history has been trimmed, or is damaged. */
record Moment(long revision, @Nullable Instant time) {
  static Moment of(World world, Request request, Consumer<String> onDamage) {
    return at(world, world.history().revisionAt(request.time("time")), onDamage);
  }

  static Moment at(World world, long revision, Consumer<String> onDamage) {
    try {
      return new Moment(revision, world.history().timeOf(revision));
    } catch (WorldStoreException.NotFound notKept) {
      return new Moment(revision, null);
    } catch (WorldStoreException.Damaged e) {
      onDamage.accept(String.valueOf(e.getMessage()));
      return new Moment(revision, null);
    }
  }
}
