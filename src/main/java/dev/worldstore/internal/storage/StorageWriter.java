package dev.worldstore.internal.storage;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Head;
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

  /** Puts and deletes records, with their index entries. No key may come twice. */
  void writeRecords(List<RecordWrite> writes);

  /** Adds a segment, or replaces the one with its id. */
  void putSegment(Log log, Segment segment);

  void deleteSegment(Log log, long id);

  /** Lists a segment of record history under some keys. */
  void indexKeys(long id, Collection<Long> keys);

  void unindexKeys(long id, Collection<Long> keys);

  /** Adds rows of a segment of {@link Log#EDITS} to the history index, or replaces them. */
  void indexSegment(long id, List<CellRow> rows);

  /** Takes a segment out of the index. Without its cells, that reads the whole index. */
  void unindexSegment(long id, @Nullable Collection<HistoryCell> cells);

  /** Adds rows to the index of actors, unless it has them. */
  void indexActors(List<ActorSpan> rows);

  void unindexActorsBefore(long span);

  /** Deletes the metadata, block names, records, operations, save points and journal. */
  void clearAllButChunks();

  /** Returns once the transaction would survive a power cut. */
  void commit();
}
