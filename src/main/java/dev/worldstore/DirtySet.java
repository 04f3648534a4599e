package dev.worldstore;

import java.util.Collection;
import java.util.function.Supplier;

/**
 * The records of one type that have changed or died since they were last saved, so that saving
 * costs only those.
 *
 * <p>Drain it into the same change as the blocks and inventories that changed with those records:
 * what is saved at different moments can be duplicated by a crash. Closing the world, or yielding
 * authority, saves the marks that are left.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> Draining reads where {@link Change#put} does. Nothing else blocks.
 *
 * <p><b>Failures.</b> Only draining checks ids and values.
 *
 * @param <T> the game's class
 */
public interface DirtySet<T> {
  /** Marks a record as changed. {@code value} is asked once, when the set is drained. */
  void markChanged(String id, Supplier<? extends T> value);

  /**
   * Marks a change that may be saved a second late, such as a step or a turn. If the set is drained
   * each tick, each drain takes a slice of these marks. {@code value} may be asked more than once.
   * A record that is marked as changed stays so, and one that is marked as deleted stays deleted.
   */
  void markMoved(String id, Supplier<? extends T> value);

  /** Marks a record as deleted. */
  void markDeleted(String id);

  /** Returns the number of marks. */
  int size();

  /**
   * Puts and deletes the marked records in a change, on the calling thread: all that changed or
   * died, and those of the moved that are due. The marks are cleared when the change commits, so
   * one that conflicts or is abandoned loses nothing. If the change is nine tenths full the rest
   * stay marked; an {@link Autosave} then goes on with another. So a record's parent need not exist
   * yet, the order of the marks does not matter, and marked records may swap unique keys.
   *
   * @return how many it wrote
   * @throws WorldStoreException as {@link Change#put} does, or if a supplier throws; that record's
   *     mark is dropped, so that it cannot keep the others from being saved
   */
  int drainInto(Change change);

  /** As {@link #drainInto(Change)}, for all marks of some ids. */
  int drainInto(Change change, Collection<String> ids);

  /**
   * As {@link #drainInto(Change)}, for all marks of the records that are in a box or were last
   * saved in it. Call it when a chunk unloads: once the change is committed, a read of the box
   * gives exactly the records that were there. It <i>reads</i> the box, and asks each mark's value
   * for its position.
   */
  int drainInto(Change change, Box box);
}
