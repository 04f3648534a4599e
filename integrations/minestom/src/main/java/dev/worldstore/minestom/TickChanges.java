package dev.worldstore.minestom;

import dev.worldstore.Change;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.minestom.server.MinecraftServer;

/** One tick's writes: a change for each actor, committed together. */
final class TickChanges {
  /** The order of the changes. The server's is first, as players' deeds build on what it holds. */
  static final Comparator<String> ORDER =
      Comparator.comparing((String actor) -> !actor.equals(Actor.SERVER.name()))
          .thenComparing(Comparator.naturalOrder());

  private final World world;
  private final Map<String, Change> byActor = new TreeMap<>(ORDER);
  private final List<Runnable> afterCommit = new ArrayList<>();
  private final List<RuntimeException> refused = new ArrayList<>();

  TickChanges(World world) {
    this.world = world;
  }

  Change by(String actor) {
    return byActor.computeIfAbsent(actor, world::change);
  }

  Change byServer() {
    return by(Actor.SERVER.name());
  }

  boolean isEmpty() {
    return byActor.isEmpty();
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
