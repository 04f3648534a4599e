package dev.worldstore.internal.storage;

/**
 * A row of the index of actors: an actor made a change within a span of 8,192 revisions. Spans keep
 * the index small, and let most batches leave it alone.
 *
 * <p>The index is whole for the spans after its first. Format 1 had none, so a reader searches the
 * journal itself up to there.
 */
public record ActorSpan(String actor, long span) {
  private static final int SPAN_BITS = 13;

  public static long spanOf(long revision) {
    return revision >> SPAN_BITS;
  }

  public static long firstRevision(long span) {
    return span << SPAN_BITS;
  }
}
