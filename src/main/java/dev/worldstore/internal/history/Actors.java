package dev.worldstore.internal.history;

import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.ActorSpan;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.SegmentInfo;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Finds who made the changes that history keeps, and about when. */
final class Actors {
  private Actors() {}

  /** Returns every actor, or at least all of {@code wanted} if history has them all. */
  static Set<String> known(StorageReader db, Set<String> wanted) {
    if (wanted.stream().allMatch(actor -> !spansOf(db, actor, 0, Long.MAX_VALUE).isEmpty())) {
      return wanted;
    }
    Set<String> known = new HashSet<>(db.indexedActors());
    List<SegmentInfo> rows = db.segmentInfos(Log.CHANGES, 0, Segment.lastId(unindexedUpTo(db)));
    for (int i = rows.size() - 1; i >= 0 && !known.containsAll(wanted); i--) {
      JournalReader.changesAt(db, rows.get(i).lastRevision())
          .stamps()
          .forEach(stamp -> known.add(stamp.actor()));
    }
    return known;
  }

  /** Returns the parts of a selection in which its actors may have made changes, in order. */
  static List<Selection> partsOf(StorageReader db, Selection selection) {
    SortedSet<Long> spans = new TreeSet<>();
    for (String actor : selection.actors()) {
      spans.addAll(spansOf(db, actor, selection.first(), selection.last()));
    }
    List<Selection> parts = new ArrayList<>();
    long first = 0;
    long last = unindexedUpTo(db);
    for (long span : spans) {
      if (ActorSpan.firstRevision(span) > last + 1) {
        parts.add(selection.within(first, last));
        first = ActorSpan.firstRevision(span);
      }
      last = Math.max(last, ActorSpan.firstRevision(span + 1) - 1);
    }
    parts.add(selection.within(first, last));
    return parts;
  }

  private static List<Long> spansOf(StorageReader db, String actor, long first, long last) {
    // PostgreSQL refuses a NUL even in a question, and no actor has one.
    return actor.indexOf(0) >= 0
        ? List.of()
        : db.actorSpans(actor, ActorSpan.spanOf(first), ActorSpan.spanOf(last));
  }

  private static long unindexedUpTo(StorageReader db) {
    OptionalLong span = db.firstActorSpan();
    return span.isEmpty() ? db.revision() : ActorSpan.firstRevision(span.getAsLong() + 1) - 1;
  }
}
