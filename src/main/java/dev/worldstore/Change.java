package dev.worldstore;

import dev.worldstore.internal.change.ChangeBuilder;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;

/**
 * Writes that are saved together or not at all. A change is invisible until {@link #commit}, and
 * one that is abandoned costs nothing. Values are checked, encoded and copied when they are given,
 * so the game may alter them at once.
 *
 * <p><b>Reads through a change</b> see its own writes, and are preconditions: if another change
 * writes what was read, {@code commit} throws {@link WorldStoreException.Conflict}.
 *
 * <p><b>Threads.</b> One thread at a time builds a change, over a whole tick if need be.
 *
 * <p><b>Blocking.</b> Methods that say that they read may block on the disk, and so may the first
 * use of a record type with indexes: see {@link World#repository}. {@code commit} waits while the
 * queue is full. Nothing else blocks.
 *
 * <p><b>Failures.</b> A bad value or an unknown block id throws {@link
 * WorldStoreException.Invalid}. A value past its limit, or one that takes the change past its cap
 * (4,194,304 edited blocks, and a quarter of the queue's bytes up to 16 MiB), throws {@link
 * WorldStoreException.LimitExceeded}. Either way the change stays usable, without that write. Reads
 * of records fail as in a {@link Repository}. Once the change is committed, using it throws {@link
 * IllegalStateException}.
 */
public sealed interface Change permits ChangeBuilder {
  /** Sets a block in dimension 0. Setting what lies under the edits removes the edit. */
  default Change setBlock(int x, int y, int z, int block) {
    return setBlock(0, x, y, z, block);
  }

  /** Sets a block. {@link World#NO_BLOCK} removes the edit. */
  Change setBlock(int dimension, int x, int y, int z, int block);

  /** Sets the block at a position, in that position's dimension. */
  default Change setBlock(BlockPos at, int block) {
    return setBlock(at.dimension(), at.x(), at.y(), at.z(), block);
  }

  /** Removes an edit in dimension 0, so that what lies under it shows again. */
  default Change removeEdit(int x, int y, int z) {
    return setBlock(0, x, y, z, World.NO_BLOCK);
  }

  /** Removes an edit. */
  default Change removeEdit(int dimension, int x, int y, int z) {
    return setBlock(dimension, x, y, z, World.NO_BLOCK);
  }

  /** Sets every block of a box. {@link World#NO_BLOCK} removes its edits. */
  Change fill(Box box, int block);

  /**
   * Stores whole chunks as given, and clears the earlier edits in them. The box must begin and end
   * at chunk borders, and the array must cover it in the order of {@link Box#index}.
   */
  Change putChunks(Box box, int[] blocks, StoredChunk.Origin origin);

  /** As {@link #putChunks(Box, int[], StoredChunk.Origin)}, with unsigned ids. */
  Change putChunks(Box box, short[] blocks, StoredChunk.Origin origin);

  /** As {@link #putChunks(Box, int[], StoredChunk.Origin)}, with unsigned ids. */
  Change putChunks(Box box, byte[] blocks, StoredChunk.Origin origin);

  /**
   * Stores a layer of one byte a block, such as light, for whole chunks. Blocks are untouched. The
   * box and the array are as for {@link #putChunks(Box, int[], StoredChunk.Origin)}.
   */
  Change putLayer(Box box, String layer, byte[] values);

  /**
   * Removes whole chunks: their stored blocks, layers and edits. The box must begin and end at
   * chunk borders.
   */
  Change removeChunks(Box box);

  /**
   * Saves a record, whose id is 1 to 255 characters. This reads if the type has a unique index or a
   * parent, or if a later version of the type has been saved in this world.
   *
   * @throws WorldStoreException.AlreadyExists if another record has its key in a unique index
   * @throws WorldStoreException.Invalid if it fails its type's check, would lie below itself, or
   *     would replace a record of a later version
   */
  <T> Change put(RecordType<T> type, String id, T value);

  /** Deletes a record, if there is one. Its children stay: see {@link #deleteTree}. */
  default Change delete(RecordType<?> type, String id) {
    return delete(type.key(id));
  }

  /** Deletes a record of any type. */
  Change delete(RecordKey key);

  /** Deletes a record and all below it, reading through the change; returns how many there were. */
  int deleteTree(RecordKey root);

  /**
   * Attaches a record to a block; a block has at most one of each type. It goes with the next
   * change that writes to that position (also by {@code fill}, {@code putChunks} or {@code
   * removeChunks}), unless that change attaches it again or keeps it. It reads and throws as {@link
   * #put} does.
   */
  <T> Change attach(RecordType<T> type, BlockPos block, T value);

  /** Deletes the record of a type that is attached to a block. */
  Change detach(RecordType<?> type, BlockPos block);

  /** Keeps the records attached in a box, whatever blocks this change writes there. */
  Change keepAttached(Box box);

  /**
   * Appends an operation of a registered type to the world's log. The values come in the order of
   * its parameters; those at the end that have defaults may be left out. Each is rounded and
   * brought into its range, and then the type's clamp runs. During a {@linkplain Operations replay}
   * nothing is appended.
   *
   * @return the values as they are saved, which are what the game must apply
   * @throws WorldStoreException.Invalid if a value is not finite, the result is out of bounds, or
   *     this very type was not given to {@link WorldOptions#withOperationTypes}
   * @throws IllegalStateException if another thread is replaying
   */
  Operation addOperation(OperationType type, double... values);

  /** Sets an item of metadata. */
  <T> Change set(Property<T> property, T value);

  /** Makes an item of metadata absent. */
  Change unset(Property<?> property);

  /** Reads a block in dimension 0 through the change. */
  default int getBlock(int x, int y, int z) {
    return getBlock(0, x, y, z);
  }

  /** Reads a block through the change. */
  int getBlock(int dimension, int x, int y, int z);

  /** Reads the block at a position through the change. */
  default int getBlock(BlockPos at) {
    return getBlock(at.dimension(), at.x(), at.y(), at.z());
  }

  /** Reads a record through the change. */
  <T> Optional<T> get(RecordType<T> type, String id);

  /** Reads an item of metadata through the change. */
  <T> Optional<T> get(Property<T> property);

  /** Reads the record attached to a block through the change. */
  <T> Optional<T> getAttached(RecordType<T> type, BlockPos block);

  /** Reads the records with a key in an index through the change, by id. */
  <T> SortedMap<String, T> find(RecordType<T> type, String index, String key);

  /** Reads the keys of a record's children through the change. */
  List<RecordKey> children(RecordKey parent);

  /** Returns how much of its cap the change has used, from 0 to 1, for splitting bulk work. */
  double fullness();

  /**
   * Makes the change visible to every reader and queues it for saving. It does no I/O, but waits
   * while the queue is full. It survives a crash once it is {@linkplain World#whenDurable durable},
   * normally some 50 ms later. A change with no writes takes no revision.
   *
   * @return its revision, or the world's if it has no writes
   * @throws WorldStoreException.Conflict if something that it read has been written since
   * @throws WorldStoreException.Invalid if it leaves a record under a parent that does not exist
   * @throws WorldStoreException.ReadOnly if the world takes no commits
   * @throws WorldStoreException if the thread is interrupted while the queue is full, or the writer
   *     has stopped; the change is not committed
   */
  long commit();

  /**
   * As {@link #commit}, but never waits: empty if the queue is full, and the change stays usable.
   */
  OptionalLong tryCommit();
}
