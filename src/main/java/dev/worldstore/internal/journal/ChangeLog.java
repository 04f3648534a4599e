package dev.worldstore.internal.journal;

import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.storage.ActorSpan;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The time and actor of each change in a range of revisions. The chain hash is saved only at the
 * range's two ends: those between are worked out from the changes' effects.
 */
public record ChangeLog(Mark before, long chainAfter, Stamps stamps) {
  /** The most changes in one segment. */
  public static final int SEGMENT_CHANGES = 1024;

  /** When, in milliseconds, and by whom a change was made. */
  public record Stamp(long time, String actor) {}

  public long lastRevision() {
    return before.revision() + stamps.size();
  }

  public Stamp stamp(long revision) {
    return stamps.get((int) (revision - before.revision() - 1));
  }

  /** Returns its rows in the index of actors. */
  public Set<ActorSpan> actorSpans() {
    Set<ActorSpan> rows = new HashSet<>();
    long[] lastSpans = new long[stamps.actors().size()];
    Arrays.fill(lastSpans, -1);
    for (int i = 0; i < stamps.size(); i++) {
      long span = ActorSpan.spanOf(before.revision() + 1 + i);
      if (lastSpans[stamps.actorNumber(i)] != span) {
        lastSpans[stamps.actorNumber(i)] = span;
        rows.add(new ActorSpan(stamps.actor(i), span));
      }
    }
    return rows;
  }

  /** Returns this range and the one that follows it as one. */
  ChangeLog followedBy(ChangeLog next) {
    List<Stamp> all = new ArrayList<>(stamps);
    all.addAll(next.stamps);
    return new ChangeLog(before, next.chainAfter, Stamps.copyOf(all));
  }

  public Segment toSegment() {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < stamps.size(); i++) {
      min = Math.min(min, stamps.time(i));
      max = Math.max(max, stamps.time(i));
    }
    ByteSink out = new ByteSink(stamps.size() * 4 + 64);
    out.fixed(before.chainHash()).fixed(before.contentHash()).fixed(chainAfter);
    byte[] data = Compression.pack(stamps.write(out).toArray());
    return new Segment(
        Segment.firstId(before.revision() + 1), lastRevision(), min, max, stamps.size(), data);
  }

  public static ChangeLog of(Segment segment) {
    String what = segment.describe(Log.CHANGES);
    ByteSource in = new ByteSource(Compression.unpack(segment.data(), what), what);
    Mark before = new Mark(segment.firstRevision() - 1, in.fixed(), in.fixed());
    long chainAfter = in.fixed();
    Stamps stamps =
        Stamps.read(in, in.within(segment.lastRevision() - before.revision(), 1, SEGMENT_CHANGES));
    in.expectEnd();
    return new ChangeLog(before, chainAfter, stamps);
  }
}
