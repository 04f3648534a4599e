package dev.worldstore.internal.world;

import dev.worldstore.World;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.ChunkReads;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.StateCache;
import dev.worldstore.internal.engine.StateReplacer;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.history.Trimmer;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.util.Deadline;

/** Reaches the services of an open world, for tests that the public API cannot serve. */
public record Inside(WorldOwner owner) {
  public static Inside of(World world) {
    return new Inside(((OpenWorld) world).owner);
  }

  public WorldReader reader() {
    return owner.reader;
  }

  /** Does for this world what the shutdown hook does. */
  public void endJvm() {
    owner.saveAtShutdown(Deadline.NEVER);
  }

  public ChunkReads chunks() {
    return owner.chunks;
  }

  public StateCache cache() {
    return owner.cache;
  }

  public Writer writer() {
    return owner.writer;
  }

  public Trimmer trimmer() {
    return owner.trimmer;
  }

  public Upkeep care() {
    return (Upkeep) owner.care;
  }

  /** Returns a trimmer that keeps the journal after this revision, whatever the backups need. */
  public Trimmer trimmer(long redoNeededAfter) {
    return new Trimmer(
        owner.access.slot(),
        owner.reader,
        owner.writer,
        owner.settings,
        owner.settings.clock(),
        () -> redoNeededAfter,
        () -> {});
  }

  public WriteQueue queue() {
    return owner.queue;
  }

  public BlockTable blocks() {
    return owner.blocks;
  }

  public Notifier notifier() {
    return owner.notifier;
  }

  public Storage storage() {
    return owner.storage;
  }

  public StateReplacer replacer() {
    return owner.replacer;
  }
}
