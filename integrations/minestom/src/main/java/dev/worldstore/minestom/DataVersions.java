package dev.worldstore.minestom;

import dev.worldstore.Change;
import dev.worldstore.Property;
import dev.worldstore.World;
import net.minestom.server.MinecraftServer;

/** Adds Minestom's version of Minecraft to the range that an export to Anvil goes by. */
final class DataVersions {
  private static final Property<Long> OLDEST = Property.ofLong("data_version_min");
  private static final Property<Long> NEWEST = Property.ofLong("data_version_max");
  private static final long OURS = MinecraftServer.DATA_VERSION;

  private final long oldest;
  private final long newest;
  private volatile boolean saved;

  DataVersions(World world) {
    long savedOldest = world.get(OLDEST).orElse(Long.MAX_VALUE);
    long savedNewest = world.get(NEWEST).orElse(0L);
    oldest = Math.min(savedOldest, OURS);
    newest = Math.max(savedNewest, OURS);
    saved = oldest == savedOldest && newest == savedNewest;
  }

  void writeTo(Change change) {
    if (!saved) {
      change.set(OLDEST, oldest).set(NEWEST, newest);
    }
  }

  void writeTo(TickChanges changes) {
    if (!saved) {
      writeTo(changes.byServer());
      changes.afterCommit(this::committed);
    }
  }

  void markUnsaved() {
    saved = false;
  }

  void committed() {
    saved = true;
  }
}
