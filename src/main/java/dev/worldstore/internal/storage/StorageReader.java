package dev.worldstore.internal.storage;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.Tracking;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A transaction's reads. One thread uses it, then closes it. */
public interface StorageReader extends JournalRows, AutoCloseable {
  /** The most keys that one {@link #recordPage} answers. */
  int RECORD_PAGE_KEYS = 1024;

  /** A {@link #recordPage} ends with the record that brings it to this size. */
  int RECORD_PAGE_BYTES = 2 << 20;

  /** Decides about a record whose row fails its checksum. */
  interface BadRecords {
    /** Fails the read. */
    BadRecords REFUSE =
        (record, why) -> {
          throw why;
        };

    /** Throws, or returns to have the record read as it stands, with the digest that was saved. */
    void accept(StoredRecord record, WorldStoreException.Damaged why);
  }

  /** Returns the head's revision alone, which is quicker than {@link #head}. */
  long revision();

  Head head();

  SortedMap<String, String> meta();

  /** Returns one item of metadata. */
  @Nullable String meta(String key);

  PointTable points();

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

  /**
   * Returns the records of the first keys of a list, in its order, with null where there is none.
   * It answers at least one key, and as many as fit in a page; the caller asks again for the rest.
   */
  List<@Nullable StoredRecord> recordPage(List<RecordKey> keys, BadRecords bad);

  @Nullable StoredRecord record(RecordKey key);

  /** Shows each key with its record or null, and holds one page of them at a time. */
  default void forEachRecord(
      List<RecordKey> keys, BiConsumer<RecordKey, @Nullable StoredRecord> action) {
    for (int next = 0; next < keys.size(); ) {
      for (StoredRecord record : recordPage(keys.subList(next, keys.size()), BadRecords.REFUSE)) {
        action.accept(keys.get(next++), record);
      }
    }
  }

  List<StoredRecord> records(RecordQuery query);

  long countRecords(String type);

  /** Returns what history keeps of a record type. */
  Tracking tracking(String type);

  /** Returns the name of today for each stored item name that has been renamed. */
  Map<String, String> itemAliases();

  /** Returns the records that hold an item under a stored name. */
  List<RecordKey> holders(String item);

  boolean isListedAsHolder(RecordKey key, String item);

  /** Returns the ids, within a range, of the segments of record history that may have a key. */
  List<Long> segmentsWithKey(long key, long fromId, long toId);

  /** Returns the keys of the records attached to blocks in these chunks, with those blocks. */
  default Map<RecordKey, BlockPos> attachedIn(List<ChunkPos> chunks) {
    Map<RecordKey, BlockPos> found = new HashMap<>();
    forEachAttached(chunks, found::put);
    return found;
  }

  /** As {@link #attachedIn}, without holding them. The action must not use this transaction. */
  void forEachAttached(List<ChunkPos> chunks, BiConsumer<RecordKey, BlockPos> action);

  /** Describes the segments with ids from {@code fromId} to {@code toId}, in order. */
  List<SegmentInfo> segmentInfos(Log log, long fromId, long toId);

  /** Returns the ids, within a range, of the segments of edits that may have one in a box. */
  SortedSet<Long> indexedSegments(Box box, long fromId, long toId);

  /** Returns the dimensions that have history. */
  List<Integer> indexedDimensions();

  /** Returns the first span in the index of actors; see {@link ActorSpan}. */
  OptionalLong firstActorSpan();

  /** Returns the spans, within a range, in which an actor made a change. */
  List<Long> actorSpans(String actor, long first, long last);

  List<String> indexedActors();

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
