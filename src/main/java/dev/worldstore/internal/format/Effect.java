package dev.worldstore.internal.format;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Anything but an edit that a change does. The queue holds these and the journal saves them. */
public sealed interface Effect {
  /** A write to a stored chunk. */
  sealed interface OnChunk extends Effect {
    ChunkPos chunk();

    /** Returns whether it writes every block, which clears the edits and attached records. */
    default boolean writesBlocks() {
      return !(this instanceof PutLayer);
    }
  }

  record PutBlocks(ChunkPos chunk, boolean generated, BlockCube blocks) implements OnChunk {}

  record PutLayer(ChunkPos chunk, String layer, LayerCube values) implements OnChunk {}

  record RemoveChunk(ChunkPos chunk) implements OnChunk {}

  record PutRecord(StoredRecord record) implements Effect {}

  record DeleteRecord(RecordKey key) implements Effect {}

  /** Sets an item of metadata, or removes it for a null value. */
  record Meta(String key, @Nullable String value) implements Effect {}

  /** A game-defined edit. A double holds any int or float parameter exactly. */
  @SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
  record Operation(int code, double[] parameters) implements Effect {}

  /**
   * Says that its change is a rollback, which put some cells of a chunk back as they were before an
   * earlier revision.
   *
   * @param cells an {@link #entry} for each cell, in order
   */
  @SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
  record Undo(ChunkPos chunk, long[] cells) implements Effect {
    private static final int REVISION_BITS = 48;
    static final long MAX_REVISION = (1L << REVISION_BITS) - 1;

    /** Returns a cell and the oldest revision that is undone there as one number. */
    public static long entry(int cell, long revision) {
      return (long) cell << REVISION_BITS | revision;
    }

    public int cell(int i) {
      return (int) (cells[i] >> REVISION_BITS);
    }

    public long revision(int i) {
      return cells[i] & MAX_REVISION;
    }

    /** Returns the oldest revision that is undone at a cell, or 0 if none is. */
    public long revisionAt(int cell) {
      int i = -Arrays.binarySearch(cells, entry(cell, 0)) - 1;
      return i >= 0 && i < cells.length && cell(i) == cell ? revision(i) : 0;
    }
  }

  /** Shortens the log to its first operations. Its change is the first of its batch. */
  record CutOperations(long keep) implements Effect {}

  /** A write to the list of save points. Its change is the last of its batch. */
  sealed interface OnPoint extends Effect {
    String name();
  }

  /** Makes the world after its change a save point. The thumbnail is empty if there is none. */
  @SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
  record SavePoint(String name, byte[] thumbnail) implements OnPoint {}

  record DeletePoint(String name) implements OnPoint {}

  /** The first use of a stored block id, so that replay needs no table of the damaged file. */
  record BlockName(int id, String name) implements Effect {}

  /** The highest record id handed out so far. */
  record LastId(long id) implements Effect {}

  /** What the other effects of the same change, edits aside, added to the content hash. */
  record HashChange(long added) implements Effect {}

  /**
   * Notes the changes whose item moves a rollback undid, in ascending order, and what is unpaid.
   */
  record UndoItems(List<Long> revisions, List<Debt> debts) implements Effect {}
}
