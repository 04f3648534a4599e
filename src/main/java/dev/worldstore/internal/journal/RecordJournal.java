package dev.worldstore.internal.journal;

import static java.util.Objects.requireNonNull;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.Tracking;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes a batch's record history: versions and item moves. It goes by the metadata as it stood at
 * each change, so a replay writes the same history however its changes fall into batches.
 */
public final class RecordJournal {
  private final StorageWriter db;
  private final boolean enabled;
  private final long firstRevision;
  private final Stamps stamps;
  private final RecordLog<MoveLog.Move>.Appender moves;
  private final RecordLog<VersionLog.Entry>.Appender versions;
  private final Map<String, NavigableMap<Integer, Effect.Meta>> metaWrites = new HashMap<>();
  private final Map<String, NavigableMap<Integer, Tracking>> trackings = new HashMap<>();
  private @Nullable Map<String, String> savedAliases;

  /** Starts on the changes that follow a revision. Their metadata must not be written yet. */
  public RecordJournal(
      StorageWriter db, JournalWriter.Mode mode, long revision, Stamps stamps, long savedAt) {
    this.db = db;
    this.stamps = stamps;
    enabled = mode == JournalWriter.Mode.FULL;
    firstRevision = revision + 1;
    moves = MoveLog.INSTANCE.new Appender(db, firstRevision, revision + stamps.size(), savedAt);
    versions =
        VersionLog.INSTANCE.new Appender(db, firstRevision, revision + stamps.size(), savedAt);
  }

  /** Notes a change's other effects. Call it for all changes before the first record. */
  public void effects(int change, List<Effect> effects) {
    for (Effect effect : enabled ? effects : List.<Effect>of()) {
      if (effect instanceof Effect.Meta meta) {
        metaWrites.computeIfAbsent(meta.key(), key -> new TreeMap<>()).put(change, meta);
      }
      if (effect instanceof Effect.UndoItems
          || (effect instanceof Effect.Meta meta && meta.key().startsWith(MetaKeys.TRACKING))) {
        versions.add(new VersionLog.Entry(firstRevision + change, false, effect));
      }
    }
  }

  /** Notes that a change replaced a record; null stands for none. */
  public void replaced(
      int change, RecordKey key, @Nullable StoredRecord old, @Nullable StoredRecord now) {
    Tracking tracking = enabled ? tracking(key.type(), change) : Tracking.NONE;
    if (!tracking.keepsVersions()) {
      return;
    }
    StackLayout stacks = tracking.stacks();
    boolean restacked = stacks != null && !stacks.sameStacks(old, now);
    if (restacked || tracking.everyVersion() || old == null || now == null) {
      versions.add(new VersionLog.Entry(firstRevision + change, true, effect(key, old)));
      versions.add(new VersionLog.Entry(firstRevision + change, false, effect(key, now)));
    }
    if (stacks != null && restacked) {
      Map<String, Long> deltas = new TreeMap<>();
      stacks
          .counts(now)
          .forEach((item, count) -> deltas.merge(shown(item, change), count, Long::sum));
      stacks
          .counts(old)
          .forEach((item, count) -> deltas.merge(shown(item, change), -count, Long::sum));
      deltas.values().removeIf(delta -> delta == 0);
      String actor = stamps.actor(change);
      deltas.forEach(
          (item, delta) ->
              moves.add(new MoveLog.Move(firstRevision + change, actor, key, item, delta)));
    }
  }

  public void finish() {
    moves.finish();
    versions.finish();
  }

  private static Effect effect(RecordKey key, @Nullable StoredRecord record) {
    return record == null ? new Effect.DeleteRecord(key) : new Effect.PutRecord(record);
  }

  private Tracking tracking(String type, int change) {
    NavigableMap<Integer, Tracking> byChange = trackings.get(type);
    if (byChange == null) {
      byChange = new TreeMap<>(Map.of(-1, db.tracking(type)));
      for (var write : writesTo(MetaKeys.TRACKING + type).entrySet()) {
        byChange.put(write.getKey(), Tracking.of(type, write.getValue().value()));
      }
      trackings.put(type, byChange);
    }
    return requireNonNull(byChange.get(byChange.size() == 1 ? -1 : byChange.floorKey(change)));
  }

  /** Saving a renamed item under its new name moves nothing. */
  private String shown(String item, int change) {
    Map.Entry<Integer, Effect.Meta> write = writesTo(MetaKeys.ITEM_ALIAS + item).floorEntry(change);
    if (write != null) {
      return Objects.requireNonNullElse(write.getValue().value(), item);
    }
    if (savedAliases == null) {
      savedAliases = db.itemAliases();
    }
    return savedAliases.getOrDefault(item, item);
  }

  private NavigableMap<Integer, Effect.Meta> writesTo(String key) {
    return metaWrites.getOrDefault(key, Collections.emptyNavigableMap());
  }
}
