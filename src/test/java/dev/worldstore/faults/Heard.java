package dev.worldstore.faults;

import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** The warnings that a game has been given. */
public final class Heard implements WorldListener {
  private final List<Warning> warnings = new CopyOnWriteArrayList<>();

  public WorldOptions options() {
    return options(WorldOptions.defaults());
  }

  public WorldOptions options(WorldOptions others) {
    return others.withListener(Runnable::run, this);
  }

  /** Waits until every warning given so far has arrived. */
  public void catchUp(World world) {
    CompletableFuture<Void> arrived = new CompletableFuture<>();
    Inside.of(world).notifier().publish(listener -> arrived.complete(null));
    arrived.join();
  }

  @Override
  public void onWarning(Warning warning) {
    warnings.add(warning);
  }

  public List<Warning.Kind> kinds() {
    return warnings.stream().map(Warning::kind).toList();
  }

  /** Waits for a warning of a kind, and returns the message of the first. */
  public String await(Warning.Kind kind) {
    Worlds.eventually(() -> kinds().contains(kind));
    return warnings.get(kinds().indexOf(kind)).message();
  }
}
