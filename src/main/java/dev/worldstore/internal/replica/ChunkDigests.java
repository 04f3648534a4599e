package dev.worldstore.internal.replica;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.storage.ChunkCursor;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageReader.ChunkTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks the chunks that have edits or stored data, in order, to send or compare their digests. */
final class ChunkDigests {
  static final int MAX_DIFFERING = 100_000;

  private static final int KEYS_A_PAGE = 512;

  private final StorageReader db;
  private final BlockTable blocks;
  private final Iterator<ChunkPos> chunks;

  ChunkDigests(StorageReader db, BlockTable blocks) {
    this.db = db;
    this.blocks = blocks;
    chunks =
        ChunkCursor.in(db, KEYS_A_PAGE, ChunkTable.EDITS, ChunkTable.STORED).chunks().iterator();
  }

  void write(MessageWriter out) {
    for (ChunkPos chunk = next(); chunk != null; chunk = next()) {
      out.add(new ByteSink().chunk(chunk).fixed(digest(chunk)));
    }
    out.finish();
  }

  /** Returns the first chunks that only one side has, or that the two have differently. */
  List<ChunkPos> compare(MessageReader theirs) {
    List<ChunkPos> differing = new ArrayList<>();
    ChunkPos own = next();
    while (theirs.hasNext() && differing.size() < MAX_DIFFERING) {
      ByteSource in = theirs.next();
      ChunkPos chunk = in.chunk();
      long digest = in.fixed();
      in.expectEnd();
      for (;
          own != null && own.compareTo(chunk) < 0 && differing.size() < MAX_DIFFERING;
          own = next()) {
        differing.add(own);
      }
      if (differing.size() < MAX_DIFFERING && !(chunk.equals(own) && has(chunk, digest))) {
        differing.add(chunk);
      }
      own = chunk.equals(own) ? next() : own;
    }
    for (; own != null && differing.size() < MAX_DIFFERING; own = next()) {
      differing.add(own);
    }
    return List.copyOf(differing);
  }

  private boolean has(ChunkPos chunk, long digest) {
    try {
      return digest(chunk) == digest;
    } catch (WorldStoreException.Damaged unreadable) {
      return false;
    }
  }

  private long digest(ChunkPos chunk) {
    ChunkData data = db.chunks(List.of(chunk)).get(0);
    long content =
        EditRuns.digest(chunk, db.edits(List.of(chunk)).get(0), blocks::nameHash)
            + data.digest(chunk, blocks::nameHash);
    return Digests.combine(content, data.savedAt() * 2 + (data.generated() ? 1 : 0));
  }

  private @Nullable ChunkPos next() {
    return chunks.hasNext() ? chunks.next() : null;
  }
}
