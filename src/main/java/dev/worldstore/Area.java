package dev.worldstore;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * The blocks of a box and the records that lie in it, all at one revision.
 *
 * <p><b>Threads.</b> It is immutable. Any thread may call it.
 *
 * <p><b>Blocking.</b> None: it is in memory.
 *
 * <p><b>Failures.</b> Records are decoded when asked for, and fail as in a {@link Repository}.
 */
public interface Area extends Blocks {
  /** Returns the records of a type whose position lies in the box, by id. */
  <T> SortedMap<String, T> records(RecordType<T> type);

  /** Returns the records of a type that are attached to blocks of the box. */
  <T> Map<BlockPos, T> attached(RecordType<T> type);

  /** Returns the records of every type. */
  List<RawRecord> rawRecords();
}
