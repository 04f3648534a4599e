package dev.worldstore.internal.change;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.RecordVersion;
import dev.worldstore.internal.engine.queue.Watches;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.Tracking;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordLoader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A change's writes to records, and the reads that keep unique keys unique. */
public final class RecordChanges {
  private final Draft draft;
  private final RecordLoader loader;
  private final ChangeReads reads;
  private final Trees trees;
  private @Nullable RecordDefinition<?> lastDeclared;
  private final UnknownFieldChanges unknownFields;

  RecordChanges(Draft draft, RecordReads committed, RecordLoader loader) {
    this.loader = loader;
    this.draft = draft;
    reads = new ChangeReads(draft, committed);
    trees = new Trees(reads);
    unknownFields = new UnknownFieldChanges(draft, committed, loader);
  }

  public Trees trees() {
    return trees;
  }

  /** Reads a record through the change. */
  public @Nullable StoredRecord get(RecordKey key) {
    return reads.get(key);
  }

  /** Reads the children of a record, or the records with an index key, through the change. */
  public List<StoredRecord> find(RecordQuery query) {
    return reads.find(query);
  }

  /** Puts a value; {@code block} is what it is attached to, if anything. */
  public <T> void put(RecordDefinition<T> type, String id, T value, @Nullable BlockPos block) {
    unknownFields.put(type, id, value, block, record -> put(type, record, Set.of()));
  }

  /** Puts a record that is already encoded. */
  public void put(RecordDefinition<?> type, StoredRecord record) {
    put(type, record, Set.of());
    unknownFields.replaced(record.key());
  }

  /**
   * Puts records that may take each other's unique keys: all, or none. {@code next} is told of each
   * before it is tried, so the last that it heard of is the one that was refused.
   */
  <T> void exchange(RecordDefinition<T> type, Map<RecordKey, T> values, Consumer<RecordKey> next) {
    Set<RecordKey> yielding = new HashSet<>(values.keySet());
    Map<RecordKey, @Nullable StoredRecord> replaced = new HashMap<>();
    long roomToUndo = 0;
    try {
      for (Map.Entry<RecordKey, T> put : values.entrySet()) {
        RecordKey key = put.getKey();
        next.accept(key);
        StoredRecord before = get(key);
        roomToUndo += Mutation.weight(before);
        long room = roomToUndo;
        unknownFields.put(
            type,
            key.id(),
            put.getValue(),
            null,
            record -> {
              draft.reserve(room + Mutation.weight(record), 0);
              put(type, record, yielding);
            });
        yielding.remove(key);
        replaced.put(key, before);
      }
    } catch (RuntimeException e) {
      replaced.forEach(draft.mutation()::write);
      replaced.keySet().forEach(unknownFields::replaced);
      throw e;
    }
  }

  /** The unique keys of the {@code yielding} records count as free. */
  private void put(RecordDefinition<?> type, StoredRecord record, Set<RecordKey> yielding) {
    RecordVersion own = draft.mutation().records().newest(record.key());
    int highest = type.equals(lastDeclared) ? type.version() : highestVersion(type);
    if (own == null && highest > type.version()) {
      StoredRecord stored = reads.committed().get(record.key());
      if (stored != null) {
        RecordLoader.requireNotNewer(type, stored);
      }
    }
    for (String indexKey : record.indexKeys()) {
      if (type.isUnique(indexKey)) {
        requireFree(record.key(), indexKey, yielding);
      }
    }
    RecordKey parent = record.parent();
    boolean moved = parent != null && !parent.equals(Trees.parentOf(get(record.key())));
    boolean awaited = parent != null && moved && !trees.checkPlace(record.key(), parent);
    draft.reserve(Mutation.weight(record), 0);
    if (!type.equals(lastDeclared)) {
      declare(type, highest);
    }
    draft.mutation().write(record.key(), record);
    if (moved) {
      draft.mutation().signal(new Watches.Placement(record.key()));
    }
    if (parent != null && awaited) {
      trees.await(parent, record.key());
    }
  }

  /**
   * Puts a record back as it once was saved, unless that would break a unique index or make a
   * cycle. Without its type, the metadata says which indexes are unique.
   */
  public boolean restore(StoredRecord saved, @Nullable RecordDefinition<?> type) {
    StoredRecord record = type == null ? saved : IndexBuilder.withKeys(loader, type, saved);
    List<String> keys = record.indexKeys();
    String noteKey = MetaKeys.INDEXES + record.key().type();
    String signature = type == null ? draft.committedMeta(noteKey) : type.indexSignature();
    List<String> indexes = signature == null ? List.of() : List.of(signature.split(" "));
    RecordKey parent = record.parent();
    try {
      for (String key : keys) {
        if (indexes.contains(key.substring(0, key.indexOf('=')) + "!")) {
          requireFree(record.key(), key, Set.of());
        }
      }
      if (parent != null && !trees.checkPlace(record.key(), parent)) {
        return false;
      }
    } catch (WorldStoreException.AlreadyExists | WorldStoreException.Invalid clash) {
      return false;
    }
    for (String index : type == null ? indexes : List.<String>of()) {
      String start = StoredRecord.indexKey(index.replace("!", ""), "");
      if (!indexes.contains("?") && keys.stream().noneMatch(key -> key.startsWith(start))) {
        // The index may be newer than the record. No type's signature has a "?", so it is rebuilt.
        draft.ensureMeta(noteKey, signature + " ?");
      }
    }
    draft.reserve(Mutation.weight(record), 0).write(record.key(), record);
    unknownFields.replaced(record.key());
    draft.mutation().signal(new Watches.Placement(record.key()));
    return true;
  }

  /** Saves a type's indexes, version and kind of history with the first change that puts one. */
  private void declare(RecordDefinition<?> type, int highestVersion) {
    draft.ensureMeta(MetaKeys.INDEXES + type.name(), type.indexSignature());
    Tracking tracking = type.traits().tracking();
    if (tracking.keepsVersions()) {
      draft.ensureMeta(MetaKeys.TRACKING + type.name(), tracking.text());
    }
    if (highestVersion < type.version()) {
      draft.ensureMeta(MetaKeys.RECORD_VERSION + type.name(), Integer.toString(type.version()));
    }
    // Where a later version has written, every put must check the row that it replaces.
    lastDeclared = highestVersion <= type.version() ? type : null;
  }

  /** Returns whether the game could load a record. */
  public boolean loads(RecordDefinition<?> type, StoredRecord record) {
    try {
      loader.decode(type, record);
      return true;
    } catch (WorldStoreException.Invalid refused) {
      return false;
    }
  }

  /**
   * Returns the highest version of this type ever saved. If that is not newer than ours, a put need
   * not read the stored row.
   */
  private int highestVersion(RecordDefinition<?> type) {
    String noted = draft.committedMeta(MetaKeys.RECORD_VERSION + type.name());
    try {
      return noted == null ? 1 : Integer.parseInt(noted);
    } catch (NumberFormatException unknown) {
      return Integer.MAX_VALUE;
    }
  }

  private void requireFree(RecordKey key, String indexKey, Set<RecordKey> yielding) {
    for (StoredRecord other : find(RecordQuery.byIndex(key.type(), indexKey))) {
      if (!other.key().equals(key) && !yielding.contains(other.key())) {
        throw new WorldStoreException.AlreadyExists(
            "Record "
                + key
                + " cannot have "
                + indexKey
                + ", which is unique: "
                + other.key()
                + " has it");
      }
    }
  }

  public void delete(RecordKey key) {
    draft.reserve(Mutation.weight((StoredRecord) null), 0).write(Limits.key(key), null);
    unknownFields.deleted(key);
  }

  int deleteTree(RecordKey root) {
    List<RecordKey> tree = trees.toDelete(root);
    tree.forEach(this::delete);
    return tree.size();
  }
}
