package dev.worldstore.internal.storage;

/** A {@link Segment} without its data, and so without the check of its checksum. */
public record SegmentInfo(
    long id, long lastRevision, long minTime, long maxTime, int items, int bytes) {
  public long firstRevision() {
    return Segment.revisionOf(id);
  }
}
