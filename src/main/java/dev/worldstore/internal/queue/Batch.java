package dev.worldstore.internal.queue;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.model.Cells;
import dev.worldstore.internal.model.Effect;
import dev.worldstore.internal.model.RecordQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive changes that will be saved in one transaction. They are numbered from 0.
 *
 * <p>It only grows, a whole change at a time, under its own monitor. So a reader that names the
 * last change it wants sees one revision, however many calls it makes.
 */
public final class Batch {
  /** What a change holds besides its writes to blocks and records. */
  public record Header(
      long time, String actor, boolean resolved, List<Effect> effects, List<Box> kept) {}

  private final long firstRevision;
  private final long startNanos;
  private final List<Header> changes = new ArrayList<>();
  private final EditIndex edits = new EditIndex();
  private final RecordWrites records = new RecordWrites();
  private long bytes;

  Batch(long firstRevision, long startNanos) {
    this.firstRevision = firstRevision;
    this.startNanos = startNanos;
  }

  /** Adds a change, and returns the bytes that the batch grew by. */
  synchronized long append(Mutation mutation, long time, String actor) {
    int change = changes.size();
    int chunksBefore = edits.chunkCount();
    edits.add(mutation.blocks(), 0, change, edits.chunkWrites());
    for (RecordWrites.Version version : mutation.recordVersions()) {
      records.write(version.key(), change, version.record());
    }
    changes.add(new Header(time, actor, mutation.resolved(), mutation.effects(), mutation.kept()));
    long added =
        mutation.bytes() + (long) (edits.chunkCount() - chunksBefore) * EditIndex.CHUNK_BYTES;
    bytes += added;
    return added;
  }

  public long firstRevision() {
    return firstRevision;
  }

  public synchronized long lastRevision() {
    return firstRevision + changes.size() - 1;
  }

  long startNanos() {
    return startNanos;
  }

  synchronized long bytes() {
    return bytes;
  }

  /** Returns the number of the last change at or before a revision. */
  public int changeAt(long revision) {
    return (int) Math.min(Integer.MAX_VALUE, revision - firstRevision);
  }

  public synchronized List<Header> headers() {
    return List.copyOf(changes);
  }

  public synchronized boolean hasResolvedChanges() {
    return !changes.isEmpty() && changes.get(0).resolved;
  }

  public synchronized long time(int change) {
    return changes.get(change).time;
  }

  /** Returns the chunks that it writes to, in no order. */
  public synchronized List<ChunkPos> chunks() {
    List<ChunkPos> chunks = new ArrayList<>(edits.chunkCount());
    for (int i = 0; i < edits.chunkCount(); i++) {
      chunks.add(edits.chunk(i));
    }
    return chunks;
  }

  /** Returns a chunk's {@link Write}s by the changes up to {@code lastChange}, oldest first. */
  public synchronized long[] writesIn(ChunkPos chunk, int lastChange) {
    return edits.writesIn(chunk, lastChange);
  }

  /**
   * Returns all the {@link Write}s of each of some chunks. It is for the writer, once the batch is
   * sealed, and takes no lock, so that it holds up no reader.
   */
  public long[][] sealedWritesIn(List<ChunkPos> chunks) {
    return edits.writesIn(chunks);
  }

  public synchronized Effect.OnChunk onChunk(long write) {
    return edits.onChunk(write);
  }

  /** Returns the stored id that its newest write gave a block, 0 for a removal, or -1 for none. */
  public synchronized int newestBlock(int dimension, int x, int y, int z) {
    return edits.newestBlock(dimension, x, y, z);
  }

  /** Returns the first change in a range that takes away what is attached to a block, or -1. */
  public int firstDisplacing(BlockPos block, int firstChange, int lastChange) {
    return firstWriting(
        block,
        firstChange,
        lastChange,
        header -> !header.resolved && header.kept.stream().noneMatch(box -> box.contains(block)));
  }

  /** Returns whether a change writes to a block. */
  public boolean writes(BlockPos block, int change) {
    return firstWriting(block, change, change, header -> true) >= 0;
  }

  private synchronized int firstWriting(
      BlockPos block, int firstChange, int lastChange, Predicate<Header> counts) {
    if (edits.newestBlock(block.dimension(), block.x(), block.y(), block.z()) < 0) {
      return -1;
    }
    for (long write : edits.writesIn(block.chunk(), lastChange)) {
      int change = Write.change(write);
      if (change >= firstChange
          && edits.covers(write, Cells.of(block))
          && counts.test(changes.get(change))) {
        return change;
      }
    }
    return -1;
  }

  /** Returns the newest write to a record by the changes up to {@code lastChange}. */
  public synchronized RecordWrites.@Nullable Version record(RecordKey key, int lastChange) {
    RecordWrites.Version newest = records.newest(key);
    return newest == null ? null : newest.upTo(lastChange);
  }

  public synchronized List<RecordKey> candidates(RecordQuery query) {
    return records.candidates(query);
  }
}
