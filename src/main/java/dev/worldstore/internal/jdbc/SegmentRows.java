package dev.worldstore.internal.jdbc;

import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.SegmentInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of the journal and the operation log. */
final class SegmentRows {
  private static final String VALUES = "last_revision, min_time, max_time, items, checksum, data";

  private SegmentRows() {}

  static List<Segment> between(Session db, Log log, long fromId, long toId, int limit) {
    return db.list(
        select(log) + " WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?",
        row -> read(log, row),
        fromId,
        toId,
        limit);
  }

  static @Nullable Segment atOrBefore(Session db, Log log, long id) {
    return db.first(
        select(log) + " WHERE id <= ? ORDER BY id DESC LIMIT 1", row -> read(log, row), id);
  }

  static void put(Session db, Log log, Segment segment) {
    db.update(
        "INSERT INTO "
            + log.table()
            + " (id, "
            + VALUES
            + ") VALUES (?, ?, ?, ?, ?, ?, ?)"
            + " ON CONFLICT (id) DO UPDATE SET ("
            + VALUES
            + ") = (excluded."
            + VALUES.replace(", ", ", excluded.")
            + ")",
        segment.id(),
        segment.lastRevision(),
        segment.minTime(),
        segment.maxTime(),
        segment.items(),
        checksum(segment),
        segment.data());
  }

  static List<SegmentInfo> infos(Session db, Log log, long fromId, long toId) {
    return db.list(
        "SELECT id, last_revision, min_time, max_time, items, length(data) FROM "
            + log.table()
            + " WHERE id BETWEEN ? AND ? ORDER BY id",
        row ->
            new SegmentInfo(
                row.getLong(1),
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getInt(5),
                row.getInt(6)),
        fromId,
        toId);
  }

  static void delete(Session db, Log log, long id) {
    db.update("DELETE FROM " + log.table() + " WHERE id = ?", id);
  }

  private static String select(Log log) {
    return "SELECT id, " + VALUES + " FROM " + log.table();
  }

  static Segment read(Log log, ResultSet row) throws SQLException {
    Segment segment =
        new Segment(
            row.getLong(1),
            row.getLong(2),
            row.getLong(3),
            row.getLong(4),
            row.getInt(5),
            Checksums.blob(row, 7));
    Checksums.check(row.getLong(6), checksum(segment), () -> segment.describe(log));
    return segment;
  }

  private static int checksum(Segment segment) {
    return Checksums.of(
        segment.data(),
        segment.id(),
        segment.lastRevision(),
        segment.minTime(),
        segment.maxTime(),
        segment.items());
  }
}
