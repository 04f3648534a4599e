package dev.worldstore.internal.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.lang.ref.ReferenceQueue;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The preconditions of the changes being built. A change watches a key before it reads it; a commit
 * marks the watchers of each key that it writes. So conflicts are exact, and are found in memory.
 */
public final class Watches {
  /** The key of an item of metadata. */
  public record MetaKey(String key) {
    @Override
    public String toString() {
      return "property " + key;
    }
  }

  /** The key of a record's existence and parent, which a put with the same parent leaves alone. */
  public record Placement(RecordKey record) {
    @Override
    public String toString() {
      return "the place of " + record;
    }
  }

  /** A collection may find thousands at once, and no commit should have to pay for them all. */
  private static final int ABANDONED_A_CALL = 16;

  private final ReentrantLock lock;
  private final Map<Object, Set<ReadSet.Handle>> watchers = new HashMap<>();
  private final Map<ChunkPos, ChunkWatchers> chunkWatchers = new HashMap<>();
  private final ReferenceQueue<ReadSet> abandoned = new ReferenceQueue<>();

  Watches(ReentrantLock lock) {
    this.lock = lock;
  }

  /** Makes a write to {@code key}, from now on, a conflict. */
  public void watch(ReadSet reads, Object key) {
    locked(
        () -> {
          ReadSet.Handle handle = handleOf(reads);
          if (watchers.computeIfAbsent(key, unused -> new HashSet<>(2)).add(handle)) {
            handle.keys.add(key);
          }
        });
  }

  /** Makes a write to a block, from now on, a conflict. */
  public void watchBlock(ReadSet reads, BlockPos block) {
    locked(
        () -> {
          ChunkWatchers.Watch watch = chunkWatch(reads, block.chunk());
          int cell = Cells.of(block);
          watch.written().set(cell, watch.required.get(cell) && watch.written().get(cell));
          watch.required.set(cell);
        });
  }

  /** Makes a write to any block of a chunk, from now on, a conflict. */
  public void watchChunk(ReadSet reads, ChunkPos chunk) {
    locked(() -> chunkWatch(reads, chunk).required.set(0, Cells.COUNT));
  }

  /** Starts noting which blocks of a chunk are written, for {@link #requireUnwritten}. */
  public void noteWrites(ReadSet reads, ChunkPos chunk) {
    locked(() -> chunkWatch(reads, chunk));
  }

  /** Watches a block unless it was written since {@link #noteWrites}; returns whether it does. */
  public boolean requireUnwritten(ReadSet reads, BlockPos block) {
    lock.lock();
    try {
      ChunkWatchers.Watch watch = requireNonNull(reads.chunks().get(block.chunk()));
      boolean unwritten = !watch.written().get(Cells.of(block));
      watch.required.set(Cells.of(block), unwritten);
      return unwritten;
    } finally {
      lock.unlock();
    }
  }

  /** Stops watching for a change that is done with. */
  public void release(ReadSet reads) {
    locked(() -> remove(reads.handle));
  }

  /** Throws if something in the read set was written. The caller holds the lock. */
  void check(ReadSet reads) {
    Object conflict = reads.conflict;
    for (Map.Entry<ChunkPos, ChunkWatchers.Watch> entry : reads.chunks().entrySet()) {
      ChunkWatchers.Watch watch = entry.getValue();
      if (conflict == null && watch.required.intersects(watch.written())) {
        int cell = watch.required.stream().filter(watch.written()::get).findFirst().orElseThrow();
        conflict = Cells.block(entry.getKey(), cell);
      }
    }
    if (conflict != null) {
      throw new WorldStoreException.Conflict(
          "Another change wrote " + conflict + " after this one read it; build the change again");
    }
  }

  /** Marks the watchers of what a change writes. The caller holds the lock. */
  void signal(Mutation mutation) {
    if (!watchers.isEmpty()) {
      signalKeys(mutation);
    }
    if (!chunkWatchers.isEmpty()) {
      signalBlocks(mutation.blocks());
    }
  }

  private void signalKeys(Mutation mutation) {
    dropAbandoned();
    if (mutation.writesRecords()) {
      signalRecords(mutation.records());
    }
    for (Effect effect : mutation.effects()) {
      if (effect instanceof Effect.Meta meta) {
        signalKey(new MetaKey(meta.key()));
      }
    }
    mutation.signals().forEach(this::signalKey);
  }

  private void signalRecords(RecordWrites records) {
    for (int i = 0; i < records.keyCount(); i++) {
      RecordKey key = records.key(i);
      signalKey(key);
      if (records.isDeleted(i)) {
        signalKey(new Placement(key));
      } else if (records.hasLookups()) {
        StoredRecord record = requireNonNull(requireNonNull(records.newest(key)).record());
        RecordQuery.lookupsOf(record).forEach(this::signalKey);
      }
    }
  }

  private void signalKey(Object key) {
    for (ReadSet.Handle handle :
        Objects.requireNonNullElse(watchers.remove(key), Set.<ReadSet.Handle>of())) {
      ReadSet reads = handle.get();
      if (reads != null && reads.conflict == null) {
        reads.conflict = key;
      }
    }
  }

  private void signalBlocks(BlockWrites writes) {
    dropAbandoned();
    for (int i = 0; i < writes.size(); i++) {
      ChunkPos chunk = EditIndex.chunkOf(writes.keyA(i), writes.keyB(i));
      long write = writes.writeAt(i);
      long box =
          Write.isOnChunk(write)
              ? EditIndex.cellsOf(writes.onChunks().get(Write.number(write)))
              : write;
      ChunkWatchers watching = chunkWatchers.get(chunk);
      if (watching != null) {
        watching.written(box);
      }
    }
  }

  private ChunkWatchers.Watch chunkWatch(ReadSet reads, ChunkPos chunk) {
    return handleOf(reads)
        .chunks
        .computeIfAbsent(
            chunk,
            unused ->
                chunkWatchers.computeIfAbsent(chunk, alsoUnused -> new ChunkWatchers()).add());
  }

  private ReadSet.Handle handleOf(ReadSet reads) {
    dropAbandoned();
    if (reads.handle == null) {
      reads.handle = new ReadSet.Handle(reads, abandoned);
    }
    return reads.handle;
  }

  private void dropAbandoned() {
    for (int i = 0; i < ABANDONED_A_CALL && abandoned.poll() instanceof ReadSet.Handle gone; i++) {
      remove(gone);
    }
  }

  private void remove(ReadSet.@Nullable Handle handle) {
    if (handle == null) {
      return;
    }
    for (Object key : handle.keys) {
      Set<ReadSet.Handle> others = watchers.get(key);
      if (others != null && others.remove(handle) && others.isEmpty()) {
        watchers.remove(key);
      }
    }
    handle.keys.clear();
    handle.chunks.forEach(
        (chunk, watch) -> {
          if (watch.cancel()) {
            chunkWatchers.remove(chunk);
          }
        });
    handle.chunks.clear();
  }

  private void locked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }
}
