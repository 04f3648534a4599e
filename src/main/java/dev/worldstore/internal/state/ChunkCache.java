package dev.worldstore.internal.state;

import dev.worldstore.ChunkPos;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The saved state of the chunks used last, bounded in bytes.
 *
 * <p>An entry is current up to the durable revision, because the writer replaces or drops the
 * chunks of a batch before it retires it. A reader's entry is taken only if the writer has not
 * begun to do that for a later revision.
 */
public final class ChunkCache {
  private record Entry(ChunkState state, int weight) {}

  private final Map<ChunkPos, Entry> entries = new LinkedHashMap<>(64, 0.75f, true);
  private final long limitBytes;
  private long bytes;
  private long floor;

  public ChunkCache(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public synchronized @Nullable ChunkState get(ChunkPos chunk) {
    Entry entry = entries.get(chunk);
    return entry == null ? null : entry.state;
  }

  /** Keeps what was read or saved, unless it may be out of date. */
  public synchronized void offer(ChunkPos chunk, ChunkState state) {
    if (state.revision() < floor) {
      return;
    }
    Entry entry = new Entry(state, state.weight());
    Entry replaced = entries.put(chunk, entry);
    bytes += entry.weight - (replaced == null ? 0 : replaced.weight);
    if (bytes > limitBytes) {
      for (Iterator<Entry> oldest = entries.values().iterator();
          bytes > limitBytes;
          oldest.remove()) {
        bytes -= oldest.next().weight;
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
  }

  public synchronized void drop(ChunkPos chunk) {
    Entry dropped = entries.remove(chunk);
    bytes -= dropped == null ? 0 : dropped.weight;
  }

  public synchronized long bytes() {
    return bytes;
  }

  public long limitBytes() {
    return limitBytes;
  }
}
