package dev.worldstore.internal.history;

import dev.worldstore.History;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.ChangeBuilder;
import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.ReadSet;
import dev.worldstore.internal.engine.queue.Watches;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.Tracking;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.VersionLog;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The public face of a world's record history. */
public final class PastRecords implements RecordHistory {
  private final WorldReader reader;
  private final Changes changes;
  private final RecordTypes types;
  private final Watches watches;
  private final Notifier notifier;

  public PastRecords(
      WorldReader reader, Changes changes, RecordTypes types, Watches watches, Notifier notifier) {
    this.reader = reader;
    this.changes = changes;
    this.types = types;
    this.watches = watches;
    this.notifier = notifier;
  }

  @Override
  public Stream<Move> moves(History.Filter filter) {
    return RecordScan.moves(RecordScan.Reads.of(reader), select(filter), null);
  }

  @Override
  public Stream<Move> moves(RecordKey key, History.Filter filter) {
    return RecordScan.moves(RecordScan.Reads.of(reader), select(filter), Limits.key(key));
  }

  private Selection select(History.Filter filter) {
    if (filter.box().isPresent() || !filter.blocks().isEmpty()) {
      throw new WorldStoreException.Invalid(
          "Moves and versions are chosen by actor, time, revision or record, not by box or block");
    }
    try (StorageReader db = reader.beginFlushed()) {
      return Selection.of(filter, db.head(), null);
    }
  }

  @Override
  public SortedMap<RecordKey, Long> holders(String item) {
    Limits.text("The item", item, 1, Limits.ID_CHARS);
    SortedMap<RecordKey, Long> holders = new TreeMap<>();
    try (StorageReader db = reader.beginFlushed()) {
      Map<String, String> aliases = db.itemAliases();
      String shown = aliases.getOrDefault(item, item);
      Set<String> names = new HashSet<>(Set.of(shown));
      aliases.keySet().stream().filter(old -> shown.equals(aliases.get(old))).forEach(names::add);
      for (String name : names) {
        db.forEachRecord(
            db.holders(name),
            (key, record) -> {
              StackLayout stacks = db.tracking(key.type()).stacks();
              Long count = stacks == null ? null : stacks.counts(record).get(name);
              if (count != null) {
                holders.merge(key, count, Long::sum);
              }
            });
      }
    }
    return holders;
  }

  @Override
  public Stream<Version> versions(RecordKey key, History.Filter filter) {
    Selection kept = select(filter);
    RecordScan.Reads reads = RecordScan.Reads.of(reader);
    StampCache stamps = new StampCache();
    return RecordScan.versions(reads, Set.of(Limits.key(key)), kept.first(), kept.last())
        .filter(entry -> !entry.before())
        .flatMap(
            entry -> {
              ChangeLog.Stamp stamp = reads.call(db -> stamps.of(db, entry.revision()));
              Instant time = Instant.ofEpochMilli(stamp.time());
              return kept.matches(stamp)
                  ? Stream.of(new Version(entry.revision(), time, stamp.actor(), entry.record()))
                  : Stream.empty();
            });
  }

  @Override
  public Optional<RawRecord> read(RecordKey key) {
    try (StorageReader db = reader.beginFlushed()) {
      return Optional.ofNullable(db.record(Limits.key(key)));
    }
  }

  @Override
  public Optional<RawRecord> read(RecordKey key, long revision) {
    return Optional.ofNullable(stored(Limits.key(key), revision));
  }

  private @Nullable StoredRecord stored(RecordKey key, long revision) {
    try (StorageReader db = reader.beginFlushed()) {
      long now = db.revision();
      Timeline.requireKept(db, revision, now);
      if (revision == now) {
        return db.record(key);
      }
      long known = knownFrom(db, key.type());
      if (revision < known) {
        throw new WorldStoreException.NotFound(
            "History has the versions of record type '"
                + key.type()
                + "' only from revision "
                + known
                + " on");
      }
      Optional<VersionLog.Entry> last = RecordScan.lastVersion(db, key, known + 1, revision);
      Optional<VersionLog.Entry> next =
          RecordScan.versions(RecordScan.Reads.in(db), Set.of(key), revision + 1, now).findFirst();
      // What the very next change found is exact, even in the fields that keep no version.
      Optional<VersionLog.Entry> nearest =
          next.filter(entry -> entry.revision() == revision + 1).or(() -> last).or(() -> next);
      return nearest.isPresent() ? nearest.get().record() : db.record(key);
    }
  }

  /** Returns the oldest revision after which every version that a type keeps is in the log. */
  private static long knownFrom(StorageReader db, String type) {
    if (!db.tracking(type).keepsVersions()) {
      throw new WorldStoreException.NotFound(
          "Record type '"
              + type
              + "' keeps no versions; the game declares them with withVersions or withStacks");
    }
    long known = db.head().historyFloor();
    if (type.equals(Tracking.PLAYER_TYPE) && !db.meta().containsKey(MetaKeys.HISTORY_START)) {
      // Players need no declaration, so only the log's first row shows where format 1 had ended.
      List<Segment> first = db.segments(Log.VERSIONS, 0, Long.MAX_VALUE, 1);
      known = Math.max(known, first.isEmpty() ? db.revision() : first.get(0).firstRevision() - 1);
    }
    return RecordScan.lastVersion(db, VersionLog.declarationsOf(type), known + 1, db.revision())
        .map(declared -> declared.revision() - 1)
        .orElse(known);
  }

  @Override
  public long restore(RecordKey key, long revision, String actor) {
    StoredRecord version = stored(Limits.key(key), revision);
    if (version == null) {
      throw new WorldStoreException.NotFound(
          "There was no record " + key + " at revision " + revision);
    }
    ChangeBuilder change = changes.start(actor);
    ReadSet reads = change.draft().reads();
    try {
      if (!change.records().restore(version, types.registered(key.type()))) {
        throw new WorldStoreException.Invalid(
            "Record "
                + key
                + " cannot be restored: its unique key is taken, or its parent is gone");
      }
      long committed = change.commit();
      notifier.recordsChanged(Set.of(key));
      return committed;
    } finally {
      watches.release(reads);
    }
  }
}
