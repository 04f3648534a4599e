package dev.worldstore.internal.storage;

/**
 * One row of a {@link Log}.
 *
 * <p>Its id is the first revision of its range, times 2^20, plus its part. A large batch becomes
 * several parts with one range, so that a look-up decodes little.
 *
 * @param minTime the earliest time of its changes, in {@link Log#CHANGES}; when it was first saved,
 *     in {@link Log#EDITS}; else 0
 * @param maxTime the latest, likewise
 * @param items how many changes, runs or effects it holds
 */
@SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
public record Segment(
    long id, long lastRevision, long minTime, long maxTime, int items, byte[] data) {
  private static final int PART_BITS = 20;

  public static long firstId(long revision) {
    return revision << PART_BITS;
  }

  public static long lastId(long revision) {
    return firstId(revision + 1) - 1;
  }

  /** Returns the first revision of the row with an id. */
  public static long revisionOf(long id) {
    return id >> PART_BITS;
  }

  public long firstRevision() {
    return revisionOf(id);
  }

  public boolean isFirstPart() {
    return id == firstId(firstRevision());
  }

  /** Returns its name in an error message. */
  public String describe(Log log) {
    return "The " + log.table() + " row for revisions " + firstRevision() + " to " + lastRevision;
  }
}
