package dev.worldstore;

/**
 * Gives a world's unused space back to the disk, while the game runs and without a second copy. The
 * work is done in small steps, between which changes are saved as usual. Chunks are dropped by
 * ordinary changes, whose actor is {@link #ACTOR}, and listeners hear of them.
 *
 * <p><b>Threads.</b> It is immutable. Any thread may call it.
 *
 * <p><b>Blocking.</b> {@link #run} and {@link #preview} flush, then block on the disk, so keep them
 * off the game's thread.
 *
 * <p><b>Failures.</b> If the work is stopped half way, even by a crash, the world is whole and it
 * can be run again.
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

  /**
   * Also encodes the stored chunks in about a fifth fewer bytes, which take several times as long
   * to decode. Their contents stay the same. A chunk that is stored again is encoded as usual.
   */
  Compaction dense();

  /** Returns what {@link #run} would do, and changes nothing. A read-only world will do. */
  Result preview();

  /**
   * Does the work.
   *
   * @throws WorldStoreException.ReadOnly if the world is open for reading only, or chunks are to be
   *     dropped and it takes no commits
   * @throws WorldStoreException.Damaged if a chunk that it has to read is damaged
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
