package dev.worldstore.internal.world;

import dev.worldstore.World;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** The worlds that are open for writing, for whoever monitors all of them. */
public final class OpenWorlds {
  private static final Map<WorldOwner, World> WORLDS = new HashMap<>();

  /** For each watcher, what it wants run when each world closes. */
  private static final Map<Function<World, Runnable>, Map<WorldOwner, Runnable>> WATCHERS =
      new HashMap<>();

  private OpenWorlds() {}

  /**
   * Shows a watcher each world that is open, now or later. The action that it returns is run when
   * that world closes, or when the watch is ended by running the result of this method.
   */
  public static synchronized Runnable watch(Function<World, Runnable> watcher) {
    Map<WorldOwner, Runnable> endings = new HashMap<>();
    WATCHERS.put(watcher, endings);
    WORLDS.forEach((owner, world) -> safely(() -> endings.put(owner, watcher.apply(world))));
    return () -> unwatch(watcher);
  }

  private static synchronized void unwatch(Function<World, Runnable> watcher) {
    Map<WorldOwner, Runnable> endings = WATCHERS.remove(watcher);
    if (endings != null) {
      endings.values().forEach(OpenWorlds::safely);
    }
  }

  static synchronized void add(WorldOwner owner, World world) {
    WORLDS.put(owner, world);
    WATCHERS.forEach((watcher, endings) -> safely(() -> endings.put(owner, watcher.apply(world))));
  }

  static synchronized void remove(WorldOwner owner) {
    WORLDS.remove(owner);
    for (Map<WorldOwner, Runnable> endings : WATCHERS.values()) {
      Runnable ending = endings.remove(owner);
      if (ending != null) {
        safely(ending);
      }
    }
  }

  /** Monitoring must never keep a world from opening or closing. */
  private static void safely(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | LinkageError e) {
      LoggerFactory.getLogger("dev.worldstore").warn("Monitoring a world failed", e);
    }
  }
}
