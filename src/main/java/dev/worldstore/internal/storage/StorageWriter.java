package dev.worldstore.internal.storage;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.StoredRecord;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A transaction that may write. Its reads see its own writes. */
public interface StorageWriter extends StorageReader {
  void putHead(Head head);

  /** Sets an item of metadata, or removes it for null. */
  void putMeta(String key, @Nullable String value);

  void putBlockName(int id, String name);

  /** Saves each chunk's runs; empty runs remove its row. */
  void putEdits(List<ChunkPos> chunks, List<byte[]> runs);

  /** Saves each stored chunk; an empty one removes its row. */
  void putChunks(List<ChunkPos> chunks, List<ChunkData> data);

  /**
   * Replaces a record, with its index entries. Null stands for none; one of the two is not null.
   */
  void replaceRecord(@Nullable StoredRecord stored, @Nullable StoredRecord replacement);

  /**
   * Returns a record's row as it stands, whether or not it passes its checksum, so that it can be
   * replaced. Its digest is the one that was saved.
   */
  @Nullable StoredRecord uncheckedRecord(RecordKey key);

  /** Adds a segment, or replaces the one with its id. */
  void putSegment(Log log, Segment segment);

  void deleteSegment(Log log, long id);

  /** Adds rows of a segment of {@link Log#EDITS} to the history index, or replaces them. */
  void indexSegment(long id, List<CellRow> rows);

  /** Takes a segment out of the index. Without its cells, that reads the whole index. */
  void unindexSegment(long id, @Nullable Collection<HistoryCell> cells);

  /** Deletes the metadata, block names, records, operations and journal. */
  void clearAllButChunks();

  /** Returns once the transaction would survive a power cut. */
  void commit();
}
