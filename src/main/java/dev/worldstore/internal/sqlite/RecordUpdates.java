package dev.worldstore.internal.sqlite;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.jdbc.Checksums;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.storage.RecordWrite;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/**
 * Updates the rows of records by rowid, which each version hands on to the next. That takes half
 * the time of an update by key, and moving entities do little else.
 */
final class RecordUpdates {
  private static final String FIND = "SELECT rowid FROM record_rows WHERE type = ? AND id = ?";

  /** Compacting, or another program, may have given the rowid to another record. */
  private static final String UPDATE =
      "UPDATE record_rows SET x = ?, y = ?, z = ?, digest = ?, checksum = ?,"
          + " data = CAST(? AS TEXT), bytes = ? WHERE rowid = ? AND type = ? AND id = ?";

  private RecordUpdates() {}

  /** Returns whether every row was found. */
  static boolean run(Session db, List<RecordWrite> writes) throws SQLException {
    PreparedStatement update = db.prepared(UPDATE);
    for (RecordWrite write : writes) {
      StoredRecord old = requireNonNull(write.replaced());
      StoredRecord record = requireNonNull(write.record());
      long row = old.rowHint() != 0 ? old.rowHint() : find(db, write.key());
      record.setRowHint(row == (int) row ? (int) row : 0);
      Position at = record.position();
      update.setObject(1, at == null ? null : at.x());
      update.setObject(2, at == null ? null : at.y());
      update.setObject(3, at == null ? null : at.z());
      update.setLong(4, record.digest());
      update.setInt(5, Checksums.of(record));
      update.setBytes(6, record.isJson() ? record.value() : null);
      update.setBytes(7, record.isJson() ? null : record.value());
      update.setLong(8, row);
      update.setString(9, write.key().type());
      update.setString(10, write.key().id());
      update.addBatch();
    }
    if (Arrays.stream(update.executeBatch()).sum() == writes.size()) {
      return true;
    }
    writes.forEach(write -> requireNonNull(write.record()).setRowHint(0));
    return false;
  }

  private static long find(Session db, RecordKey key) throws SQLException {
    PreparedStatement find = db.prepared(FIND);
    find.setString(1, key.type());
    find.setString(2, key.id());
    try (ResultSet row = find.executeQuery()) {
      return row.next() ? row.getLong(1) : 0;
    }
  }
}
