package dev.worldstore.internal.storage;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.StoredRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record's row to put or to delete.
 *
 * @param storedIndexKeys the index keys of the row that is there now, whose entries may have to go
 * @param replaced the row that is there now, if there is a sound one
 * @param record the new record, or null to delete the row
 * @param inPlace whether only the value and the position within the chunk differ from the stored
 *     row
 */
public record RecordWrite(
    RecordKey key,
    List<String> storedIndexKeys,
    @Nullable StoredRecord replaced,
    @Nullable StoredRecord record,
    boolean inPlace) {
  /** Returns the write of a record that has no row yet. */
  public static RecordWrite insert(StoredRecord record) {
    return new RecordWrite(record.key(), List.of(), null, record, false);
  }
}
