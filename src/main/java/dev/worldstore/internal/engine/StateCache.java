package dev.worldstore.internal.engine;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.util.MemoryBudget;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The saved state of the chunks and records used lately, bounded in bytes.
 *
 * <p>An entry is current up to the durable revision, because the writer replaces or drops the
 * entries that a batch touches before it retires it. A reader's entry is taken only if the writer
 * has not begun to do that for a later revision.
 *
 * <p>A hit takes no lock, so game threads never wait for each other here. To make room, a hand goes
 * round the entries and drops those that were not used since it last came by.
 */
public final class StateCache {
  private static final int MOST_SPARED = 64;
  private static final int ENTRY_BYTES = 96;

  /** A chunk or a record as it was saved at some revision. */
  public abstract static sealed class State permits ChunkState, RecordState {
    private final long revision;
    // What the cache counted for it, under the cache's lock.
    private int counted;
    // Only a hint, so a lost write does no harm.
    private boolean used = true;

    State(long revision) {
      this.revision = revision;
    }

    /** Returns a revision at which it was so. */
    public long revision() {
      return revision;
    }

    /** Returns about the bytes of memory that it holds. */
    public abstract int weight();
  }

  /** A record, or the fact that there is none. */
  static final class RecordState extends State {
    private final @Nullable StoredRecord record;

    RecordState(long revision, @Nullable StoredRecord record) {
      super(revision);
      this.record = record;
    }

    @Nullable StoredRecord record() {
      return record;
    }

    @Override
    public int weight() {
      return Mutation.weight(record) + ENTRY_BYTES;
    }
  }

  private final Map<Object, State> entries = new ConcurrentHashMap<>();
  private final MemoryBudget.Share share;
  private Iterator<Map.Entry<Object, State>> hand = Collections.emptyIterator();
  // Written under the lock, and read without it.
  private volatile long bytes;
  private long floor;

  public StateCache(MemoryBudget.Share share) {
    this.share = share;
    share.open(this::shrink);
  }

  public @Nullable ChunkState get(ChunkPos chunk) {
    return (ChunkState) find(chunk);
  }

  @Nullable RecordState get(RecordKey record) {
    return (RecordState) find(record);
  }

  private @Nullable State find(Object key) {
    State state = entries.get(key);
    if (state != null && !state.used) {
      state.used = true;
    }
    return state;
  }

  /** Keeps what was read or saved, unless it may be out of date. */
  public synchronized void offer(Object key, State state) {
    if (state.revision < floor) {
      return;
    }
    int weight = state.weight();
    if (weight > share.limit()) {
      // Not even for a moment: nothing keeps the cache of a world open for reading up to date.
      drop(key);
      return;
    }
    State replaced = entries.put(key, state);
    bytes += weight - (replaced == null ? 0 : replaced.counted);
    state.counted = weight;
    shrink();
  }

  private synchronized void shrink() {
    share.use(bytes);
    long limitBytes = share.limit();
    // Readers may mark entries as fast as the hand clears them, so it spares only so many.
    for (int spared = 0; bytes > limitBytes; ) {
      if (!hand.hasNext()) {
        hand = entries.entrySet().iterator();
      }
      Map.Entry<Object, State> next = hand.next();
      if (next.getValue().used && spared++ < MOST_SPARED) {
        next.getValue().used = false;
      } else {
        drop(next.getKey());
      }
    }
  }

  /** Refuses, from now on, whatever was read before a revision. */
  public synchronized void advanceTo(long revision) {
    floor = revision;
  }

  /** Forgets everything, and refuses from now on whatever was read before a revision. */
  public synchronized void clear(long revision) {
    floor = revision;
    entries.clear();
    bytes = 0;
    share.use(0);
  }

  /** Empties the cache for good, and leaves its memory to other worlds. */
  public synchronized void close() {
    clear(Long.MAX_VALUE);
    share.close();
  }

  public synchronized void drop(Object key) {
    State dropped = entries.remove(key);
    bytes -= dropped == null ? 0 : dropped.counted;
    share.use(bytes);
  }

  public long bytes() {
    return bytes;
  }

  public long limitBytes() {
    return share.limit();
  }
}
