package dev.worldstore.internal.engine.queue;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.journal.Stamps;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive changes that will be saved in one transaction. They are numbered from 0.
 *
 * <p>It only grows, a whole change at a time, under its own monitor. So a reader that names the
 * last change it wants sees one revision, however many calls it makes.
 */
public final class Batch {
  private static final int ACTOR_BYTES = 96;

  private final long firstRevision;
  private final long startNanos;
  private final boolean resolved;
  private final EditIndex edits = new EditIndex();
  private final RecordWrites records = new RecordWrites();
  private final RecordFinder finder = new RecordFinder(records, this);

  // By change. Most are tiny, so none gets an object of its own unless it has effects or keeps.
  private final Stamps.Builder stamps = new Stamps.Builder();
  private final SortedMap<Integer, List<Effect>> effects = new TreeMap<>();
  private final Map<Integer, BoxSet> kept = new HashMap<>();
  private int changes;

  // Guarded by the queue's lock.
  private long bytes;

  private volatile long progressNanos;

  /**
   * Starts a batch for changes that are all {@linkplain Mutation#resolved resolved}, or all not.
   */
  Batch(long firstRevision, long startNanos, boolean resolved) {
    this.firstRevision = firstRevision;
    this.startNanos = startNanos;
    this.resolved = resolved;
    progressNanos = startNanos;
  }

  /** Adds changes, all or none, and returns the bytes that the batch grew by. */
  synchronized long append(List<Part> parts) {
    int first = changes;
    int chunksBefore = edits.chunkCount();
    int writesBefore = edits.size();
    int chunkWritesBefore = edits.chunkWrites();
    long added = 0;
    try {
      for (int i = 0; i < parts.size(); i++) {
        Part part = parts.get(i);
        added += stamps.set(changes, part.time(), part.actor()) ? weight(part.actor()) : 0;
        added += addWrites(part.mutation());
        changes++;
      }
    } catch (OutOfMemoryError e) {
      // Left here, their first writes would be saved as part of the next change.
      forget(first, writesBefore, chunksBefore, chunkWritesBefore);
      throw e;
    }
    added += (long) (edits.chunkCount() - chunksBefore) * EditIndex.CHUNK_BYTES;
    bytes += added;
    return added;
  }

  /** Returns what an actor weighs in a batch that it is new to. */
  static int weight(String actor) {
    return ACTOR_BYTES + 2 * actor.length();
  }

  /** Takes back every change from {@code first} on, and what there is of the next. */
  private void forget(int first, int writes, int chunks, int chunkWrites) {
    edits.truncate(writes, chunks, chunkWrites);
    records.forget(first);
    for (int change = first; change <= changes; change++) {
      effects.remove(change);
      kept.remove(change);
    }
    changes = first;
  }

  /** Returns their weight. */
  private long addWrites(Mutation mutation) {
    long weight = mutation.bytes();
    edits.add(mutation.blocks(), 0, changes, edits.chunkWrites());
    if (mutation.writesRecords()) {
      weight -= Math.max(0, mutation.recordBytes() - records.addAll(mutation.records(), changes));
    }
    if (!mutation.effects().isEmpty()) {
      effects.put(changes, mutation.effects());
    }
    if (mutation.kept() != null) {
      kept.put(changes, mutation.kept());
    }
    return weight;
  }

  public long firstRevision() {
    return firstRevision;
  }

  public synchronized long lastRevision() {
    return firstRevision + changes - 1;
  }

  long startNanos() {
    return startNanos;
  }

  /** Notes that the writer has got further with it. */
  public void madeProgress() {
    progressNanos = System.nanoTime();
  }

  /** Returns how long ago the writer last got further with it, or else its age. */
  public Duration sinceProgress() {
    return Duration.ofNanos(System.nanoTime() - progressNanos);
  }

  long bytes() {
    return bytes;
  }

  /** Returns the number of the last change at or before a revision. */
  public int changeAt(long revision) {
    return (int) Math.min(Integer.MAX_VALUE, revision - firstRevision);
  }

  public boolean hasResolvedChanges() {
    return resolved;
  }

  public synchronized long time(int change) {
    return stamps.first(changes).time(change);
  }

  /** Returns the chunks that it writes to, in no order. */
  public synchronized List<ChunkPos> chunks() {
    return edits.chunks();
  }

  /** Returns a chunk's {@link Write}s by the changes up to {@code lastChange}, oldest first. */
  public synchronized long[] writesIn(ChunkPos chunk, int lastChange) {
    return edits.writesIn(chunk, lastChange);
  }

  public synchronized Effect.OnChunk onChunk(long write) {
    return edits.onChunk(write);
  }

  /** Returns the stored id that its newest write gave a block, 0 for a removal, or -1 for none. */
  public int newestBlock(int dimension, int x, int y, int z) {
    // Most reads are of chunks that it does not touch, and then game threads need not take turns.
    if (!edits.mayWrite(dimension, x, y, z)) {
      return -1;
    }
    synchronized (this) {
      int block = edits.newestBlock(dimension, x, y, z);
      // A resolved write of a stored chunk may leave edits on top, so the whole chunk must answer.
      return resolved ? Math.min(block, 0) : block;
    }
  }

  /** Returns the first change in a range that takes away what is attached to a block, or -1. */
  public int firstDisplacing(BlockPos block, int firstChange, int lastChange) {
    return firstWriting(
        block,
        firstChange,
        lastChange,
        change -> !resolved && !(kept.containsKey(change) && kept.get(change).contains(block)));
  }

  /** Returns whether a change writes to a block. */
  public boolean writes(BlockPos block, int change) {
    return firstWriting(block, change, change, any -> true) >= 0;
  }

  private synchronized int firstWriting(
      BlockPos block, int firstChange, int lastChange, IntPredicate counts) {
    if (firstChange > lastChange || edits.newestChange(block) < firstChange) {
      return -1;
    }
    int[] writing = edits.changesWriting(block);
    int found = Arrays.binarySearch(writing, firstChange);
    for (int i = found < 0 ? -found - 1 : found;
        i < writing.length && writing[i] <= lastChange;
        i++) {
      if (counts.test(writing[i])) {
        return writing[i];
      }
    }
    return -1;
  }

  /** Returns the newest write to a record by the changes up to {@code lastChange}. */
  public synchronized @Nullable RecordVersion record(RecordKey key, int lastChange) {
    return records.newest(key, lastChange);
  }

  /** Returns whether the changes up to {@code lastChange} put or delete a record. */
  public synchronized boolean writesRecord(RecordKey key, int lastChange) {
    return records.newestWrite(key, lastChange) >= 0;
  }

  /** See {@link RecordWrites#candidates}. */
  public List<RecordKey> candidates(RecordQuery query) {
    return finder.candidates(query);
  }

  /** Returns the writer's view. The batch must be sealed. */
  public Sealed sealed() {
    return new Sealed();
  }

  /** A batch that no longer grows. Reading it takes no lock, so the writer holds up no reader. */
  public final class Sealed {
    private Sealed() {}

    public int changes() {
      return changes;
    }

    /** Returns what it weighs in the queue. */
    public long bytes() {
      return bytes;
    }

    public Stamps stamps() {
      return stamps.first(changes);
    }

    /** Returns the writes of metadata and the operations, by change. */
    public SortedMap<Integer, List<Effect>> effects() {
      return effects;
    }

    /** Returns the writes of stored chunks, in order of commit. */
    public List<Effect.OnChunk> chunkWrites() {
      return edits.onChunks();
    }

    public SortedRecords records() {
      return records.sorted();
    }

    public SortedWrites writes(List<ToIntFunction<ChunkPos>> sortKeys) {
      return edits.sorted(sortKeys);
    }
  }
}
