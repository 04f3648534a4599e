package dev.worldstore;

/**
 * Gives a world's unused space back to the disk, while the game runs and without a second copy. It
 * is immutable, and any thread may call it. {@link #run} and {@link #preview} block, so call them
 * off the game thread; the work is done in small steps, between which changes are saved as usual.
 *
 * <p>Chunks are dropped by ordinary changes, whose actor is {@link #ACTOR}, and listeners hear of
 * them. If the work is stopped half way, even by a crash, the world is whole and it can be run
 * again.
 */
public interface Compaction {
  /** The actor of the changes that drop chunks. */
  String ACTOR = "worldstore compact";

  /**
   * Also drops the chunks of the box's dimension that lie wholly outside it: their edits, stored
   * blocks, layers and attached records. Given several boxes, it keeps what any of them touches.
   * Other dimensions, and records that are not attached, stay.
   */
  Compaction dropOutside(Box keep);

  /**
   * Also drops the stored chunks that are {@linkplain StoredChunk.Origin#GENERATED as generated},
   * with their layers, unless they have edits or attached records.
   */
  Compaction dropGenerated();

  /** Returns what {@link #run} would do, and changes nothing. A read-only world will do. */
  Result preview();

  /**
   * Does the work.
   *
   * @throws WorldStoreException.ReadOnly if the world is open for reading only, or chunks are to be
   *     dropped and it takes no commits
   * @throws WorldStoreException if the file cannot be written, a long read keeps its log from being
   *     emptied, or the thread is interrupted
   */
  Result run();

  /** What was done, or would be. */
  interface Result {
    /** Returns the number of chunks dropped. */
    long droppedChunks();

    /** Returns the number of edits in them. */
    long droppedEdits();

    /** Returns the size of the database before. */
    long bytesBefore();

    /** Returns its size afterwards; in a preview, an estimate that leaves the journal as it is. */
    long bytesAfter();
  }
}
