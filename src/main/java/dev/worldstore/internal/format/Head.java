package dev.worldstore.internal.format;

/**
 * A world's revision, hashes, counts and times, in one row. Every transaction that saves changes
 * rewrites it.
 *
 * @param historyFloor history is whole for the revisions after this one
 * @param redoFloor the journal can replay the revisions after this one
 */
public record Head(Mark mark, long historyFloor, long redoFloor, Counts counts, Usage usage) {
  /** How much the world holds. */
  public record Counts(
      long edits,
      long editedChunks,
      long storedChunks,
      long records,
      long attached,
      long operations) {
    public static final Counts ZERO = new Counts(0, 0, 0, 0, 0, 0);

    public Counts plus(Counts more) {
      return new Counts(
          edits + more.edits,
          editedChunks + more.editedChunks,
          storedChunks + more.storedChunks,
          records + more.records,
          attached + more.attached,
          operations + more.operations);
    }
  }

  /** What changes without a revision. Times are in milliseconds. */
  public record Usage(long lastSaved, long lastPlayed, long playTime, long lastId) {
    public Usage withLastId(long id) {
      return new Usage(lastSaved, lastPlayed, playTime, id);
    }
  }

  public static Head empty(long time) {
    return new Head(Mark.START, 0, 0, Counts.ZERO, new Usage(time, time, 0, 0));
  }

  public long revision() {
    return mark.revision();
  }

  public Head withUsage(Usage usage) {
    return new Head(mark, historyFloor, redoFloor, counts, usage);
  }

  public Head withFloors(long historyFloor, long redoFloor) {
    return new Head(mark, historyFloor, redoFloor, counts, usage);
  }
}
