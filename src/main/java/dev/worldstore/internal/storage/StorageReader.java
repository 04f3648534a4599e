package dev.worldstore.internal.storage;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** A transaction's reads. One thread uses it, then closes it. */
public interface StorageReader extends AutoCloseable {
  /** Returns the head's revision alone, which is quicker than {@link #head}. */
  long revision();

  Head head();

  SortedMap<String, String> meta();

  /** Returns the block names by stored id. */
  Map<Integer, String> blockNames();

  /** Returns each chunk's runs, in the order asked; empty where it has no edits. */
  List<byte[]> edits(List<ChunkPos> chunks);

  /** Returns each stored chunk, in the order asked; {@link ChunkData#NONE} where there is none. */
  List<ChunkData> chunks(List<ChunkPos> chunks);

  /**
   * Returns a page of the chunks that have a row of one kind, in order; see {@link ChunkCursor}.
   */
  List<ChunkPos> chunkKeys(ChunkTable table, @Nullable ChunkPos after, int limit);

  @Nullable StoredRecord record(RecordKey key);

  List<StoredRecord> records(RecordQuery query);

  long countRecords(String type);

  /** Returns the keys of the records attached to blocks in these chunks, with those blocks. */
  Map<RecordKey, BlockPos> attachedIn(List<ChunkPos> chunks);

  /**
   * Returns up to {@code limit} segments with ids from {@code fromId} to {@code toId}, in order.
   */
  List<Segment> segments(Log log, long fromId, long toId, int limit);

  /** Returns the last segment whose id is at most {@code id}. */
  @Nullable Segment segmentAtOrBefore(Log log, long id);

  /** Describes the segments with ids from {@code fromId} to {@code toId}, in order. */
  List<SegmentInfo> segmentInfos(Log log, long fromId, long toId);

  /** Returns the ids, within a range, of the segments of edits that may have one in a box. */
  SortedSet<Long> indexedSegments(Box box, long fromId, long toId);

  /** Returns the dimensions that have history. */
  List<Integer> indexedDimensions();

  /** Ends the transaction; one that was not committed is undone. */
  @Override
  void close();

  /** The kinds of row that can be listed by chunk. */
  enum ChunkTable {
    EDITS,
    STORED,
    /** Records that are attached to a block. */
    ATTACHED,
    /** Records that have a position, including the attached ones. */
    POSITIONED
  }
}
