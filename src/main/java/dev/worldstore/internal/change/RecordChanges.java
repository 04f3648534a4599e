package dev.worldstore.internal.change;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.model.Limits;
import dev.worldstore.internal.model.MetaKeys;
import dev.worldstore.internal.model.RecordQuery;
import dev.worldstore.internal.model.StoredRecord;
import dev.worldstore.internal.queue.Mutation;
import dev.worldstore.internal.queue.RecordWrites;
import dev.worldstore.internal.queue.Watches;
import dev.worldstore.internal.read.RecordReads;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A change's writes to records, and the reads that keep trees whole and unique keys unique. */
public final class RecordChanges {
  /** Past this depth, asking whether a record has children is cheaper than walking to the root. */
  private static final int SHALLOW_DEPTH = 4;

  private final Draft draft;
  private final Map<RecordKey, RecordKey> childByAwaitedParent = new HashMap<>();
  private final Set<RecordKey> mayLackParents = new HashSet<>();

  public RecordChanges(Draft draft) {
    this.draft = draft;
  }

  /** Reads a record through the change. */
  public @Nullable StoredRecord get(RecordKey key) {
    RecordWrites.Version own = draft.mutation().records().newest(key);
    if (own != null) {
      return own.record();
    }
    draft.watch(key);
    StoredRecord record = RecordReads.get(draft.world(), key);
    BlockPos block = record == null ? null : record.attachedTo();
    if (block == null) {
      return record;
    }
    // Its block was not yet watched during that read.
    draft.watch(block);
    return draft.mutation().displaces(block) ? null : RecordReads.get(draft.world(), key);
  }

  /** Reads the children of a record, or the records with an index key, through the change. */
  public List<StoredRecord> find(RecordQuery query) {
    draft.watch(requireNonNull(query.lookup()));
    long revision = draft.world().queue().revision();
    List<StoredRecord> committed = RecordReads.find(draft.world(), query);
    committed.forEach(record -> draft.watch(record.key()));
    boolean current = revision == draft.world().queue().revision();
    RecordWrites own = draft.mutation().records();
    Map<RecordKey, @Nullable StoredRecord> found = new TreeMap<>();
    for (StoredRecord record : committed) {
      boolean asRead = current && !record.attached() && own.newest(record.key()) == null;
      found.put(record.key(), asRead ? record : get(record.key()));
    }
    own.candidates(query).forEach(key -> found.put(key, get(key)));
    List<StoredRecord> answer = new ArrayList<>();
    for (StoredRecord record : found.values()) {
      if (record != null && query.matches(record)) {
        answer.add(record);
      }
    }
    return answer;
  }

  /** Puts a record that is already encoded. */
  public void put(RecordDefinition<?> type, StoredRecord record) {
    RecordWrites.Version own = draft.mutation().records().newest(record.key());
    int highest = highestVersion(type);
    if (own == null && highest > type.version()) {
      StoredRecord stored = RecordReads.get(draft.world(), record.key());
      if (stored != null) {
        RecordLoader.requireNotNewer(type, stored);
      }
    }
    for (String indexKey : record.links().indexKeys()) {
      if (type.isUnique(indexKey)) {
        requireFree(record.key(), indexKey);
      }
    }
    RecordKey parent = record.parent();
    boolean moved = parent != null && !parent.equals(parentOf(get(record.key())));
    boolean awaited = parent != null && moved && !checkPlace(record.key(), parent);
    draft.reserve(Mutation.weight(record), 0);
    draft.ensureMeta(MetaKeys.INDEXES + type.name(), type.indexSignature());
    if (highest < type.version()) {
      draft.ensureMeta(MetaKeys.RECORD_VERSION + type.name(), Integer.toString(type.version()));
    }
    // After a delete in the same change, it is a new record.
    boolean replaces = own == null || (own.record() != null && own.record().needsCompleting());
    draft
        .mutation()
        .write(
            record.key(),
            replaces ? draft.world().records().keepingUnknownFields(type, record) : record);
    if (moved) {
      draft.mutation().signal(new Watches.Placement(record.key()));
    }
    if (awaited) {
      childByAwaitedParent.put(parent, record.key());
    }
  }

  /**
   * Puts a record back as it once was saved, unless that would break a unique index or make a
   * cycle. Without its type, the world's note of the type's indexes says which are unique.
   */
  public boolean restore(StoredRecord saved, @Nullable RecordDefinition<?> type) {
    StoredRecord record = type == null ? saved : IndexBuilder.withKeys(draft.world(), type, saved);
    List<String> keys = record.links().indexKeys();
    String noteKey = MetaKeys.INDEXES + record.key().type();
    String signature = type == null ? draft.world().metadata().get(noteKey) : type.indexSignature();
    List<String> indexes = signature == null ? List.of() : List.of(signature.split(" "));
    RecordKey parent = record.parent();
    try {
      for (String key : keys) {
        if (indexes.contains(key.substring(0, key.indexOf('=')) + "!")) {
          requireFree(record.key(), key);
        }
      }
      if (parent != null && !checkPlace(record.key(), parent)) {
        return false;
      }
    } catch (WorldStoreException.AlreadyExists | WorldStoreException.Invalid clash) {
      return false;
    }
    for (String index : type == null ? indexes : List.<String>of()) {
      String start = StoredRecord.indexKey(index.replace("!", ""), "");
      if (!indexes.contains("?") && keys.stream().noneMatch(key -> key.startsWith(start))) {
        // The index may be younger than the record. A note that no type has makes the game rebuild.
        draft.ensureMeta(noteKey, signature + " ?");
      }
    }
    draft.reserve(Mutation.weight(record), 0).write(record.key(), record);
    draft.mutation().signal(new Watches.Placement(record.key()));
    return true;
  }

  /** Lets a put stay blind, unless a later release of the game has written to the world. */
  private int highestVersion(RecordDefinition<?> type) {
    String noted = draft.world().metadata().get(MetaKeys.RECORD_VERSION + type.name());
    try {
      return noted == null ? 1 : Integer.parseInt(noted);
    } catch (NumberFormatException unknown) {
      return Integer.MAX_VALUE;
    }
  }

  private void requireFree(RecordKey key, String indexKey) {
    for (StoredRecord other : find(RecordQuery.byIndex(key.type(), indexKey))) {
      if (!other.key().equals(key)) {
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

  /** Refuses a cycle, and returns whether the parent exists. */
  private boolean checkPlace(RecordKey key, RecordKey parent) {
    Set<RecordKey> seen = new HashSet<>();
    boolean parentExists = false;
    for (RecordKey above = parent; above != null && seen.add(above); ) {
      if (above.equals(key)) {
        throw new WorldStoreException.Invalid(
            "Record " + key + " cannot have the parent " + parent + ": that would make a cycle");
      }
      if (seen.size() == SHALLOW_DEPTH && find(RecordQuery.childrenOf(null, key)).isEmpty()) {
        break;
      }
      StoredRecord ancestor = placeOf(above);
      parentExists |= ancestor != null;
      above = parentOf(ancestor);
    }
    return parentExists;
  }

  /**
   * Reads an ancestor so that its being moved or deleted is a conflict, but not its being saved.
   */
  private @Nullable StoredRecord placeOf(RecordKey key) {
    RecordWrites.Version own = draft.mutation().records().newest(key);
    if (own != null) {
      return own.record();
    }
    draft.watch(new Watches.Placement(key));
    return RecordReads.get(draft.world(), key);
  }

  private static @Nullable RecordKey parentOf(@Nullable StoredRecord record) {
    return record == null ? null : record.parent();
  }

  public void delete(RecordKey key) {
    draft.reserve(Mutation.weight((StoredRecord) null), 0).write(Limits.key(key), null);
  }

  int deleteTree(RecordKey root) {
    List<RecordKey> tree = new ArrayList<>(List.of(Limits.key(root)));
    boolean rootExists = get(root) != null;
    for (int i = 0; i < tree.size(); i++) {
      for (StoredRecord child : find(RecordQuery.childrenOf(null, tree.get(i)))) {
        // Each record has one parent, so only the root could come round again.
        if (!child.key().equals(root)) {
          tree.add(child.key());
        }
      }
      draft.reserve((long) tree.size() * Mutation.weight((StoredRecord) null), 0);
    }
    tree.subList(rootExists ? 0 : 1, tree.size()).forEach(this::delete);
    return tree.size() - (rootExists ? 0 : 1);
  }

  /** Lets the record that was just put be committed even if its parent does not exist. */
  public void excuseParent(RecordKey key) {
    if (!childByAwaitedParent.isEmpty()) {
      mayLackParents.add(key);
    }
  }

  /** Refuses a change that left a record under a parent that neither exists nor was put. */
  void requireParents() {
    RecordWrites own = draft.mutation().records();
    childByAwaitedParent.forEach(
        (parent, child) -> {
          RecordWrites.Version put = own.newest(parent);
          boolean stillWanted =
              own.candidates(RecordQuery.childrenOf(null, parent)).stream()
                  .filter(key -> !mayLackParents.contains(key))
                  .anyMatch(key -> parent.equals(parentOf(get(key))));
          if (stillWanted && (put == null || put.record() == null)) {
            throw new WorldStoreException.Invalid(
                "Record " + child + " has the parent " + parent + ", which does not exist");
          }
        });
  }
}
