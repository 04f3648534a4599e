package dev.worldstore.internal.history;

import dev.worldstore.Box;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.VersionLog;
import dev.worldstore.internal.storage.StorageReader;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The changes whose moves of items a selection means, without those that stand undone. */
final class MatchingChanges {
  private final StorageReader db;
  private final Selection selection;
  private final StampCache stamps = new StampCache();
  private final List<Selection> ranges;

  /** The changes that match by a box or a block; null if the selection has neither. */
  private final @Nullable Set<Long> placed;

  private final Set<Long> undone = new HashSet<>();

  final Set<Long> itemRollbacks = new HashSet<>();

  /** The rollbacks of items that are to be undone now, even if they moved nothing. */
  final Set<Long> matchingRollbacks = new HashSet<>();

  /** The rollbacks of items that stand, and are not to be undone now, by revision. */
  final Map<Long, Effect.UndoItems> standingRollbacks = new TreeMap<>();

  /** The changes that any rollback has undone, even one that no longer stands. */
  final Set<Long> everUndone = new HashSet<>();

  /** It knows of the rollbacks from revision {@code from} on, or from the selection's first. */
  static MatchingChanges of(StorageReader db, Selection selection, long from) {
    return new MatchingChanges(db, selection, from, null);
  }

  /** As {@link #of}, but a box matches only edits and these records, which the index finds. */
  static MatchingChanges ofChests(StorageReader db, Selection selection, Set<RecordKey> chests) {
    return new MatchingChanges(db, selection, selection.first(), chests);
  }

  private MatchingChanges(
      StorageReader db, Selection selection, long from, @Nullable Set<RecordKey> chests) {
    this.db = db;
    this.selection = selection;
    ranges =
        (selection.actors().isEmpty() ? List.of(selection) : Actors.partsOf(db, selection))
            .stream().filter(range -> range.first() <= range.last()).toList();
    placed = selection.boxes() == null && selection.blocks() == null ? null : findPlaced(chests);
    RecordScan.versions(
            RecordScan.Reads.in(db),
            Set.of(VersionLog.ROLLBACKS),
            Math.min(from, selection.first()),
            db.revision())
        .sorted(Comparator.comparingLong(VersionLog.Entry::revision).reversed())
        .forEachOrdered(this::note);
  }

  private Set<Long> findPlaced(@Nullable Set<RecordKey> chests) {
    Set<Long> revisions = new HashSet<>();
    Scan scan = new Scan();
    for (long id : Scan.segments(db, selection)) {
      EditLog log = scan.read(db, id, selection).log();
      IntStream.range(0, log.size()).forEach(run -> revisions.add(log.revision(run)));
    }
    Consumer<RecordRewrite> place =
        change -> {
          if ((isInBox(change.before()) || isInBox(change.after()))
              && !change.layout().sameStacks(change.before(), change.after())) {
            revisions.add(change.revision());
          }
        };
    if (selection.blocks() == null && chests == null) {
      RecordRewrite.forRevisions(db, ranges, this::hasStamp, place);
    } else if (selection.blocks() == null && chests != null) {
      RecordRewrite.forKeys(db, chests, selection.first(), place);
    }
    return revisions;
  }

  private boolean isInBox(@Nullable StoredRecord record) {
    Position at = record == null ? null : record.position();
    List<Box> boxes = selection.boxes();
    return at != null && boxes != null && boxes.stream().anyMatch(box -> box.contains(at.block()));
  }

  /** A rollback that is undone, or is about to be, has undone nothing. */
  private void note(VersionLog.Entry note) {
    Effect.UndoItems undo = (Effect.UndoItems) note.effect();
    itemRollbacks.add(note.revision());
    everUndone.addAll(undo.revisions());
    if (contains(note.revision())) {
      matchingRollbacks.add(note.revision());
    } else if (!undone.contains(note.revision())) {
      standingRollbacks.put(note.revision(), undo);
      undone.addAll(undo.revisions());
    }
  }

  boolean contains(long revision) {
    return fitsFilter(revision) && !isUndone(revision);
  }

  boolean fitsFilter(long revision) {
    return (placed == null || placed.contains(revision)) && hasStamp(revision);
  }

  boolean isUndone(long revision) {
    return undone.contains(revision);
  }

  private boolean hasStamp(long revision) {
    return revision >= selection.first()
        && revision <= selection.last()
        && (!selection.needsStamps() || selection.matches(stamps.of(db, revision)));
  }

  /**
   * Shows what they did to records with stacks. It reads the versions, because the log of moves
   * counts by name, and so does not show an exchange of a plain sword for an enchanted one.
   */
  void forEach(Consumer<RecordRewrite> action) {
    RecordRewrite.forRevisions(db, ranges, this::contains, action);
  }
}
