package dev.worldstore.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.SegmentInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of the journal and the operation log. */
final class SegmentRows {
  private static final Map<Log, Select> BETWEEN =
      forEachLog("id BETWEEN ? AND ? ORDER BY id LIMIT ?");
  private static final Map<Log, Select> AT_OR_BEFORE =
      forEachLog("id <= ? ORDER BY id DESC LIMIT 1");
  private static final Map<Log, Select> INFOS =
      forEachLog("length(data)", "id BETWEEN ? AND ? ORDER BY id");

  private SegmentRows() {}

  private static Map<Log, Select> forEachLog(String condition) {
    return forEachLog("checksum, data", condition);
  }

  private static Map<Log, Select> forEachLog(String lastColumns, String condition) {
    String columns = "id, last_revision, min_time, max_time, items, " + lastColumns;
    Map<Log, Select> selects = new HashMap<>();
    for (Log log : Log.values()) {
      selects.put(log, new Select(columns, SqlTable.of(log), condition));
    }
    return selects;
  }

  static List<Segment> between(Session db, Log log, long fromId, long toId, int limit) {
    return db.list(requireNonNull(BETWEEN.get(log)), row -> read(log, row), fromId, toId, limit);
  }

  static @Nullable Segment atOrBefore(Session db, Log log, long id) {
    List<Segment> found = db.list(requireNonNull(AT_OR_BEFORE.get(log)), row -> read(log, row), id);
    return found.isEmpty() ? null : found.get(0);
  }

  static List<SegmentInfo> infos(Session db, Log log, long fromId, long toId) {
    return db.list(
        requireNonNull(INFOS.get(log)),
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

  static void put(Session db, Log log, Segment segment) {
    db.upsertOne(
        SqlTable.of(log),
        segment.id(),
        segment.lastRevision(),
        segment.minTime(),
        segment.maxTime(),
        segment.items(),
        checksum(segment),
        segment.data());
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
