package dev.worldstore;

import java.time.Instant;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The past of records: their versions, and the items that went in and out of them. It covers {@link
 * Player}, and the types with {@link RecordType#withStacks} or {@link RecordType#withVersions}.
 * Items have their names of today.
 *
 * <p><b>Threads.</b> Any thread may call it. One thread at a time uses a stream.
 *
 * <p><b>Blocking.</b> Every method flushes, then blocks on the disk, so a game calls it through
 * {@link World#readAsync}.
 *
 * <p><b>Failures.</b> Only {@link #restore} needs a world that takes commits.
 */
public interface RecordHistory {
  /**
   * Returns the moves of the matching changes, oldest first. The stream reads as it goes, and need
   * not be closed. An actor is found through an index.
   *
   * @throws WorldStoreException.Invalid if the filter has a box or a block
   */
  Stream<Move> moves(History.Filter filter);

  /** As {@link #moves(History.Filter)}, in one record, which is found through an index. */
  Stream<Move> moves(RecordKey key, History.Filter filter);

  /** Returns the records that hold an item now, with how many. An index finds them. */
  SortedMap<RecordKey, Long> holders(String item);

  /** Returns the versions of a record that are kept, oldest first, as a stream like the moves. */
  default Stream<Version> versions(RecordKey key) {
    return versions(key, History.Filter.all());
  }

  /**
   * As {@link #versions(RecordKey)}, for the matching changes. A range of revisions skips the rest.
   *
   * @throws WorldStoreException.Invalid if the filter has a box or a block
   */
  Stream<Version> versions(RecordKey key, History.Filter filter);

  /** Returns a record of any type as it is now. */
  Optional<RawRecord> read(RecordKey key);

  /**
   * Returns a record as it was at a revision, or nothing if there was none. Where a type keeps a
   * version only when its stacks change, the stacks are exact, and the other fields are those of
   * the nearest version.
   *
   * @throws WorldStoreException.NotFound if there is no such revision, or the type's versions do
   *     not reach back to it
   */
  Optional<RawRecord> read(RecordKey key, long revision);

  /**
   * Puts a record back as {@link #read} gives it, in a change by {@code actor}, and tells {@link
   * WorldListener#onRecordsChanged}. No other record changes, so this can make items.
   *
   * @return the change's revision
   * @throws WorldStoreException.NotFound as {@link #read}, or if there was no such record
   * @throws WorldStoreException.Invalid if its unique key is taken, or its parent is gone
   */
  long restore(RecordKey key, long revision, String actor);

  /**
   * An item whose count a change altered in a record. A plain value.
   *
   * @param delta how many the record gained; below 0 if it lost them
   */
  record Move(long revision, Instant time, String actor, RecordKey key, String item, long delta) {}

  /**
   * A record as a change left it. A plain value.
   *
   * @param record null if the change removed it
   */
  record Version(long revision, Instant time, String actor, @Nullable RawRecord record) {}

  /**
   * Items that a rollback could not put back. A plain value.
   *
   * @param key the record that the reason is about
   */
  record Shortfall(Reason reason, RecordKey key, String item, long count) {}

  /** Why a rollback could not put items back. */
  enum Reason {
    /** The record had gained them, and no longer has them. */
    SPENT,
    /** The record has no room for them, so they stay where they are. */
    FULL,
    /** The record that they came from is gone, so they stay where they are. */
    GONE,
    /** The record lost them, and no record gained them, so there are none to take back. */
    USED_UP,
    /** The record gained them, and no record lost them, so it keeps them. */
    NO_SOURCE,
    /** They were still in the record when the rollback took it away with its block. */
    REMOVED,
    /**
     * They lay in a chest that was broken, and this record may have got them at about that time, as
     * they were or inside another item. The chest comes back without them.
     */
    PICKED_UP
  }
}
