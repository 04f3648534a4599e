package dev.worldstore.internal.engine.queue;

import dev.worldstore.internal.format.StoredRecord;
import org.jspecify.annotations.Nullable;

/**
 * One write to a record.
 *
 * @param record what was put, or null for a delete
 */
public record RecordVersion(int change, @Nullable StoredRecord record) {}
