package dev.worldstore.lab;

import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.lab.map.Grid;
import java.time.Duration;
import java.time.Instant;

/** Where and when some edits of one actor lie. */
record Extent(
    Box box, Instant since, Instant until, long firstRevision, long lastRevision, long edits) {
  static final Duration MAX_PAUSE = Duration.ofMinutes(10);
  private static final int MAX_GAP_BLOCKS = 24;

  static Extent of(History.Edit edit) {
    return new Extent(
        Box.of(edit.position()), edit.time(), edit.time(), edit.revision(), edit.revision(), 1);
  }

  /** Returns whether the two are close enough, in place and time, to be one visit. */
  boolean isNear(Extent other) {
    return gap(box.minX(), box.maxX(), other.box.minX(), other.box.maxX()) <= MAX_GAP_BLOCKS
        && gap(box.minZ(), box.maxZ(), other.box.minZ(), other.box.maxZ()) <= MAX_GAP_BLOCKS
        && !other.until.isBefore(since.minus(MAX_PAUSE))
        && !other.since.isAfter(until.plus(MAX_PAUSE));
  }

  private static long gap(long min, long max, long otherMin, long otherMax) {
    return Math.max(min - otherMax, otherMin - max);
  }

  Extent with(Extent other) {
    return new Extent(
        Grid.union(box, other.box),
        since.isBefore(other.since) ? since : other.since,
        until.isAfter(other.until) ? until : other.until,
        Math.min(firstRevision, other.firstRevision),
        Math.max(lastRevision, other.lastRevision),
        edits + other.edits);
  }
}
