package dev.worldstore.internal.engine.queue;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.StoredRecord;
import org.jspecify.annotations.Nullable;

/** One put or delete of a record, linked to the earlier ones. */
public abstract sealed class RecordVersion permits RecordVersion.Plain, RecordPages.Packed {
  private final RecordKey key;
  private final int change;
  private final @Nullable RecordVersion earlier;

  RecordVersion(RecordKey key, int change, @Nullable RecordVersion earlier) {
    this.key = key;
    this.change = change;
    this.earlier = earlier;
  }

  public RecordKey key() {
    return key;
  }

  public int change() {
    return change;
  }

  /** Returns the write to the same record by an earlier change. */
  public @Nullable RecordVersion earlier() {
    return earlier;
  }

  /** Returns what was put, or null for a delete. Each call may make a new object. */
  public abstract @Nullable StoredRecord record();

  /** Returns about the memory that it holds. */
  abstract int weight();

  /** Returns the newest of these writes by the changes up to {@code lastChange}. */
  @Nullable RecordVersion upTo(int lastChange) {
    RecordVersion version = this;
    while (version != null && version.change > lastChange) {
      version = version.earlier;
    }
    return version;
  }

  /** A version that holds its record as an object. */
  static final class Plain extends RecordVersion {
    private final @Nullable StoredRecord record;

    Plain(
        RecordKey key, int change, @Nullable RecordVersion earlier, @Nullable StoredRecord record) {
      super(key, change, earlier);
      this.record = record;
    }

    @Override
    public @Nullable StoredRecord record() {
      return record;
    }

    @Override
    int weight() {
      return Mutation.weight(record);
    }
  }
}
