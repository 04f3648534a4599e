package dev.worldstore.internal.folder.repair;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Care;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.SegmentFile;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.folder.backup.SegmentList.Live;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.maintenance.JournalWalk;
import dev.worldstore.internal.storage.JournalRows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that is left of a world's changes: the journal in its file, and its segments. */
final class Journal {
  /**
   * The changes after one revision and up to another, from one place.
   *
   * @param segment null for the file's own journal
   */
  record Leg(@Nullable Live segment, long from, long to) {
    boolean follows(long revision) {
      return from <= revision && revision < to;
    }
  }

  /**
   * A way through the journal that the chain has confirmed.
   *
   * @param firstNames the block names that are known at its start
   * @param lastNames and at its end
   */
  record Route(
      List<Leg> legs, Mark end, Map<Integer, String> firstNames, Map<Integer, String> lastNames) {}

  private final SlotFolder folder;
  private final ReadableParts own;
  private final List<Leg> segments = new ArrayList<>();
  private final SortedSet<String> problems = new TreeSet<>();

  Journal(SlotFolder folder, ReadableParts own) {
    this.folder = folder;
    this.own = own;
    // A world that was closed ends at its mark, even if a crash kept a restore from saying so here.
    DurableMark mark = DurableMark.read(folder);
    long end = mark != null && mark.closed() ? mark.mark().revision() : Long.MAX_VALUE;
    for (Live segment : SegmentList.ofAny(folder).live()) {
      if (segment.name().from() <= end) {
        segments.add(new Leg(segment, segment.name().from(), Math.min(end, segment.upTo())));
      }
    }
  }

  ReadableParts own() {
    return own;
  }

  /** Returns the last revision that the file or a segment's name tells of, or -1. */
  long lastRevision() {
    Head head = own.head();
    return Math.max(
        head == null ? -1 : head.revision(),
        segments.isEmpty() ? -1 : segments.get(segments.size() - 1).to);
  }

  /** Returns what was wrong with the segments that have been tried. */
  SortedSet<String> problems() {
    return problems;
  }

  /** Returns whether the world is known to have begun empty, and not as an import. */
  boolean beginsEmpty() {
    return Mark.START.equals(own.markAt(0))
        || (!segments.isEmpty() && Mark.START.equals(start(segments.get(0))));
  }

  private @Nullable Mark start(Leg segment) {
    return attempt(segment, rows -> ((SegmentFile) rows).from());
  }

  /** Returns false if there is surely a gap between two revisions. It reads nothing. */
  boolean mayLead(long from, long to) {
    long revision = from;
    while (revision < to) {
      long next = legsAfter(revision).stream().mapToLong(Leg::to).max().orElse(revision);
      if (next == revision) {
        return false;
      }
      revision = next;
    }
    return from <= to;
  }

  /** Returns the places that may hold the change after a revision, the more trusted first. */
  private List<Leg> legsAfter(long revision) {
    List<Leg> legs = new ArrayList<>(segments);
    Head head = own.head();
    if (head != null) {
      legs.add(0, new Leg(null, head.redoFloor(), head.revision()));
    } else if (own.file() != null) {
      legs.add(new Leg(null, 0, Long.MAX_VALUE));
    }
    legs.removeIf(leg -> !leg.follows(revision));
    return legs;
  }

  /** Follows the changes from a mark for as long as they are sound, up to a revision at most. */
  Route route(Mark from, Map<Integer, String> baseNames, long toRevision) {
    Map<Integer, String> firstNames = new HashMap<>(baseNames);
    firstNames.putAll(own.names());
    Map<Integer, String> names = new HashMap<>(firstNames);
    List<Leg> legs = new ArrayList<>();
    Mark mark = from;
    for (Mark before = null; !mark.equals(before) && mark.revision() < toRevision; ) {
      before = mark;
      for (Leg leg : legsAfter(mark.revision())) {
        if (mark.equals(before) && !isAbandoned(leg, before, names)) {
          mark = advance(leg, before, Math.min(leg.to, toRevision), names);
          legs.add(new Leg(leg.segment, before.revision(), mark.revision()));
        }
      }
    }
    legs.removeIf(leg -> leg.from == leg.to);
    return new Route(legs, mark, firstNames, names);
  }

  /** A segment that was cut off is on the timeline only if the next one starts from within it. */
  private boolean isAbandoned(Leg leg, Mark from, Map<Integer, String> names) {
    int next = segments.indexOf(leg) + 1;
    if (leg.segment == null || !leg.segment.isCut() || next == segments.size()) {
      return false;
    }
    Mark start = start(segments.get(next));
    return start != null && !start.equals(advance(leg, from, leg.to, new HashMap<>(names)));
  }

  /** Returns the last confirmed mark up to a revision, and adds the names on the way there. */
  private Mark advance(Leg leg, Mark from, long limit, Map<Integer, String> names) {
    Mark reached =
        attempt(
            leg,
            rows -> {
              JournalWalk walk = new JournalWalk(rows, JournalReader.ofChain(names));
              Mark[] last = {from};
              Mark confirmed =
                  walk.follow(
                      from,
                      limit,
                      entry -> last[0] = entry.mark().revision() == limit ? entry.mark() : last[0]);
              if (!confirmed.equals(from)) {
                names.putAll(walk.reader().blockNames());
              }
              return confirmed.revision() > limit ? last[0] : confirmed;
            });
    return reached == null ? from : reached;
  }

  /** Returns whether the segments show that a mark is not in the world's past. */
  boolean contradicts(Mark mark, Map<Integer, String> names) {
    for (Leg leg : segments) {
      if (leg.from <= mark.revision() && mark.revision() <= leg.to) {
        Mark start = start(leg);
        Mark found =
            start == null ? mark : advance(leg, start, mark.revision(), new HashMap<>(names));
        return found.revision() == mark.revision() && !found.equals(mark);
      }
    }
    return false;
  }

  <R> R read(Leg leg, Function<JournalRows, R> work) {
    if (leg.segment == null) {
      return work.apply(requireNonNull(own.file()).db());
    }
    try (SegmentFile file = SegmentFile.open(folder, leg.segment.name())) {
      return work.apply(file);
    }
  }

  private <R> @Nullable R attempt(Leg leg, Function<JournalRows, R> work) {
    try {
      return read(leg, work);
    } catch (WorldStoreException.Damaged e) {
      if (leg.segment != null) {
        problems.add(String.valueOf(e.getMessage()));
      }
      return null;
    }
  }

  /**
   * Returns the revision before the first change that is later than a time, if that can be told.
   *
   * @param origin the metadata that says when the world was created, if that is known
   */
  OptionalLong revisionAt(
      Instant time, List<? extends Care.Backup> backups, SortedMap<String, String> origin) {
    long end = Math.max(lastRevision(), backups.isEmpty() ? -1 : backups.get(0).revision());
    List<Leg> legs = new ArrayList<>(segments);
    Head head = own.head();
    if (head != null) {
      legs.add(0, new Leg(null, Math.min(head.historyFloor(), head.redoFloor()), head.revision()));
    }
    legs.sort(Comparator.comparingLong(Leg::from));
    // The last change that is known not to be later.
    long earlier = -1;
    for (Leg leg : legs) {
      long start = Math.max(earlier, leg.from);
      Long stop =
          start >= leg.to ? null : attempt(leg, rows -> firstLater(rows, start, leg.to, time));
      if (stop != null) {
        earlier = stop > start ? stop : earlier;
        if (stop < leg.to) {
          end = stop;
          break;
        }
      }
    }
    // Without that change's own time, something else must show that it had been made by then.
    long revision = end;
    boolean known =
        earlier == revision
            || backups.stream()
                .anyMatch(backup -> backup.revision() == revision && !backup.time().isAfter(time))
            || (head != null
                && head.revision() == revision
                && !Instant.ofEpochMilli(head.usage().lastSaved()).isAfter(time))
            || (revision == 0
                && origin.containsKey(MetaKeys.CREATED)
                && !MetaKeys.created(origin).isAfter(time));
    return known && revision >= 0 ? OptionalLong.of(revision) : OptionalLong.empty();
  }

  /** Returns the revision before the first later change in a range, or else the range's end. */
  private static long firstLater(JournalRows rows, long from, long to, Instant time) {
    long revision = from;
    while (revision < to) {
      ChangeLog row = JournalReader.changesAt(rows, revision + 1);
      for (; revision < Math.min(to, row.lastRevision()); revision++) {
        if (Instant.ofEpochMilli(row.stamp(revision + 1).time()).isAfter(time)) {
          return revision;
        }
      }
    }
    return to;
  }
}
