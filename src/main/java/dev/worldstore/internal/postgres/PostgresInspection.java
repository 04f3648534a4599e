package dev.worldstore.internal.postgres;

import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlInspection;
import java.util.Arrays;
import java.util.List;

/** Reads every row of one world. The pages under them are the server's to check. */
final class PostgresInspection extends SqlInspection {
  private static final int ROWS_A_FETCH = 64;

  private final Database database;
  private int cursors;

  /** The session's transaction has entered the world. Closing this gives the session back. */
  PostgresInspection(Database database, Session session) {
    super(session);
    this.database = database;
  }

  @Override
  public List<String> structure() {
    return List.of();
  }

  @Override
  public boolean metaIsWhole() {
    return true;
  }

  /** Reads the whole table at once, since it has no row ids to go on from. */
  @Override
  public long scan(Table table, long after, int limit, Sink sink) {
    String order = table.log() == null ? "" : " ORDER BY id";
    forEach(
        "SELECT " + columns(table) + " FROM " + table.sqlName() + order,
        row -> hand(table, row, sink));
    return END;
  }

  /** The driver would hold a whole answer in memory, so this goes through a cursor. */
  @Override
  protected void forEach(String sql, RowAction action, long... values) {
    String cursor = "inspection" + cursors++;
    session.update(
        "DECLARE " + cursor + " NO SCROLL CURSOR FOR " + sql,
        Arrays.stream(values).boxed().toArray());
    int[] rows = {ROWS_A_FETCH};
    while (rows[0] == ROWS_A_FETCH) {
      rows[0] = 0;
      super.forEach(
          "FETCH " + ROWS_A_FETCH + " FROM " + cursor,
          row -> {
            rows[0]++;
            action.accept(row);
          });
    }
  }

  @Override
  public void close() {
    session.rollback();
    database.giveBack(session);
  }
}
