package dev.worldstore.internal.engine.queue;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Effect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes to blocks, linked by chunk from the newest back. All is in flat arrays, so adding a write
 * allocates nothing, and in pages, so growing copies little. The caller does the locking.
 */
public final class EditIndex {
  /** What one more chunk weighs. */
  static final int CHUNK_BYTES = 40;

  private static final int HEAD_LONGS = 3;
  private static final int FILTER_BITS = 13;
  private static final int PAGE_BITS = 10;
  private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;
  private static final int WALK_BEFORE_MEMO = 64;
  private static final int MAX_MEMOS = 256;

  private long[][] writes = new long[4][];
  private int[][] previous = new int[4][];
  private int size;
  private final List<Effect.OnChunk> onChunks = new ArrayList<>();

  // An open-addressed table of places in `heads`, plus one. There each chunk has its two keys, then
  // its number of writes packed with its newest write, side by side so that they load together.
  private int[] table = new int[64];
  private long[] heads = new long[16 * HEAD_LONGS];
  private int chunks;

  // A bit for the hash of each chunk. Bits are only ever set, so it may be read without the lock.
  private final long[] filter = new long[(1 << FILTER_BITS) / Long.SIZE];

  private final Map<Integer, Memo> memos = new HashMap<>();
  private @Nullable Writers lastAsked;

  /** The changes that wrote to a block when there were so many writes in all. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Writers(BlockPos block, int size, int[] changes) {}

  /** The newest write to each cell of a busy chunk, so that reading it takes no long walk. */
  private static final class Memo {
    final int[] newest = new int[Cells.COUNT];
    int upTo = -1;
  }

  static long pack(int high, int low) {
    return (long) high << 32 | (low & 0xffffffffL);
  }

  static long keyA(ChunkPos chunk) {
    return pack(chunk.dimension(), chunk.y());
  }

  static long keyB(ChunkPos chunk) {
    return pack(chunk.x(), chunk.z());
  }

  static ChunkPos chunkOf(long keyA, long keyB) {
    return new ChunkPos((int) (keyA >> 32), (int) (keyB >> 32), (int) keyA, (int) keyB);
  }

  /** Adds a change's writes from {@code from} on; {@code base} is where its chunk writes start. */
  void add(BlockWrites source, int from, int change, int base) {
    for (int i = from; i < source.size(); i++) {
      int chunk = findOrAdd(source.keyA(i), source.keyB(i));
      if ((size & PAGE_MASK) == 0) {
        addPage();
      }
      writes[size >> PAGE_BITS][size & PAGE_MASK] = Write.inBatch(source.writeAt(i), change, base);
      previous[size >> PAGE_BITS][size & PAGE_MASK] = (int) heads[chunk + 2];
      heads[chunk + 2] = pack(countIn(chunk) + 1, size++);
    }
    for (int i = onChunks.size() - base; i < source.onChunks().size(); i++) {
      onChunks.add(source.onChunks().get(i));
    }
  }

  /** Takes back what was added since it had these counts. It allocates nothing. */
  void truncate(int oldSize, int oldChunks, int oldChunkWrites) {
    chunks = oldChunks;
    for (int chunk = 0; chunk < HEAD_LONGS * chunks; chunk += HEAD_LONGS) {
      while (newestIn(chunk) >= oldSize) {
        heads[chunk + 2] = pack(countIn(chunk) - 1, previous(newestIn(chunk)));
      }
    }
    size = oldSize;
    while (onChunks.size() > oldChunkWrites) {
      onChunks.remove(onChunks.size() - 1);
    }
    Arrays.fill(table, 0);
    fillTable();
  }

  int size() {
    return size;
  }

  int chunkWrites() {
    return onChunks.size();
  }

  int chunkCount() {
    return chunks;
  }

  List<ChunkPos> chunks() {
    List<ChunkPos> all = new ArrayList<>(chunks);
    for (int chunk = 0; chunk < HEAD_LONGS * chunks; chunk += HEAD_LONGS) {
      all.add(chunkOf(heads[chunk], heads[chunk + 1]));
    }
    return all;
  }

  List<Effect.OnChunk> onChunks() {
    return onChunks;
  }

  Effect.OnChunk onChunk(long write) {
    return onChunks.get(Write.number(write));
  }

  /** Returns a chunk's writes by the changes up to {@code lastChange}, oldest first. */
  long[] writesIn(ChunkPos chunk, int lastChange) {
    int head = find(keyA(chunk), keyB(chunk));
    int first = newestIn(head);
    int count = countIn(head);
    for (; first >= 0 && Write.change(write(first)) > lastChange; count--) {
      first = previous(first);
    }
    long[] found = new long[count];
    for (int i = first; i >= 0; i = previous(i)) {
      found[--count] = write(i);
    }
    return found;
  }

  /**
   * Returns all writes by chunk. Walking a chain misses the processor's cache at nearly every link,
   * so this makes one pass from the newest write back, in which each tells its predecessor its
   * place.
   */
  SortedWrites sorted(List<ToIntFunction<ChunkPos>> sortKeys) {
    int[] order = ChunkOrder.of(chunks(), sortKeys);
    List<ChunkPos> all = new ArrayList<>(chunks);
    int[] starts = new int[chunks + 1];
    int[] places = new int[size];
    for (int i = 0; i < chunks; i++) {
      int chunk = HEAD_LONGS * order[i];
      // Made anew, so that they lie in memory in the order in which they are used.
      all.add(chunkOf(heads[chunk], heads[chunk + 1]));
      starts[i + 1] = starts[i] + countIn(chunk);
      places[newestIn(chunk)] = starts[i + 1] - 1;
    }
    long[] sorted = new long[size];
    for (int i = size - 1; i >= 0; i--) {
      sorted[places[i]] = write(i);
      if (previous(i) >= 0) {
        places[previous(i)] = places[i] - 1;
      }
    }
    return new SortedWrites(all, starts, sorted);
  }

  /** Returns false if nothing added before this call began is in a block's chunk. Needs no lock. */
  boolean mayWrite(int dimension, int x, int y, int z) {
    int bit = filterBit(pack(dimension, y >> 4), pack(x >> 4, z >> 4));
    return (filter[bit >> 6] & (1L << bit)) != 0;
  }

  /** Returns the stored id that the newest write to a block gave it, 0 for a removal, or -1. */
  int newestBlock(int dimension, int x, int y, int z) {
    int cell = Cells.of(x, y, z);
    int found = newestCovering(find(pack(dimension, y >> 4), pack(x >> 4, z >> 4)), cell);
    if (found < 0) {
      return -1;
    }
    long write = write(found);
    if (!Write.isOnChunk(write)) {
      return Write.block(write);
    }
    return onChunk(write) instanceof Effect.PutBlocks put ? put.blocks().blockAt(cell) : 0;
  }

  /** Returns the last change that writes to a block, or -1. */
  int newestChange(BlockPos block) {
    int found = newestCovering(find(keyA(block.chunk()), keyB(block.chunk())), Cells.of(block));
    return found < 0 ? -1 : Write.change(write(found));
  }

  /**
   * Returns the changes that write to a block, in order. The last answer is kept, because the
   * writer asks again for each version of a record that is attached there.
   */
  int[] changesWriting(BlockPos block) {
    Writers known = lastAsked;
    if (known == null || known.size != size || !known.block.equals(block)) {
      int[] changes =
          Arrays.stream(writesIn(block.chunk(), Integer.MAX_VALUE))
              .filter(write -> covers(write, Cells.of(block)))
              .mapToInt(Write::change)
              .distinct()
              .toArray();
      known = new Writers(block, size, changes);
      lastAsked = known;
    }
    return known.changes;
  }

  private boolean covers(long write, int cell) {
    return Write.isOnChunk(write) ? onChunk(write).writesBlocks() : Write.covers(write, cell);
  }

  private int newestCovering(int chunk, int cell) {
    int steps = 0;
    for (int i = newestIn(chunk); i >= 0; i = previous(i)) {
      if (covers(write(i), cell)) {
        return i;
      }
      if (++steps == WALK_BEFORE_MEMO) {
        return memo(chunk).newest[cell] - 1;
      }
    }
    return -1;
  }

  private Memo memo(int chunk) {
    if (memos.size() >= MAX_MEMOS && !memos.containsKey(chunk)) {
      memos.clear();
    }
    Memo memo = memos.computeIfAbsent(chunk, unused -> new Memo());
    for (int i = newestIn(chunk); i > memo.upTo; i = previous(i)) {
      int mark = i + 1;
      Write.forEachCell(
          cellsOf(write(i)), cell -> memo.newest[cell] = Math.max(memo.newest[cell], mark));
    }
    memo.upTo = newestIn(chunk);
    return memo;
  }

  private long cellsOf(long write) {
    return Write.isOnChunk(write) ? cellsOf(onChunk(write)) : write;
  }

  /** Returns the box that a write to a stored chunk covers: all cells, or an empty one. */
  static long cellsOf(Effect.OnChunk write) {
    return write.writesBlocks() ? Write.box(0, Cells.COUNT - 1, 0) : Write.box(1, 0, 0);
  }

  private long write(int i) {
    return writes[i >> PAGE_BITS][i & PAGE_MASK];
  }

  private int previous(int i) {
    return previous[i >> PAGE_BITS][i & PAGE_MASK];
  }

  private int newestIn(int chunk) {
    return chunk < 0 ? -1 : (int) heads[chunk + 2];
  }

  private int countIn(int chunk) {
    return chunk < 0 ? 0 : (int) (heads[chunk + 2] >>> 32);
  }

  private int find(long keyA, long keyB) {
    return table[slot(keyA, keyB)] - 1;
  }

  private static long hash(long keyA, long keyB) {
    return (keyA * 0x9e3779b97f4a7c15L + keyB) * 0xd6e8feb86659fd93L;
  }

  private static int filterBit(long keyA, long keyB) {
    return (int) (hash(keyA, keyB) >>> (Long.SIZE - FILTER_BITS));
  }

  private int slot(long keyA, long keyB) {
    int mask = table.length - 1;
    int slot = (int) (hash(keyA, keyB) >>> Long.numberOfLeadingZeros(mask));
    for (int chunk = table[slot] - 1; chunk >= 0; chunk = table[slot] - 1) {
      if (((heads[chunk] ^ keyA) | (heads[chunk + 1] ^ keyB)) == 0) {
        break;
      }
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int findOrAdd(long keyA, long keyB) {
    if (HEAD_LONGS * chunks == heads.length) {
      growTable();
    }
    int slot = slot(keyA, keyB);
    if (table[slot] == 0) {
      int chunk = HEAD_LONGS * chunks++;
      heads[chunk] = keyA;
      heads[chunk + 1] = keyB;
      heads[chunk + 2] = pack(0, -1);
      table[slot] = chunk + 1;
      int bit = filterBit(keyA, keyB);
      filter[bit >> 6] |= 1L << bit;
    }
    return table[slot] - 1;
  }

  private void growTable() {
    int[] larger = new int[chunks * 8];
    heads = Arrays.copyOf(heads, heads.length * 2);
    table = larger;
    fillTable();
  }

  private void fillTable() {
    for (int chunk = 0; chunk < HEAD_LONGS * chunks; chunk += HEAD_LONGS) {
      table[slot(heads[chunk], heads[chunk + 1])] = chunk + 1;
    }
  }

  private void addPage() {
    int page = size >> PAGE_BITS;
    if (page == writes.length) {
      previous = Arrays.copyOf(previous, page * 2);
      writes = Arrays.copyOf(writes, page * 2);
    }
    writes[page] = new long[PAGE_MASK + 1];
    previous[page] = new int[PAGE_MASK + 1];
  }
}
