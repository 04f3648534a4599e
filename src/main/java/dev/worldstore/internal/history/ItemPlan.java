package dev.worldstore.internal.history;

import dev.worldstore.Box;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.VersionLog;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The item moves that a rollback is to undo. The log of moves says which they are, and the versions
 * around them say what the stacks looked like.
 */
final class ItemPlan {
  static final int MAX_MOVES = 1 << 18;

  /**
   * Alike items that a change put into a record, or took out of it.
   *
   * @param stack one of their stacks, as the record had it
   * @param count how many it gained; below 0 if it lost them
   * @param version the version of the record's type that {@code stack} is written in
   * @param others the data of the other items of that name that the record had before
   * @param withRecord whether the change took away the whole record, which was attached to a block
   */
  record Leg(
      RecordKey key,
      Stack stack,
      long count,
      int version,
      Set<Map<String, Object>> others,
      boolean withRecord) {}

  /** The legs of each change, the newest first. */
  final NavigableMap<Long, List<Leg>> changes = new TreeMap<>(Comparator.reverseOrder());

  final Map<RecordKey, Room> rooms = new TreeMap<>();
  final Map<String, String> aliases;

  /** The records that went with their block, and that came back whole since. */
  final Set<Leg> cameBack = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Map<RecordKey, Map.Entry<Long, StoredRecord>> removed = new HashMap<>();
  private final Set<Long> inBox = new HashSet<>();
  private final Set<List<Object>> arrivals = new HashSet<>();

  private ItemPlan(Map<String, String> aliases) {
    this.aliases = aliases;
  }

  /** Returns whether the selected changes moved items, and no rollback has undone that. */
  static boolean hasMoves(WorldReader reader, Selection selection) {
    try (StorageReader db = reader.begin()) {
      if (selection.boxes() != null || selection.blocks() != null) {
        return !of(db, selection).changes.isEmpty();
      }
      Set<Long> undone = undone(db, selection, Set.of());
      return RecordScan.moves(RecordScan.Reads.in(db), selection, null)
          .anyMatch(move -> !undone.contains(move.revision()));
    } catch (WorldStoreException.LimitExceeded tooManyToTellWhere) {
      return true;
    }
  }

  static ItemPlan of(StorageReader db, Selection selection) {
    Set<Long> edited = revisionsWithEdits(db, selection);
    NavigableMap<Long, Set<RecordKey>> moved = new TreeMap<>();
    long[] moves = {0};
    RecordScan.moves(RecordScan.Reads.in(db), selection, null)
        .filter(move -> selection.blocks() == null || edited.contains(move.revision()))
        .forEach(
            move -> {
              if (++moves[0] > MAX_MOVES) {
                throw new WorldStoreException.LimitExceeded(
                    "A rollback takes at most "
                        + MAX_MOVES
                        + " moves of items; roll back one period after another, the newest first");
              }
              moved.computeIfAbsent(move.revision(), unused -> new HashSet<>()).add(move.key());
            });
    ItemPlan plan = new ItemPlan(db.itemAliases());
    if (!moved.isEmpty()) {
      plan.readVersions(db, moved, selection);
      if (selection.boxes() != null) {
        plan.changes
            .keySet()
            .removeIf(revision -> !edited.contains(revision) && !plan.inBox.contains(revision));
      }
      plan.changes.keySet().removeAll(undone(db, selection, plan.changes.keySet()));
      plan.rooms
          .keySet()
          .retainAll(
              plan.changes.values().stream()
                  .flatMap(List::stream)
                  .map(Leg::key)
                  .collect(Collectors.toSet()));
    }
    return plan;
  }

  private static Set<Long> revisionsWithEdits(StorageReader db, Selection selection) {
    Set<Long> revisions = new HashSet<>();
    if (selection.boxes() != null || selection.blocks() != null) {
      Scan scan = new Scan();
      for (long id : Scan.segments(db, selection)) {
        EditLog log = scan.read(db, id, selection).log();
        IntStream.range(0, log.size()).forEach(run -> revisions.add(log.revision(run)));
      }
    }
    return revisions;
  }

  /**
   * Returns the changes that stand undone. A rollback that is or will be undone counts for none.
   */
  private static Set<Long> undone(StorageReader db, Selection selection, Set<Long> toUndo) {
    Set<Long> undone = new HashSet<>();
    RecordScan.versions(
            RecordScan.Reads.in(db), Set.of(VersionLog.ROLLBACKS), selection.first(), db.revision())
        .sorted(Comparator.comparingLong(VersionLog.Entry::revision).reversed())
        .forEachOrdered(
            note -> {
              if (!undone.contains(note.revision())
                  && !toUndo.contains(note.revision())
                  && note.effect() instanceof Effect.UndoItems undo) {
                undone.addAll(undo.revisions());
              }
            });
    return undone;
  }

  private void readVersions(
      StorageReader db, NavigableMap<Long, Set<RecordKey>> moved, Selection selection) {
    Set<RecordKey> keys = moved.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
    @Nullable StoredRecord[] before = new StoredRecord[1];
    RecordScan.versions(RecordScan.Reads.in(db), keys, moved.firstKey(), db.revision())
        .forEachOrdered(
            entry -> {
              StackLayout layout = db.tracking(entry.key().type()).stacks();
              if (entry.before()) {
                before[0] = entry.record();
              } else if (layout != null
                  && moved.getOrDefault(entry.revision(), Set.of()).contains(entry.key())) {
                add(entry, layout, before[0]);
                if (isIn(selection, before[0]) || isIn(selection, entry.record())) {
                  inBox.add(entry.revision());
                }
              } else if (layout != null) {
                noteReturn(entry, layout);
              }
              if (!entry.before() && layout != null) {
                noteArrivals(entry, layout, before[0]);
              }
            });
  }

  /**
   * Returns whether such items came into a record as more of their name, and so not through wear.
   */
  boolean arrivedLater(RecordKey key, Stack kind) {
    return arrivals.contains(List.of(key, kind.item(), kind.data()));
  }

  private void noteArrivals(
      VersionLog.Entry entry, StackLayout layout, @Nullable StoredRecord old) {
    Container before = new Container(layout, aliases, old);
    Container after = new Container(layout, aliases, entry.record());
    Map<String, Long> deltas = deltas(before, after);
    for (Stack stack : after.stacks()) {
      if (deltas.getOrDefault(stack.item(), 0L) > 0 && after.count(stack) > before.count(stack)) {
        arrivals.add(List.of(entry.key(), stack.item(), stack.data()));
      }
    }
  }

  private static Map<String, Long> deltas(Container before, Container after) {
    Map<String, Long> deltas = new TreeMap<>();
    after.stacks().forEach(stack -> deltas.merge(stack.item(), stack.count(), Long::sum));
    before.stacks().forEach(stack -> deltas.merge(stack.item(), -stack.count(), Long::sum));
    deltas.values().removeIf(delta -> delta == 0);
    return deltas;
  }

  private static boolean isIn(Selection selection, @Nullable StoredRecord record) {
    Position at = record == null ? null : record.position();
    List<Box> boxes = selection.boxes();
    return at != null && boxes != null && boxes.stream().anyMatch(box -> box.contains(at.block()));
  }

  /** A rollback of blocks alone brings a broken chest back full, so it is owed nothing more. */
  private void noteReturn(VersionLog.Entry entry, StackLayout layout) {
    Map.Entry<Long, StoredRecord> gone = removed.remove(entry.key());
    if (gone != null && layout.sameStacks(gone.getValue(), entry.record())) {
      changes.getOrDefault(gone.getKey(), List.of()).stream()
          .filter(leg -> leg.key.equals(entry.key()))
          .forEach(cameBack::add);
    }
  }

  private void add(VersionLog.Entry entry, StackLayout layout, @Nullable StoredRecord old) {
    RecordKey key = entry.key();
    Container before = new Container(layout, aliases, old);
    Container after = new Container(layout, aliases, entry.record());
    Room room = rooms.computeIfAbsent(key, unused -> new Room(layout));
    room.learnFrom(before);
    room.learnFrom(after);
    boolean withRecord = old != null && old.attached() && entry.record() == null;
    removed.remove(key);
    if (old != null && withRecord) {
      removed.put(key, Map.entry(entry.revision(), old));
    }
    deltas(before, after)
        .forEach(
            (item, delta) -> {
              Container more = delta > 0 ? after : before;
              Container fewer = delta > 0 ? before : after;
              Set<Map<String, Object>> others = before.kinds(item).keySet();
              long left = Math.abs(delta);
              for (Stack kind : more.kinds(item).values()) {
                long count = Math.min(left, more.count(kind) - fewer.count(kind));
                if (count > 0) {
                  left -= count;
                  changes
                      .computeIfAbsent(entry.revision(), unused -> new ArrayList<>())
                      .add(
                          new Leg(
                              key,
                              kind,
                              Long.signum(delta) * count,
                              more.version(),
                              Set.copyOf(others),
                              withRecord));
                }
              }
            });
  }
}
