package dev.worldstore;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Named moments that a running world can return to: quick save and quick load, or an arena's reset.
 * A point holds only what has changed since, and lasts until it is deleted.
 *
 * <p><b>Threads.</b> Any thread may call it.
 *
 * <p><b>Blocking.</b> Saving and deleting are commits, which wait only while the queue is full; the
 * first of them reads the points' names. Listing and returning flush, then block on the disk.
 *
 * <p><b>Failures.</b> Only {@link #list} works in a world that takes no commits; the rest throw
 * {@link WorldStoreException.ReadOnly} there, and {@link WorldStoreException.Conflict} while
 * another thread returns.
 */
public interface SavePoints {
  /**
   * Makes all that is committed a point, in place of any that has this name, and returns its
   * revision. It is durable when that revision is. Marks that wait in a {@link DirtySet} are not
   * committed, so call {@link Autosave#saveNow} first.
   *
   * @param name any text of 1 to 255 characters
   * @throws WorldStoreException.LimitExceeded if the world has 256 other points
   */
  long save(String name);

  /** As {@link #save(String)}, with a picture of up to 1 MiB in any format. */
  long save(String name, byte[] thumbnail);

  /**
   * Gives the world the contents that it had at a point, by committing the differences, and
   * flushes. All points stay valid. The marks of dirty sets are dropped, and a change that was
   * started before the return ended throws {@link WorldStoreException.Conflict} at its commit. A
   * return that a crash cuts short is finished when the world is next opened for writing.
   *
   * @throws WorldStoreException.NotFound if there is no such point
   * @throws WorldStoreException.SpecMismatch if the world is open with a terrain, and the point is
   *     from before an upgrade of the generator
   */
  Returned returnTo(String name);

  /** Returns the points, oldest first. */
  List<Point> list();

  /** Deletes a point, and returns whether there was one. */
  boolean delete(String name);

  /** A save point. Immutable. */
  interface Point {
    /** Returns the name that it was saved under. */
    String name();

    /** Returns the revision of the change that saved it. */
    long revision();

    /** Returns when it was saved. */
    Instant time();

    /** Returns the world's {@link World#contentHash} at the point. */
    String contentHash();

    /**
     * Returns the size of the old values that are kept because they differ at the next point or
     * now.
     */
    long pinnedBytes();

    /** Returns a copy of its picture, if it has one. */
    Optional<byte[]> thumbnail();
  }

  /** What the game must load again after a return. Immutable. */
  interface Returned {
    /** Returns the last revision of the return. */
    long revision();

    /**
     * Returns the chunks whose blocks, layers or attached records changed. Listeners hear of them
     * too.
     */
    Set<ChunkPos> chunks();

    /** Returns the records that came, went or changed. Listeners hear of them too. */
    Set<RecordKey> records();

    /** Returns whether the log of operations was rewritten, so that it must be replayed whole. */
    boolean operationsChanged();
  }
}
