package dev.worldstore.minestom;

import dev.worldstore.Change;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.minestom.server.MinecraftServer;

/** One tick's writes: a change for each actor, committed together. */
final class TickChanges {
  private final World world;
  private final Map<String, Change> byActor = new LinkedHashMap<>();
  private final List<Runnable> afterCommit = new ArrayList<>();
  private final List<RuntimeException> refused = new ArrayList<>();

  TickChanges(World world) {
    this.world = world;
  }

  Change by(String actor) {
    return byActor.computeIfAbsent(actor, world::change);
  }

  /** Makes a write. One value that the world refuses must not keep the others from being saved. */
  void attempt(Runnable write) {
    try {
      write.run();
    } catch (WorldStoreException.Invalid
        | WorldStoreException.LimitExceeded
        | UncheckedIOException
        | IllegalArgumentException e) {
      refused.add(e);
    }
  }

  /** Returns how much of one change's cap they have used in all. */
  double fullness() {
    double sum = 0;
    for (Change change : byActor.values()) {
      sum += change.fullness();
    }
    return sum;
  }

  void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  /** Returns false if the queue is full. */
  boolean tryCommit() {
    if (!byActor.isEmpty() && world.tryCommitTogether(List.copyOf(byActor.values())).isEmpty()) {
      return false;
    }
    afterCommit.forEach(Runnable::run);
    return true;
  }

  void reportRefused() {
    refused.forEach(MinecraftServer.getExceptionManager()::handleException);
  }
}
