package dev.worldstore.internal.jdbc;

import dev.worldstore.internal.storage.ActorSpan;
import java.util.List;
import java.util.OptionalLong;

/** The index of actors: who made changes in which spans of revisions. */
final class ActorIndexRows {
  private static final SqlTable TABLE = SqlTable.ACTOR_INDEX;
  private static final Select SPANS =
      new Select("span", TABLE, "actor = ? AND span BETWEEN ? AND ?");
  private static final Select FIRST = new Select("span", TABLE, "span >= 0 ORDER BY span LIMIT 1");
  private static final Select ACTORS = new Select("DISTINCT actor", TABLE, "span >= 0");
  private static final Select BEFORE = new Select(TABLE, "span < ?");

  private ActorIndexRows() {}

  static void put(Session db, List<ActorSpan> rows) {
    db.upsert(TABLE, rows.size(), i -> new Object[] {rows.get(i).actor(), rows.get(i).span()});
  }

  static void deleteBefore(Session db, long span) {
    db.delete(TABLE, db.list(BEFORE, row -> new Object[] {row.getString(1), row.getLong(2)}, span));
  }

  static List<Long> spans(Session db, String actor, long first, long last) {
    return db.list(SPANS, row -> row.getLong(1), actor, first, last);
  }

  static OptionalLong firstSpan(Session db) {
    return db.list(FIRST, row -> row.getLong(1)).stream().mapToLong(span -> span).findFirst();
  }

  static List<String> actors(Session db) {
    return db.list(ACTORS, row -> row.getString(1));
  }
}
