package dev.worldstore.internal.world;

import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Threads;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves the open worlds when the JVM ends in an orderly way. It is registered only while there are
 * any, so that it keeps no class loader alive.
 */
final class ShutdownHook {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final Set<WorldOwner> WORLDS = new HashSet<>();
  private static @Nullable Thread hook;

  private ShutdownHook() {}

  static synchronized void add(WorldOwner world) {
    WORLDS.add(world);
    if (hook == null) {
      Thread thread = Threads.daemon("worldstore-shutdown", ShutdownHook::saveAll);
      hook = thread;
      unlessShuttingDown(() -> Runtime.getRuntime().addShutdownHook(thread));
    }
  }

  static synchronized void remove(WorldOwner world) {
    Thread thread = hook;
    if (WORLDS.remove(world) && WORLDS.isEmpty() && thread != null) {
      hook = null;
      unlessShuttingDown(() -> Runtime.getRuntime().removeShutdownHook(thread));
    }
  }

  private static void unlessShuttingDown(Runnable action) {
    try {
      action.run();
    } catch (IllegalStateException shuttingDown) {
      // The hooks are already running, and can no longer be changed.
    }
  }

  /** The worlds are saved side by side, so that one which is stuck uses up no other's time. */
  private static void saveAll() {
    Map<CompletableFuture<Void>, Deadline> saves = new HashMap<>();
    synchronized (ShutdownHook.class) {
      for (WorldOwner world : WORLDS) {
        Deadline deadline = Deadline.after(world.settings.saveTimeout());
        saves.put(
            CompletableFuture.runAsync(() -> save(world, deadline), Threads.CALLBACKS), deadline);
      }
    }
    saves.forEach((save, deadline) -> deadline.await(save));
  }

  private static void save(WorldOwner world, Deadline deadline) {
    try {
      world.saveAtShutdown(deadline);
    } catch (Throwable e) {
      LOG.error("World {} could not be saved at shutdown", world.access.slot(), e);
    }
  }
}
