package dev.worldstore;

import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of one type; a {@link Change} writes them. Each call sees one revision, with
 * all committed changes. Maps are by id, and are the caller's to keep.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> Every method may block on the disk: {@link World#readAsync} moves it off the
 * game thread.
 *
 * <p><b>Failures.</b> A record that cannot be decoded, or fails its type's check, stays as it is.
 * Asking for it alone throws {@link WorldStoreException.Invalid}; a map leaves it out, with a
 * {@link Warning.Kind#RECORD_SKIPPED} that names it. A limit outside 1 to 1,000,000 is invalid. An
 * answer of more than 1,000,000 records or 256 MiB throws {@link
 * WorldStoreException.LimitExceeded}.
 *
 * @param <T> the game's class
 */
public interface Repository<T> {
  /** Returns one record. */
  Optional<T> get(String id);

  /** Returns the number of records. */
  long count();

  /** Returns up to {@code limit} records with ids after {@code afterId}, or from the first. */
  SortedMap<String, T> scan(@Nullable String afterId, int limit);

  /**
   * Returns the records with a key in one of the type's indexes.
   *
   * @throws WorldStoreException.Invalid if the type has no such index
   * @throws WorldStoreException.ReadOnly if the index is new, and the world takes no commits to
   *     build it
   */
  SortedMap<String, T> find(String index, String key);

  /** Returns one page of {@link #find(String, String)}, as {@link #scan} does. */
  SortedMap<String, T> find(String index, String key, @Nullable String afterId, int limit);

  /** Returns the records of this type whose parent is {@code parent}. */
  SortedMap<String, T> childrenOf(RecordKey parent);

  /** Returns the records whose position lies in a box of any size. */
  SortedMap<String, T> in(Box box);

  /** Returns the record attached to a block. */
  Optional<T> attachedTo(BlockPos block);

  /** Returns the records attached to blocks in a box of any size. */
  Map<BlockPos, T> attachedIn(Box box);
}
