package dev.worldstore.internal.postgres;

import dev.worldstore.internal.jdbc.Select;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlInspection;
import dev.worldstore.internal.jdbc.SqlTable;
import java.util.List;
import java.util.stream.Stream;

/** Reads every row of one world. The pages under them are the server's to check. */
final class PostgresInspection extends SqlInspection {
  private static final int ROWS_A_FETCH = 64;

  private static final String WITHOUT_KEY =
      """
      SELECT name FROM unnest(?::text[]) name WHERE NOT EXISTS (
        SELECT FROM pg_index WHERE indrelid = to_regclass(name) AND indisprimary AND indisvalid)""";

  private final PostgresSession loan;
  private int cursors;

  /** The session's transaction has entered the world. Closing this closes the session. */
  PostgresInspection(PostgresSession session) {
    super(session);
    loan = session;
  }

  /**
   * A restore that stopped halfway leaves tables with rows and no key, which cannot be saved to.
   */
  @Override
  public List<String> structure() {
    Object tables =
        Stream.of(SqlTable.values())
            .filter(loan.dialect()::has)
            .map(SqlTable::sqlName)
            .toArray(String[]::new);
    return session.list(
        WITHOUT_KEY, row -> "The table " + row.getString(1) + " has no valid primary key", tables);
  }

  @Override
  public void scan(Table table, Sink sink) {
    forEachRow(
        sqlTable(table), table.log() == null ? "" : " ORDER BY id", row -> hand(table, row, sink));
  }

  @Override
  protected void forEachRow(SqlTable table, Session.RowAction action) {
    forEachRow(table, "", action);
  }

  /** The driver would hold a whole answer in memory, so this goes through a cursor. */
  private void forEachRow(SqlTable table, String order, Session.RowAction action) {
    String cursor = "inspection" + cursors++;
    session.execute(
        "DECLARE "
            + cursor
            + " NO SCROLL CURSOR FOR "
            + loan.dialect().sql(new Select(table, "true" + order)));
    int[] rows = {ROWS_A_FETCH};
    while (rows[0] == ROWS_A_FETCH) {
      rows[0] = 0;
      session.forEach(
          "FETCH " + ROWS_A_FETCH + " FROM " + cursor,
          row -> {
            rows[0]++;
            action.accept(row);
          });
    }
  }

  @Override
  public void close() {
    loan.close();
  }
}
