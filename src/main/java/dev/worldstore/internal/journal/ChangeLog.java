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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The time and actor of each change in a range of revisions. The chain hash is saved only at the
 * range's two ends: those between are worked out from the changes' effects.
 */
public record ChangeLog(Mark before, long chainAfter, List<Stamp> stamps) {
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
    Set<String> actorsOfSpan = new HashSet<>();
    long span = -1;
    for (int i = 0; i < stamps.size(); i++) {
      if (span != ActorSpan.spanOf(before.revision() + 1 + i)) {
        span = ActorSpan.spanOf(before.revision() + 1 + i);
        actorsOfSpan.clear();
      }
      String actor = stamps.get(i).actor;
      if (actorsOfSpan.add(actor)) {
        rows.add(new ActorSpan(actor, span));
      }
    }
    return rows;
  }

  /** Returns this range and the one that follows it as one. */
  ChangeLog followedBy(ChangeLog next) {
    List<Stamp> all = new ArrayList<>(stamps);
    all.addAll(next.stamps);
    return new ChangeLog(before, next.chainAfter, all);
  }

  public Segment toSegment() {
    Map<String, Integer> actors = new LinkedHashMap<>();
    ByteSink actorColumn = new ByteSink(stamps.size() + 10);
    ByteSink out = new ByteSink(stamps.size() * 4 + 64);
    out.fixed(before.chainHash()).fixed(before.contentHash()).fixed(chainAfter);
    String actor = null;
    int actorNumber = 0;
    long time = 0;
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < stamps.size(); i++) {
      Stamp stamp = stamps.get(i);
      out.signed(stamp.time - time);
      time = stamp.time;
      min = Math.min(min, time);
      max = Math.max(max, time);
      if (!stamp.actor.equals(actor)) {
        actor = stamp.actor;
        Integer known = actors.putIfAbsent(actor, actors.size());
        actorNumber = known == null ? actors.size() - 1 : known;
      }
      actorColumn.unsigned(actorNumber);
    }
    out.unsigned(actors.size());
    actors.keySet().forEach(out::text);
    byte[] data = Compression.pack(out.raw(actorColumn.toArray()).toArray());
    return new Segment(
        Segment.firstId(before.revision() + 1), lastRevision(), min, max, stamps.size(), data);
  }

  public static ChangeLog of(Segment segment) {
    String what = segment.describe(Log.CHANGES);
    ByteSource in = new ByteSource(Compression.unpack(segment.data(), what), what);
    Mark before = new Mark(segment.firstRevision() - 1, in.fixed(), in.fixed());
    long chainAfter = in.fixed();
    long[] times =
        new long[in.within(segment.lastRevision() - before.revision(), 1, SEGMENT_CHANGES)];
    for (int i = 0; i < times.length; i++) {
      times[i] = in.signed() + (i == 0 ? 0 : times[i - 1]);
    }
    String[] actors = new String[in.upTo(times.length)];
    Arrays.setAll(actors, i -> in.text());
    List<Stamp> stamps = new ArrayList<>(times.length);
    for (long time : times) {
      stamps.add(new Stamp(time, actors[in.upTo(actors.length - 1)]));
    }
    in.expectEnd();
    return new ChangeLog(before, chainAfter, stamps);
  }
}
