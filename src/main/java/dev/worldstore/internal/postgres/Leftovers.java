package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.SqlTable;
import org.slf4j.LoggerFactory;

/** Deletes the rows of worlds that have no slot. */
record Leftovers(Database database) {
  /** Keeps each transaction short, however large the world. */
  private static final int ROWS_A_DELETE = 10_000;

  private static final String UNNAMED =
      " WHERE world = (SELECT world FROM worldstore.worlds WHERE world = ? AND slot IS NULL)";

  /** Removes what a crash in the middle of a creation or a deletion left. */
  void sweep() {
    String abandoned =
        "UPDATE worldstore.worlds SET fence = fence + 1 WHERE slot IS NULL"
            + " AND lease_until < clock_timestamp() - interval '1 minute' RETURNING world";
    database.call(db -> db.list(abandoned, row -> row.getLong(1))).forEach(this::discard);
  }

  /** Deletes a world unless it has a slot, as it does if the answer to giving it one was lost. */
  void discard(long world) {
    try {
      for (SqlTable table : SqlTable.values()) {
        empty("worldstore." + table.sqlName(), world);
      }
      database.call(db -> db.update("DELETE FROM worldstore.worlds" + UNNAMED, world));
    } catch (WorldStoreException e) {
      LoggerFactory.getLogger("dev.worldstore")
          .warn(
              "A deleted world's rows are left for the next creation of a world: {}",
              e.getMessage());
    }
  }

  private void empty(String table, long world) {
    String some = "SELECT ctid FROM " + table + UNNAMED + " LIMIT " + ROWS_A_DELETE;
    String delete = "DELETE FROM " + table + " WHERE ctid = ANY (ARRAY(" + some + "))";
    int deleted;
    do {
      deleted = database.call(db -> db.update(delete, world));
    } while (deleted > 0);
  }
}
