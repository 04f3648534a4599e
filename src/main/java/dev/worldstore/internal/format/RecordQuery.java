package dev.worldstore.internal.format;

import dev.worldstore.Box;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which records to read: those that meet every condition that is not null. A query with a box or a
 * parent is answered whole; the others are answered in pages, in key order. Storage itself can also
 * page through a parent's children.
 */
public record RecordQuery(
    @Nullable String type,
    @Nullable Box box,
    @Nullable RecordKey parent,
    @Nullable String indexKey,
    @Nullable RecordKey after,
    int limit) {
  /** The limit of a query that wants everything: one more than an answer may hold. */
  public static final int WHOLE = Limits.ANSWER_ROWS + 1;

  public static RecordQuery page(@Nullable String type, @Nullable RecordKey after, int limit) {
    return new RecordQuery(type, null, null, null, after, limit);
  }

  public static RecordQuery inBox(@Nullable String type, Box box) {
    return new RecordQuery(type, box, null, null, null, WHOLE);
  }

  public static RecordQuery childrenOf(@Nullable String type, RecordKey parent) {
    return new RecordQuery(type, null, parent, null, null, WHOLE);
  }

  public static RecordQuery byIndex(String type, String indexKey) {
    return new RecordQuery(type, null, null, indexKey, null, WHOLE);
  }

  public RecordQuery paged(@Nullable RecordKey after, int limit) {
    return new RecordQuery(type, box, parent, indexKey, after, limit);
  }

  public boolean isPaged() {
    return box == null && parent == null;
  }

  /** Returns the one value that all its answers have among their {@link #lookupsOf}, if any. */
  public @Nullable Object lookup() {
    if (parent != null) {
      return new ChildrenOf(parent);
    }
    return indexKey != null && type != null ? new IndexEntry(type, indexKey) : null;
  }

  /** Returns the look-ups that find a record. */
  public static List<Object> lookupsOf(StoredRecord record) {
    List<Object> lookups = new ArrayList<>();
    if (record.parent() != null) {
      lookups.add(new ChildrenOf(record.parent()));
    }
    for (String key : record.indexKeys()) {
      lookups.add(new IndexEntry(record.key().type(), key));
    }
    return lookups;
  }

  public boolean matches(StoredRecord record) {
    Position at = record.position();
    return (type == null || type.equals(record.key().type()))
        && (box == null || (at != null && box.contains(at.block())))
        && (parent == null || parent.equals(record.parent()))
        && (indexKey == null || record.indexKeys().contains(indexKey))
        && (after == null || after.compareTo(record.key()) < 0);
  }

  private record ChildrenOf(RecordKey parent) {
    @Override
    public String toString() {
      return "the children of " + parent;
    }
  }

  private record IndexEntry(String type, String key) {
    @Override
    public String toString() {
      return "the " + type + " records with " + key;
    }
  }
}
