package dev.worldstore.internal.engine;

import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Threads;
import java.util.Map;
import java.util.function.BiFunction;

/** Replaces a world's whole state other than through the queue, as a replica's snapshot does. */
public final class StateReplacer {
  private final Writer writer;
  private final WriteQueue queue;
  private final Durability durability;
  private final StateCache cache;
  private final Names names;
  private final UsageMeter usage;

  public StateReplacer(
      Writer writer,
      WriteQueue queue,
      Durability durability,
      StateCache cache,
      Names names,
      UsageMeter usage) {
    this.writer = writer;
    this.queue = queue;
    this.durability = durability;
    this.cache = cache;
    this.names = names;
    this.usage = usage;
  }

  /**
   * Commits the work, and makes memory agree with it. The world must have no unsaved changes.
   *
   * @param meta is filled by the work with the new metadata
   * @param blockNames is filled by the work with the new block names
   */
  public void replace(
      BiFunction<StorageWriter, Head, Head> work,
      Map<String, String> meta,
      Map<Integer, String> blockNames) {
    Head head = Threads.join(writer.update(work));
    names.reload(meta, blockNames);
    usage.raiseLastId(head.usage().lastId());
    Threads.join(
        writer.submit(
            () -> {
              // At an unchanged revision, a read of the old state cannot be told from one of the
              // new.
              cache.clear(Math.max(head.revision(), queue.revision() + 1));
              queue.skipTo(head.revision());
              durability.reached(head.revision());
              return head;
            }));
  }
}
