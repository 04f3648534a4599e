package dev.worldstore.internal.change;

import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.RecordVersion;
import dev.worldstore.internal.engine.queue.RecordWrites;
import dev.worldstore.internal.engine.queue.Watches;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a change from making a cycle of records, or leaving one under a parent that is not there.
 */
public final class Trees {
  /** Past this depth, asking whether a record has children is cheaper than walking to the root. */
  private static final int SHALLOW_DEPTH = 4;

  private final Draft draft;
  private final ChangeReads reads;
  private final Map<RecordKey, RecordKey> childByAwaitedParent = new HashMap<>();
  private final Set<RecordKey> mayLackParents = new HashSet<>();

  Trees(ChangeReads reads) {
    this.reads = reads;
    draft = reads.draft();
  }

  /** Refuses a cycle, and returns whether the parent exists. */
  boolean checkPlace(RecordKey key, RecordKey parent) {
    Set<RecordKey> seen = new HashSet<>();
    boolean parentExists = false;
    for (RecordKey above = parent; above != null && seen.add(above); ) {
      if (above.equals(key)) {
        throw new WorldStoreException.Invalid(
            "Record " + key + " cannot have the parent " + parent + ": that would make a cycle");
      }
      if (seen.size() == SHALLOW_DEPTH && reads.find(RecordQuery.childrenOf(null, key)).isEmpty()) {
        break;
      }
      StoredRecord ancestor = placeOf(above);
      parentExists |= ancestor != null;
      above = parentOf(ancestor);
    }
    return parentExists;
  }

  /** Reads an ancestor. Moving or deleting it is then a conflict, but saving it is not. */
  private @Nullable StoredRecord placeOf(RecordKey key) {
    RecordVersion own = draft.mutation().records().newest(key);
    if (own != null) {
      return own.record();
    }
    draft.watch(new Watches.Placement(key));
    return reads.committed().get(key);
  }

  static @Nullable RecordKey parentOf(@Nullable StoredRecord record) {
    return record == null ? null : record.parent();
  }

  /** Returns a record, if it exists, and all below it; refuses more than the change can delete. */
  List<RecordKey> toDelete(RecordKey root) {
    List<RecordKey> tree = new ArrayList<>(List.of(Limits.key(root)));
    boolean rootExists = reads.get(root) != null;
    for (int i = 0; i < tree.size(); i++) {
      for (StoredRecord child : reads.find(RecordQuery.childrenOf(null, tree.get(i)))) {
        // Each record has one parent, so only the root could come round again.
        if (!child.key().equals(root)) {
          tree.add(child.key());
        }
      }
      draft.reserve((long) tree.size() * Mutation.weight((StoredRecord) null), 0);
    }
    return tree.subList(rootExists ? 0 : 1, tree.size());
  }

  /** Notes that a record's parent has yet to be put. */
  void await(RecordKey parent, RecordKey child) {
    childByAwaitedParent.put(parent, child);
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
          RecordVersion put = own.newest(parent);
          boolean stillWanted =
              own.candidates(RecordQuery.childrenOf(null, parent)).stream()
                  .filter(key -> !mayLackParents.contains(key))
                  .anyMatch(key -> parent.equals(parentOf(reads.get(key))));
          if (stillWanted && (put == null || put.record() == null)) {
            throw new WorldStoreException.Invalid(
                "Record " + child + " has the parent " + parent + ", which does not exist");
          }
        });
  }
}
